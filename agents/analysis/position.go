package analysis

import (
	"context"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
)

// Position values each whole move of a draughts position, under its draw
// counters as they stand. A step after which the opponent picks a piece to huff
// is listed once, with the opponent's best pick.
func (a *Analyzer) Position(ctx context.Context, state *draughts.State) (*Position, error) {
	moves, err := choices(state)
	if err != nil {
		return nil, err
	}
	outcomes := make([]outcome, len(moves))
	err = a.each(ctx, len(moves), func(ctx context.Context, i int) (err error) {
		outcomes[i], err = a.evaluateMove(ctx, state, moves[i], 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(outcomes, func(a, b outcome) int { return b.compare(a) })
	p := &Position{
		Seat: state.Turn(), View: state.Render(env.Spectator), FEN: state.FEN(), Result: state.Result(),
		Exact: a.config.Solution != nil, Moves: []Move{},
	}
	for _, o := range outcomes {
		p.Moves = append(p.Moves, o.move())
	}
	return p, nil
}

func after(state *draughts.State, actions []env.Action) *draughts.State {
	state = state.Clone().(*draughts.State)
	for _, action := range actions {
		state.Apply(action)
	}
	return state
}

// ownActions returns those of a whole move without any pick of the opponent.
func ownActions(state *draughts.State, actions []env.Action) []env.Action {
	if head := actions[:len(actions)-1]; len(head) > 0 && after(state, head).Turn() != state.Turn() {
		return head
	}
	return actions
}

// choices returns the whole moves among which the mover decides.
func choices(state *draughts.State) ([]draughts.Move, error) {
	moves, err := state.Moves()
	return slices.CompactFunc(moves, func(a, b draughts.Move) bool {
		return slices.Equal(ownActions(state, a.Actions), ownActions(state, b.Actions))
	}), err
}

// picks returns a move with each pick that the opponent could have ended it with.
func picks(state *draughts.State, move draughts.Move) (moves []draughts.Move, err error) {
	own := ownActions(state, move.Actions)
	if len(own) == len(move.Actions) {
		return []draughts.Move{move}, nil
	}
	for _, pick := range after(state, own).Legal(nil) {
		move, err := state.MoveOf(append(slices.Clip(own), pick))
		if err != nil {
			return nil, err
		}
		moves = append(moves, move)
	}
	return moves, nil
}
