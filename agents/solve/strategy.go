package solve

import (
	"bufio"
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"

	"github.com/gry/gry/agents/solve/internal/graph"
	"github.com/gry/gry/env"
)

// StrategyCount says how much of a strategy was written.
type StrategyCount struct {
	// Turns counts those of all seats.
	Turns int `json:"turns"`
	// Complete is false if a table reached MaxTableTurns.
	Complete bool `json:"complete"`
}

// strategyTurn is what a seat does in one state.
type strategyTurn struct {
	Seat        int              `json:"seat"`
	State       string           `json:"state"`
	Observation string           `json:"observation"`
	Value       float64          `json:"value"`
	Actions     []strategyAction `json:"actions"`
}

type strategyAction struct {
	Action      env.Action `json:"action"`
	Name        string     `json:"name"`
	Probability float32    `json:"probability"`
}

// WriteStrategy streams the strategy of [Solution.Agent] as JSON Lines. For each
// seat in turn, it has a line for every turn that the seat can reach by following
// it, whatever chance and the other seats do, starting with the nearest.
func (s *Solution) WriteStrategy(ctx context.Context, w io.Writer) (StrategyCount, error) {
	count, buffer := StrategyCount{Complete: true}, bufio.NewWriter(w)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	observation := make([]byte, s.space.game.Spec().ObservationSize())
	for seat := range s.Value {
		err := s.visitTurns(ctx, seat, func(id int32, state env.State, legal []env.Action) error {
			state.Observe(seat, observation)
			turn := strategyTurn{seat, render(state, seat), hex.EncodeToString(observation), s.value(id, seat), s.actionsAt(id, state, legal)}
			count.Turns++
			return encoder.Encode(turn)
		})
		if err != nil {
			return StrategyCount{}, err
		}
	}
	return count, buffer.Flush()
}

func render(state env.State, seat int) string {
	if renderer, ok := state.(env.Renderer); ok {
		return renderer.Render(seat)
	}
	return ""
}

// actionsAt returns those that the seat to act may pick.
func (s *Solution) actionsAt(id int32, state env.State, legal []env.Action) (actions []strategyAction) {
	for i, p := range s.appendPolicy(nil, id, state.Turn(), len(legal)) {
		if p > 0 {
			actions = append(actions, strategyAction{legal[i], actionName(state, legal[i]), p})
		}
	}
	return actions
}

func actionName(state env.State, action env.Action) string {
	if renderer, ok := state.(env.Renderer); ok {
		return renderer.ActionName(action)
	}
	return fmt.Sprint("action ", action)
}

// reach is a breadth-first search of the states that one seat's strategy allows.
type reach struct {
	*Solution
	stepper *stepper
	seat    int
	seen    []uint64 // a bit for each state
	queue   []int32
}

// visitTurns calls visit with each of seat's turns that its strategy allows, as the seat meets it.
func (s *Solution) visitTurns(ctx context.Context, seat int, visit func(id int32, state env.State, legal []env.Action) error) error {
	const statesBetweenReports = 1024
	r := &reach{Solution: s, stepper: s.reader(seat), seat: seat, seen: make([]uint64, s.States/64+1)}
	start, err := r.stepper.begin()
	if err != nil {
		return err
	}
	r.add(start)
	for visited := 0; len(r.queue) > 0; visited++ {
		if visited%statesBetweenReports == 0 && s.options.Progress != nil {
			s.options.Progress((float64(seat)+float64(visited)/float64(s.States))/float64(len(s.Value)), "writing the strategy")
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		id := r.queue[0]
		r.queue = r.queue[1:]
		r.stepper.load(id)
		if err := r.expand(id); err != nil {
			return err
		}
		if state, legal := r.ownTurn(); state != nil {
			if err := visit(id, state, legal); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reach) add(branches []branch) {
	for _, b := range branches {
		if b.to != graph.End && r.seen[b.to/64]>>(b.to%64)&1 == 0 {
			r.seen[b.to/64] |= 1 << (b.to % 64)
			r.queue = append(r.queue, b.to)
		}
	}
}

// expand queues what can follow the loaded state.
func (r *reach) expand(id int32) error {
	if r.rounds != nil {
		round := &r.rounds.all[id]
		for own, p := range r.rounds.strategies[r.seat][id] {
			for other := 0; p > 0 && other < round.actions(1-r.seat); other++ {
				r.add(round.result(int(round.cell(r.seat, own, other))))
			}
		}
		return nil
	}
	state, actions := r.stepper.state, r.stepper.legal
	if state.Turn() == r.seat {
		actions = actions[r.choices.Result(id).Label():][:1]
	}
	for _, action := range actions {
		branches, err := r.stepper.play(state, action)
		if err != nil {
			return err
		}
		r.add(branches)
	}
	return nil
}

// ownTurn returns the seat's turn in the loaded state, which it may change, or nil.
func (r *reach) ownTurn() (env.State, []env.Action) {
	state, legal := r.stepper.state, r.stepper.legal
	if state.Turn() == r.seat {
		return state, legal
	}
	if r.rounds == nil {
		return nil, nil
	}
	state.Apply(legal[0]) // the seat cannot tell what lies face down
	if !env.Concealed(state) {
		return nil, nil
	}
	return state, state.Legal(nil)
}
