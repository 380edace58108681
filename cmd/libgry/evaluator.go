package main

import (
	"encoding/json"
	"math"
	"sync/atomic"
	"time"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/search"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/models"
)

// cacheBytes bounds the answers that a job keeps. A later job may bring new weights, so none outlives its own.
const cacheBytes = 32 << 20

// evaluator is the models.Evaluator of a Python callable that returns logits and values.
type evaluator struct {
	callable
	rows atomic.Int64 // so far
}

func (e *evaluator) Evaluate(b *models.Batch, out *models.Output) error {
	e.rows.Add(int64(b.Len()))
	return e.ask(b, func(answer arrays, first, rows int) error {
		actions, players := e.spec.Actions, e.spec.Players
		logits, values := take[float32](&answer, "logits", rows*actions), take[float32](&answer, "values", rows*players)
		if answer.err != nil {
			return answer.err
		}
		out.Resize(b, players)
		copy(out.Values, values[first*players:])
		err := out.SetLogits(b, logits[first*actions:][:b.Len()*actions], actions)
		if err == nil {
			err = out.Check(b, players)
		}
		if err != nil {
			return input.Errorf("the evaluator %s: %w", input.Quote(e.name), err)
		}
		return nil
	})
}

// searchThreads returns the goroutines of a search that has so many threads. Half of
// them wait for Python at any time. By default one core is left to Python's thread.
func searchThreads(workers int) (int, error) {
	if err := threads.Check(workers); err != nil {
		return 0, err
	}
	if workers == 0 {
		workers = max(1, threads.Count(0)-1)
	}
	return min(2*workers, threads.MaxWorkers), nil
}

// searchOverrides is Python's SearchConfig, less what it leaves to the default.
type searchOverrides = json.RawMessage

func overridden(config search.Config, overrides searchOverrides) (search.Config, error) {
	given := struct {
		Considered   *int     `json:"considered"`
		Noise        *float32 `json:"noise"`
		PriorWeight  *float32 `json:"prior_weight"`
		SearchWeight *float32 `json:"search_weight"`
		Exploration  *float32 `json:"exploration"`
		Discount     *float32 `json:"discount"`
	}{&config.Considered, &config.Noise, &config.PriorWeight, &config.SearchWeight, &config.Exploration, &config.Discount}
	err := decode(overrides, &given)
	return config, err
}

// defaultSimulations yields to any time, as the default limits of the catalogue's agents do.
const defaultSimulations = 100

// searchSpec is Python's SearchAgent, without its evaluator.
type searchSpec struct {
	Simulations *int
	Time        float64
	Temperature *float64
	Config      searchOverrides
}

// newAgent does for a Python evaluator what the agent net does for a network.
func (s *searchSpec) newAgent(game env.Game, c callable) (env.Agent, error) {
	const maxSeconds = 24 * 60 * 60
	if s.Time < 0 || s.Time > maxSeconds {
		return nil, input.Errorf("a search's time must be from 0 to %d seconds, not %g", maxSeconds, s.Time)
	}
	temperature := agents.DefaultTemperature(game)
	if s.Temperature != nil {
		temperature = *s.Temperature
	}
	config, err := overridden(search.DefaultConfig(game.Spec()), s.Config)
	if err != nil {
		return nil, err
	}
	e := &evaluator{callable: c}
	limits := search.Limits{Simulations: valueOr(s.Simulations, 0), Time: time.Duration(math.Ceil(s.Time * float64(time.Second)))}
	unlimited := limits == search.Limits{}
	if unlimited && s.Simulations != nil {
		return agents.Policy(game, e, temperature)
	}
	if unlimited {
		limits.Simulations = defaultSimulations
	}
	agent, err := agents.Search(game, models.NewCache(e, cacheBytes), config, limits, temperature)
	if unlimited {
		return liftedByTime{agent}, err
	}
	return agent, err
}

// liftedByTime is a search whose simulations do not end the decisions that bring a time.
type liftedByTime struct{ env.Agent }

func (a liftedByTime) Act(batch []*env.Decision) error {
	for _, d := range batch {
		if d.Limits.MoveTime() > 0 && d.Limits.Nodes == 0 {
			d.Limits.Nodes = search.MaxSimulations
		}
	}
	return a.Agent.Act(batch)
}

// batched is an agent that gets so many decisions in a call, however long that takes.
type batched struct {
	env.Agent
	size int
}

func (b batched) BatchSize() int { return b.size }
