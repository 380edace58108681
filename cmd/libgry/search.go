package main

import (
	"context"
	"fmt"

	"github.com/gry/gry/agents/search"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/models"
)

// maxGroupEdges bounds the trees that one goroutine holds. An edge takes some 30 bytes.
const maxGroupEdges = 1 << 22

// roundEdges stand for a round of simultaneous plays, whose successors are evaluated at once.
const roundEdges = 1 << 16

type searchRequest struct {
	States      uint64
	Evaluator   string // its name
	Simulations int
	Config      searchOverrides
	Seed        uint64
	Workers     int
}

// searchResults holds what a search found in each state, until Python has read it.
type searchResults struct {
	spec *env.Spec
	rows []searchRow
}

type searchRow struct {
	search.Result
	seat  int
	edges []search.Edge
	line  []env.Action
}

func searchStates(j *job, r searchRequest) (any, error) {
	game, states, err := copyStates(r.States)
	if err != nil {
		return nil, err
	}
	spec := game.Spec()
	config, err := overridden(search.DefaultConfig(spec), r.Config)
	if err != nil {
		return nil, err
	}
	goroutines, err := searchThreads(r.Workers)
	if err != nil {
		return nil, err
	}
	limits, cache := search.Limits{Simulations: r.Simulations}, models.NewCache(&evaluator{callable: callable{j, spec, 0, r.Evaluator}}, cacheBytes)
	if _, err := search.NewAgent(game, cache, config, limits); err != nil { // only to check them
		return nil, err
	}
	widest := 1
	for i, s := range states {
		if s.player < 0 {
			return nil, input.Errorf("no seat is to act in state %d: it is terminal, or chance is to draw", i)
		}
		widest = max(widest, len(s.state.Legal(nil)))
	}
	edges := widest * r.Simulations
	if spec.Hidden == env.HiddenSimultaneous {
		edges = max(edges, roundEdges)
	}
	size := max(1, min((len(states)+goroutines-1)/goroutines, maxGroupEdges/edges))
	results := &searchResults{spec, make([]searchRow, len(states))}
	err = threads.Each(j.ctx, goroutines, (len(states)+size-1)/size, func(ctx context.Context, _, group int) error {
		first := group * size
		var trees []*search.Tree
		for i := first; i < min(first+size, len(states)); i++ {
			state, err := states[i].faceUp()
			if err != nil {
				return fmt.Errorf("state %d: %w", i, err)
			}
			trees = append(trees, search.NewSeatTree(state, int(states[i].player), env.EpisodeSeed(r.Seed, i)))
		}
		searcher, err := search.New(game, config)
		if err != nil {
			return err
		}
		if err := searcher.Search(ctx, cache, limits, trees...); err != nil {
			return err
		}
		for i, t := range trees {
			results.rows[first+i] = searchRow{t.Result, int(states[first+i].player), t.Edges(), t.Line(t.Action)}
		}
		return nil
	})
	return results, err
}

// faceUp returns the state from before the plays that lie face down, if there are any.
func (s *trackedState) faceUp() (env.State, error) {
	if !env.Concealed(s.state) {
		return s.state, nil
	}
	record, earlier := s.record(), *s
	var starts []int // of the entries of the history
	for at := 0; at < len(record.History); at++ {
		starts = append(starts, at)
		if record.History[at] < 0 {
			at += 2
		}
	}
	for last := len(starts) - 1; last >= 0 && env.Concealed(earlier.state); last-- {
		if entry := record.History[starts[last]]; entry < 0 && -1-entry != s.player && s.origin.spec.Hidden == env.HiddenMore {
			return nil, input.Errorf("it was resampled for another seat with a play face down; resample before the round")
		}
		var err error
		earlier, err = replay(s.origin.game, stateRecord{record.FEN, record.History[:starts[last]]}, new(stateScratch))
		if err != nil {
			return nil, err
		}
	}
	return earlier.state, nil
}

// operate fills the arrays of Python's SearchResult, which arrive as zeros.
func (r *searchResults) operate(_ operation, _ uint64, a *arrays) (any, error) {
	n, actions, players := len(r.rows), r.spec.Actions, r.spec.Players
	chosen, policies, values := take[int64](a, "actions", n), take[float32](a, "policies", n*actions), take[float32](a, "values", n*players)
	priors, visits := take[float32](a, "priors", n*actions), take[int32](a, "visits", n*actions)
	actionValues, simulations := take[float32](a, "action values", n*actions), take[int32](a, "simulations", n)
	if a.err != nil {
		return nil, a.err
	}
	for i, row := range r.rows {
		chosen[i], simulations[i] = int64(row.Action), int32(row.Simulations)
		for place := range players {
			values[i*players+place] = row.Values[(row.seat+place)%players]
		}
		for k, edge := range row.edges {
			at := i*actions + int(edge.Action)
			policies[at], priors[at], visits[at], actionValues[at] = row.Policy[k], edge.Prior, int32(edge.Visits), edge.Value
		}
	}
	return nil, nil
}

// lists returns the parts of Python's SearchResult that are no arrays.
func (r *searchResults) lists(struct{}) (any, error) {
	proofs, lines := make([]string, len(r.rows)), make([][]env.Action, len(r.rows))
	for i, row := range r.rows {
		proofs[i], lines[i] = row.Proof.String(), row.line
	}
	return map[string]any{"proofs": proofs, "lines": lines}, nil
}

func (r *searchResults) close() error { return nil }
