package analysis

import (
	"context"
	"slices"
	"sync"

	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
)

// reviewLine is the most moves in a verdict's lines.
const reviewLine = 12

// Game is a played game of draughts.
type Game struct {
	// Start is a FEN.
	Start string
	// Moves holds whole moves, as [draughts.State.ParseMove] reads them.
	Moves []string
}

// Severity grades a move by the value that it gives away.
type Severity int

// The severities, from a loss of 0.1, 0.2 and 0.3 on. A move that keeps a proven
// win, or one in a position that is proven lost, is at most a Mistake.
const (
	Sound Severity = iota
	Inaccuracy
	Mistake
	Blunder
)

// Mark returns "", "?!", "?" or "??".
func (s Severity) Mark() string {
	return map[Severity]string{Inaccuracy: "?!", Mistake: "?", Blunder: "??"}[s]
}

// Verdict compares a played move with the best that was found.
type Verdict struct {
	// FEN is the position before the move, and Side "white" or "black".
	FEN  string `json:"fen"`
	Side string `json:"side"`
	// Best is the same move as Played if none is better. Their lines have up to 12 moves.
	Played   Move     `json:"played"`
	Best     Move     `json:"best"`
	Severity Severity `json:"-"`
}

// visit is a position of a game. The moves into and out of it share its evaluation.
type visit struct {
	state   *draughts.State
	once    sync.Once
	outcome outcome
	err     error
}

type turn struct {
	from, to *visit
	move     draughts.Move
	verdict  *Verdict
}

// Review returns a verdict on each move of each game, from about two searches a move.
// A game that plays on past a draw rule has new counters in every position, and
// its verdicts stop early if a position is over even so.
func (a *Analyzer) Review(ctx context.Context, games ...Game) ([][]Verdict, error) {
	rules, ok := a.config.Game.(*draughts.Game)
	if !ok || !rules.Fixed() {
		return nil, input.Errorf("only games of draughts with fixed rules can be reviewed, which %s is not", a.spec.Name)
	}
	var all []turn
	verdicts := make([][]Verdict, len(games))
	for i, game := range games {
		turns, err := replay(rules, game, false)
		if err == nil && len(turns) < len(game.Moves) {
			turns, err = replay(rules, game, true)
		}
		if err != nil {
			return nil, err
		}
		verdicts[i] = make([]Verdict, len(turns))
		for j := range turns {
			turns[j].verdict = &verdicts[i][j]
		}
		all = append(all, turns...)
	}
	if err := a.each(ctx, len(all), func(ctx context.Context, i int) error { return a.judge(ctx, all[i]) }); err != nil {
		return nil, err
	}
	return verdicts, nil
}

// replay returns the turns of a game until it is over.
func replay(rules *draughts.Game, game Game, newCounters bool) (turns []turn, err error) {
	place := func(fen string) (*visit, error) {
		state, err := rules.StateAt(fen)
		if err != nil {
			return nil, err
		}
		return &visit{state: state.(*draughts.State)}, nil
	}
	from, err := place(game.Start)
	if err != nil {
		return nil, err
	}
	for _, text := range game.Moves {
		if from.state.Turn() == env.Nobody {
			break
		}
		move, err := from.state.ParseMove(text)
		if err != nil {
			return nil, err
		}
		to := &visit{state: after(from.state, move.Actions)}
		if newCounters {
			if to, err = place(move.FEN); err != nil {
				return nil, err
			}
		}
		turns, from = append(turns, turn{from: from, to: to, move: move}), to
	}
	return turns, nil
}

func (a *Analyzer) evaluateOnce(ctx context.Context, v *visit) (outcome, error) {
	v.once.Do(func() {
		v.outcome, v.err = a.evaluate(ctx, v.state, 0)
		v.outcome = v.outcome.shortened()
	})
	return v.outcome, v.err
}

func (o outcome) shortened() outcome {
	o.line = slices.Clone(o.line[:min(len(o.line), reviewLine)])
	return o
}

// judge values the played move and the agent's own alike, by the positions after them.
func (a *Analyzer) judge(ctx context.Context, t turn) error {
	// The later position comes first, as the thread of the turn before is busy with the earlier.
	next, err := a.evaluateOnce(ctx, t.to)
	if err != nil {
		return err
	}
	now, err := a.evaluateOnce(ctx, t.from)
	if err != nil {
		return err
	}
	state, played := t.from.state, next.before(t.move)
	own := ownActions(state, t.move.Actions)
	if len(own) < len(t.move.Actions) { // the opponent's pick is not the mover's merit
		if played, err = a.evaluateMove(ctx, state, t.move, 0); err != nil {
			return err
		}
	}
	best := played
	if len(now.line) > 0 && now.first.FEN != t.move.FEN && !slices.Equal(ownActions(state, now.first.Actions), own) {
		other, err := a.evaluateMove(ctx, state, now.first, 0)
		if err != nil {
			return err
		}
		if other.compare(played) > 0 {
			best = other
		}
	}
	*t.verdict = Verdict{state.FEN(), state.Mover(), played.shortened().move(), best.shortened().move(), severity(played, best)}
	return nil
}

func severity(played, best outcome) Severity {
	limit := Blunder
	if played.proof.Result == tablebase.Win || best.proof.Result == tablebase.Loss {
		limit = Mistake // only a curse is at stake, and that mark errs on the safe side
	}
	return min(Severity(rounded(10*(best.value-played.value))), limit)
}
