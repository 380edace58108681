package hub

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/threads"
)

// variantPlayer is the variant that a server plays, and who plays it.
type variantPlayer struct {
	game, noDraws *draughts.Game // with and without the draw rules
	// fallback moves at once where agent goes on past its time.
	agent, fallback env.Agent
}

func newVariantPlayer(game *draughts.Game, agent env.Agent) (p variantPlayer, err error) {
	p.game, p.agent = game, agent
	if p.noDraws, err = game.WithoutDrawRules(); err == nil {
		p.fallback, err = agents.Scripted(game)
	}
	return p, err
}

// setUp returns the state that a pos line gives. Without pos=, the moves are played from the start.
func (p variantPlayer) setUp(m message) (state *draughts.State, err error) {
	if m.fault != nil {
		return nil, m.fault
	}
	fen := startOf(p.game).FEN()
	if m.has("pos") {
		if fen, err = positionFEN(p.game, m.args["pos"]); err != nil {
			return nil, err
		}
	}
	if state, err = p.resume(fen); err != nil {
		return nil, err
	}
	for text := range strings.FieldsSeq(m.args["moves"]) {
		move, err := parseMove(state, text)
		if err != nil {
			return nil, err
		}
		state = after(state, move)
		if state.Result() == "draw" {
			if state, err = p.resume(move.FEN); err != nil {
				return nil, err
			}
		}
	}
	return state, nil
}

// resume starts the draw counters afresh at fen. The GUI is the referee, and
// may play on where our rules have drawn the game.
func (p variantPlayer) resume(fen string) (*draughts.State, error) {
	state, err := p.game.StateAt(fen)
	if err == nil && state.Turn() == env.Nobody {
		state, err = p.noDraws.StateAt(fen)
	}
	if err != nil {
		return nil, err
	}
	return state.(*draughts.State), nil
}

// answer is a move in Hub's notation, or the reason that there is none.
type answer struct {
	move string
	// report's line begins with the whole move.
	report env.Report
	err    error
}

// ask has an agent act until it has made a whole move.
func (p variantPlayer) ask(ctx context.Context, agent env.Agent, start *draughts.State, limits env.Limits, random *rand.Rand) answer {
	state := start.Clone().(*draughts.State)
	d := &env.Decision{Context: ctx, Seat: state.Turn(), State: state, Rand: random, Limits: limits}
	d.Observation = make([]byte, p.game.Spec().ObservationSize())
	var move draughts.Move
	var report env.Report
	for len(move.Actions) == 0 || state.MidMove() {
		if state.Turn() == env.Nobody {
			return answer{err: errors.New("the position has no legal move")}
		}
		state.Observe(d.Seat, d.Observation)
		d.Legal, d.Action, d.Policy, d.Values = state.Legal(d.Legal[:0]), -1, d.Policy[:0], d.Values[:0]
		d.Report = env.Report{}
		switch err := threads.Catch(func() error { return agent.Act([]*env.Decision{d}) }); {
		case err != nil:
			return answer{err: err}
		case d.Forfeit != "":
			return answer{err: fmt.Errorf("the agent forfeits: %s", d.Forfeit)}
		case !slices.Contains(d.Legal, d.Action):
			return answer{err: fmt.Errorf("the agent chose the %w %d", env.ErrIllegalAction, d.Action)}
		}
		// The move's last choice has the report, or without one its first action.
		nodes := report.Nodes + d.Report.Nodes
		if len(move.Actions) == 0 || len(d.Legal) > 1 && (d.Report.Scored || len(d.Report.Line) > 0) {
			report = d.Report
			report.Line = slices.Concat(move.Actions, report.Line)
		}
		report.Nodes = nodes
		state.Apply(d.Action)
		move.Actions = append(move.Actions, d.Action)
	}
	if n := len(move.Actions); len(report.Line) < n || !slices.Equal(report.Line[:n], move.Actions) {
		report.Line = move.Actions
	}
	return answer{move: formatMove(start, move), report: report}
}
