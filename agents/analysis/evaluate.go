package analysis

import (
	"context"
	"math"
	"slices"

	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/seed"
)

const (
	// maxForcedMoves in a row are taken for endless play.
	maxForcedMoves = 500
	// A line of exact play has at most so many moves: a short one if it need not lead to the end.
	longLine, shortLine = 200, 8
	// A score above distanceScore tells the distance to a win, and one from provenScore on only that it is one.
	distanceScore, provenScore = env.WinScore - 2, env.WinScore - 4
)

// evaluateMove values a move against the opponent's best pick. forced counts the forced moves before it.
func (a *Analyzer) evaluateMove(ctx context.Context, state *draughts.State, move draughts.Move, forced int) (worst outcome, err error) {
	moves, err := picks(state, move)
	if err != nil {
		return outcome{}, err
	}
	for i, move := range moves {
		o, err := a.evaluate(ctx, after(state, move.Actions), forced)
		if err != nil {
			return outcome{}, err
		}
		if o = o.before(move); i == 0 || o.compare(worst) < 0 {
			worst = o
		}
	}
	return worst, nil
}

// evaluate values a state between two moves.
func (a *Analyzer) evaluate(ctx context.Context, state *draughts.State, forced int) (outcome, error) {
	if o, err := a.exact(state); err != nil || o.proven || state.Turn() == env.Nobody {
		return o, err
	}
	moves, err := choices(state)
	if err != nil || forced == maxForcedMoves {
		return outcome{}, err
	}
	// Agents do not search where they have one move, or one action with which all moves begin.
	if len(moves) > 1 && len(state.Legal(nil)) > 1 {
		return a.search(ctx, state)
	}
	var best outcome
	for i, move := range moves {
		o, err := a.evaluateMove(ctx, state, move, forced+1)
		if err != nil {
			return outcome{}, err
		}
		if i == 0 || o.compare(best) > 0 {
			best = o
		}
	}
	return best, nil
}

// exact returns a proven outcome if the game has a result, or the tablebase holds the state.
func (a *Analyzer) exact(state *draughts.State) (outcome, error) {
	t := a.config.Tablebase
	if t == nil || state.Turn() == env.Nobody {
		return ended(state), nil
	}
	value, found, err := t.Probe(state)
	if !found {
		return outcome{}, err
	}
	length := longLine
	if value.Result == tablebase.Draw {
		length = shortLine
	}
	line, _, err := follow(state, nil, length, func(state *draughts.State) ([]env.Action, error) {
		moves, err := t.Moves(state)
		if len(moves) == 0 {
			return nil, err
		}
		return moves[0].Actions, nil
	})
	return proved(value).withLine(line), err
}

// search asks the agent. The line of a win that it claims is played out, which tests
// it against the draw rules and counts it in whole moves, where some agents count steps.
func (a *Analyzer) search(ctx context.Context, state *draughts.State) (outcome, error) {
	r := seed.Rand(a.config.Seed, state.Hash())
	d, err := a.ask(ctx, state, state.Clone(), r)
	if err != nil {
		return outcome{}, err
	}
	value, err := a.valueOf(d, d.Seat)
	if err != nil {
		return outcome{}, err
	}
	o, length := a.claim(d.Report, value)
	line, end, err := follow(state, lineOf(d), length, func(state *draughts.State) ([]env.Action, error) {
		d, err := a.ask(ctx, state, state, r)
		if err != nil {
			return nil, err
		}
		return lineOf(d), nil
	})
	if err != nil || o.proof.Result == tablebase.Draw {
		return o.withLine(line), err
	}
	reached, err := a.exact(end)
	for _, move := range slices.Backward(line) {
		reached = reached.before(move)
	}
	switch hasDistance := o.proof.Distance < unknownDistance; {
	case reached.proven && reached.value != o.value, // another result, or a cursed one
		!reached.proven && hasDistance: // no result in time
		o = estimated(value)
	case hasDistance:
		o.proof.Distance = reached.proof.Distance
	}
	return o.withLine(line), err
}

// claim reads an agent's answer, and says how many moves its line should have.
func (a *Analyzer) claim(report env.Report, value float64) (o outcome, length int) {
	score, result := math.Abs(report.Score), tablebase.Result(math.Copysign(1, report.Score))
	switch {
	case a.config.Solution != nil && math.Round(value) == 0:
		return proved(tablebase.Value{Result: tablebase.Draw}), shortLine
	case a.config.Solution != nil:
		return proved(tablebase.Value{Result: tablebase.Result(math.Round(value)), Distance: unknownDistance}), shortLine
	case !report.Scored || !(score >= provenScore && score <= env.WinScore):
		return estimated(value), 1
	case score <= distanceScore: // such wins rank by the moves to the endgame
		return proved(tablebase.Value{Result: result, Distance: unknownDistance + int(math.Round(100*(distanceScore-score)))}), 1
	}
	distance := max(int(math.Round(100*(env.WinScore-score))), 1)
	return proved(tablebase.Value{Result: result, Distance: distance}), distance
}

func lineOf(d *env.Decision) []env.Action {
	if line := d.Report.Line; len(line) > 0 && line[0] == d.Action {
		return line
	}
	return []env.Action{d.Action}
}

// follow plays the planned actions as far as they are legal, and then those that
// next gives until it has so many whole moves. It also returns where those lead.
func follow(state *draughts.State, planned []env.Action, length int, next func(*draughts.State) ([]env.Action, error)) (
	line []draughts.Move, end *draughts.State, err error,
) {
	state, end = after(state, nil), after(state, nil)
	var actions []env.Action
	for state.Turn() != env.Nobody {
		if len(planned) == 0 || !slices.Contains(state.Legal(nil), planned[0]) {
			if len(line) >= length {
				break
			}
			if planned, err = next(state); len(planned) == 0 {
				break
			}
		}
		state.Apply(planned[0])
		actions, planned = append(actions, planned[0]), planned[1:]
		if state.MidMove() {
			continue
		}
		move, err := end.MoveOf(actions)
		if err != nil {
			return nil, end, err
		}
		line, actions = append(line, move), nil
		end.CopyFrom(state)
	}
	return line, end, err
}
