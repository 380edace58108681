package envtest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gry/gry/env"
)

// walkEnv plays one episode in a new environment and in a used one, which must
// agree although the used one is also offered illegal actions.
func (c *checker) walkEnv(episodeSeed uint64) error {
	fresh, used := env.New(c.game), env.New(c.game)
	for !used.Done() {
		if _, err := used.Step(c.pick(used.Legal())); err != nil {
			return err
		}
	}
	fresh.Reset(episodeSeed)
	used.Reset(episodeSeed)
	mask := make([]byte, c.spec.Actions)
	for !fresh.Done() {
		used.Mask(mask)
		if _, err := used.Step(env.Action(slices.Index(mask, 0))); !errors.Is(err, env.ErrIllegalAction) {
			return errors.New("an action outside the mask is accepted")
		}
		action := c.pick(fresh.Legal())
		_, errFresh := fresh.Step(action)
		_, errUsed := used.Step(action)
		if errors.Join(errFresh, errUsed) != nil || !c.shows(used.State(), c.snapshot(fresh.State())) {
			return fmt.Errorf("after %d steps, one seed gives two episodes", fresh.Steps())
		}
	}
	if fresh.Terminated() == fresh.Truncated() || fresh.Steps() > c.spec.MaxSteps {
		return errors.New("the episode must end by max_steps, and as either terminated or truncated")
	}
	return nil
}

// shortened is a game under another max_steps.
type shortened struct {
	env.Game
	spec env.Spec
}

func (s *shortened) Spec() *env.Spec { return &s.spec }

// checkTruncation cuts an episode one step short, which must truncate it, and
// at its last step, which must not.
func (c *checker) checkTruncation(episodeSeed uint64) error {
	whole := env.New(c.game)
	whole.Reset(episodeSeed)
	var actions []env.Action
	for !whole.Done() {
		actions = append(actions, c.pick(whole.Legal()))
		if _, err := whole.Step(actions[len(actions)-1]); err != nil {
			return err
		}
	}
	for limit := max(1, len(actions)-1); limit <= len(actions); limit++ {
		game := &shortened{c.game, *c.spec}
		game.spec.MaxSteps = limit
		cut := env.New(game)
		cut.Reset(episodeSeed)
		for _, action := range actions[:limit] {
			if _, err := cut.Step(action); err != nil {
				return fmt.Errorf("under max_steps=%d: %w", limit, err)
			}
		}
		if truncates := limit < len(actions) || whole.Truncated(); cut.Truncated() != truncates || cut.Terminated() == truncates {
			return fmt.Errorf("an episode of %d steps ends wrongly under max_steps=%d", len(actions), limit)
		}
	}
	return nil
}
