package envtest

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gry/gry/env"
)

const (
	tolerance = 1e-9
	// maxChanceInARow is far more than a deal takes, and stops a game that never gives a seat a turn.
	maxChanceInARow = 100_000
)

// walkState plays one episode on the bare state, checking every node.
func (c *checker) walkState() error {
	state, replay := c.game.NewState(), c.game.NewState()
	returns := make([]float64, c.spec.Players)
	for steps, chances := 0, 0; steps < c.spec.MaxSteps; {
		now := c.snapshot(state)
		choices, err := c.checkNode(state, now)
		if err == nil && !c.shows(replay, now) {
			err = errors.New("the same actions from a new state lead to another state")
		}
		if err != nil {
			return fmt.Errorf("after %d steps: %w", steps, err)
		}
		state.AddRewards(returns)
		switch state.Turn() {
		case env.Nobody:
			return c.checkReturns(state, returns)
		case env.Chance:
			chances++
			if chances > maxChanceInARow {
				return errors.New("chance never gives a seat a turn")
			}
		default:
			steps, chances = steps+1, 0
			c.steps++
		}
		action := c.pick(choices)
		if err := c.applyWithCopies(state, now, action); err != nil {
			return fmt.Errorf("after %d steps: %w", steps, err)
		}
		replay.Apply(action)
	}
	return nil
}

// checkNode returns the actions or outcomes that may follow.
func (c *checker) checkNode(state env.State, now snapshot) ([]env.Action, error) {
	turn, legal := state.Turn(), state.Legal(nil)
	switch {
	case turn < env.Nobody || turn >= c.spec.Players:
		return nil, fmt.Errorf("the method Turn returns %d", turn)
	case turn == env.Chance && !c.spec.Chance:
		return nil, errors.New("chance has a turn, but the spec declares none")
	case (turn >= 0) != (len(legal) > 0):
		return nil, fmt.Errorf("%d actions are legal on turn %d", len(legal), turn)
	case (turn == env.Chance) != (len(now.Outcomes) > 0):
		return nil, fmt.Errorf("%d outcomes are possible on turn %d", len(now.Outcomes), turn)
	case !slices.Equal(state.Legal([]env.Action{-7}), append([]env.Action{-7}, legal...)):
		return nil, errors.New("the method Legal does not append to dst")
	}
	for i, a := range legal {
		if a < 0 || int(a) >= c.spec.Actions || i > 0 && a <= legal[i-1] {
			return nil, fmt.Errorf("the legal actions %v are not ascending and below %d", legal, c.spec.Actions)
		}
	}
	for seat, v := range now.Views {
		if err := c.checkObservation(state, seat, v.Observation); err != nil {
			return nil, err
		}
	}
	choices, err := outcomeActions(now.Outcomes)
	choices = append(choices, legal...)
	return choices, errors.Join(err, checkNames(state, choices), c.checkFaceDownPlay(state, legal), c.checkSecrets(state))
}

func outcomeActions(outcomes []env.Outcome) ([]env.Action, error) {
	var actions []env.Action
	sum, seen := 0.0, map[env.Action]bool{}
	for _, outcome := range outcomes {
		if !(outcome.Probability > 0) || outcome.Action < 0 || seen[outcome.Action] {
			return nil, fmt.Errorf("outcome %v is negative, listed twice or impossible", outcome)
		}
		seen[outcome.Action] = true
		sum += outcome.Probability
		actions = append(actions, outcome.Action)
	}
	if len(outcomes) > 0 && math.Abs(sum-1) > tolerance {
		return nil, fmt.Errorf("the probabilities of chance sum to %g", sum)
	}
	return actions, nil
}

func checkNames(state env.State, choices []env.Action) error {
	renderer, ok := state.(env.Renderer)
	if !ok {
		return nil
	}
	taken := map[string]bool{"": true}
	for _, a := range choices {
		name := renderer.ActionName(a)
		if taken[name] {
			return fmt.Errorf("the name %q of action %d is empty or not its own", name, a)
		}
		taken[name] = true
	}
	return nil
}

// applyWithCopies applies action to state, and checks that copies follow it without sharing anything.
func (c *checker) applyWithCopies(state env.State, before snapshot, action env.Action) error {
	clone := state.Clone()
	c.spare.CopyFrom(state)
	state.Apply(action)
	after := c.snapshot(state)
	for i, duplicate := range []env.State{clone, c.spare} {
		method := [...]string{"Clone", "CopyFrom"}[i]
		if !c.shows(duplicate, before) {
			return fmt.Errorf("a copy by %s differs from its source, or changes with it", method)
		}
		duplicate.Apply(action)
		if !c.shows(duplicate, after) {
			return fmt.Errorf("a copy by %s plays differently from its source", method)
		}
	}
	// Move the spare on, so that the next CopyFrom has something to undo.
	if legal := c.spare.Legal(nil); len(legal) > 0 {
		c.spare.Apply(c.pick(legal))
	}
	if !c.shows(state, after) {
		return errors.New("playing on a copy changes its source")
	}
	return nil
}

func (c *checker) checkReturns(state env.State, returns []float64) error {
	sum := 0.0
	for _, r := range returns {
		if math.IsNaN(r) || math.IsInf(r, 0) || c.spec.Players > 1 && math.Abs(r) > c.spec.ReturnScale+tolerance {
			return fmt.Errorf("the returns %v are outside the scale of %g", returns, c.spec.ReturnScale)
		}
		sum += r
	}
	if interrupter, ok := state.(env.Interrupter); ok && interrupter.Interruption() != "" {
		return nil
	}
	if c.spec.ZeroSum && math.Abs(sum) > tolerance {
		return fmt.Errorf("the returns %v do not sum to zero", returns)
	}
	return nil
}
