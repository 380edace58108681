package analysis

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
)

// Step analyses a step of a recorded episode, counted from 0, and marks the move
// played. start stands at the episode's start, and is left there. With step equal
// to len(actions), it is the turn after them. In draughts it is the Position
// in which the step's whole move began.
func (a *Analyzer) Step(ctx context.Context, start *env.Env, actions []env.Action, step int) (*Position, error) {
	if step < 0 || step > len(actions) {
		return nil, input.Errorf("there is no step %d among %s", step, decimal.Count(len(actions), "action"))
	}
	e := start.Clone()
	board, isDraughts := e.State().Clone().(*draughts.State)
	rest := actions
	for i, action := range actions[:step] {
		if _, err := e.Step(action); err != nil {
			return nil, input.Errorf("step %d does not replay: %w", i, err)
		}
		if isDraughts && !e.State().(*draughts.State).MidMove() {
			board.CopyFrom(e.State())
			rest = actions[i+1:]
		}
	}
	if isDraughts {
		return a.playedPosition(ctx, board, rest)
	}
	d := e.Decision()
	if d == nil {
		return nil, input.Errorf("the episode is over at step %d", step)
	}
	p, err := a.decision(ctx, e.State(), d)
	if err != nil {
		return nil, err
	}
	for i := range p.Moves {
		p.Moves[i].Played = step < len(actions) && p.Moves[i].Actions[0] == actions[step]
	}
	return p, nil
}

// playedPosition marks the move with which actions begin, unless the record breaks it off.
func (a *Analyzer) playedPosition(ctx context.Context, state *draughts.State, actions []env.Action) (*Position, error) {
	p, err := a.Position(ctx, state)
	played, brokenOff := state.MoveOf(actions)
	if err != nil || brokenOff != nil {
		return p, err
	}
	own := ownActions(state, played.Actions)
	at := slices.IndexFunc(p.Moves, func(m Move) bool { return slices.Equal(ownActions(state, m.Actions), own) })
	if at < 0 { // another path of a listed capture
		at = slices.IndexFunc(p.Moves, func(m Move) bool { return after(state, m.Actions).FEN() == played.FEN })
	}
	if at >= 0 {
		p.Moves[at].Played = true
	}
	return p, nil
}

// decision values the legal actions of d. state is the whole state, with its secrets.
func (a *Analyzer) decision(ctx context.Context, state env.State, d *env.Decision) (*Position, error) {
	faceUp := d.State
	if a.spec.Hidden == env.HiddenMore {
		if d.Determinize == nil {
			return nil, input.Errorf("%s hides information, and its states are no env.Resampler", a.spec.Name)
		}
		faceUp = d.Determinize(seed.Rand(a.config.Seed, 1))
	}
	answer, err := a.ask(ctx, state, faceUp, seed.Rand(a.config.Seed, 0))
	if err != nil {
		return nil, err
	}
	values, err := a.actionValues(ctx, d)
	if err != nil {
		return nil, err
	}
	p := &Position{Seat: d.Seat, Exact: a.config.Solution != nil}
	name := func(action env.Action) string { return strconv.Itoa(int(action)) }
	if renderer, ok := state.(env.Renderer); ok {
		p.View, name = renderer.Render(d.Seat), renderer.ActionName
	}
	for i, action := range d.Legal {
		m := Move{Text: name(action), Actions: []env.Action{action}, Value: rounded(values[i]), Line: []string{name(action)}}
		if len(answer.Policy) == len(d.Legal) {
			m.Probability = new(rounded(float64(answer.Policy[i])))
		}
		p.Moves = append(p.Moves, m)
	}
	slices.SortStableFunc(p.Moves, func(a, b Move) int { return cmp.Compare(b.Value, a.Value) })
	return p, nil
}

func (a *Analyzer) actionValues(ctx context.Context, d *env.Decision) ([]float64, error) {
	if a.config.Solution != nil {
		return a.config.Solution.DecisionValues(d)
	}
	l := a.newLookahead(d)
	values := make([]float64, len(d.Legal))
	return values, a.each(ctx, len(values), func(ctx context.Context, i int) (err error) {
		values[i], err = l.value(ctx, d.Legal[i])
		return err
	})
}
