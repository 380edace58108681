package main

import (
	"context"
	"sync/atomic"

	"github.com/gry/gry/agents/search"
	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay/rollout"
	"github.com/gry/gry/train"
	"github.com/gry/gry/train/learn"
)

// These keep a typo from exhausting memory.
const (
	maxBatchSteps = 1 << 20 // games × horizon
	maxBatchNodes = 1 << 22 // games × simulations
)

type generatorRequest struct {
	Game                        env.Identity
	Evaluator                   string // its name
	Games, Horizon, Simulations int
	Config                      searchOverrides
	Lambda                      *float64 `json:"td_lambda"`
	Opening                     *int
	Epsilon                     *float64
	Openings                    *string
	Seed                        uint64
	Workers                     int
}

// generator plays AlphaZero's self-play with a Python evaluator, a rollout at a time.
type generator struct {
	spec      *env.Spec
	name      string
	actors    *rollout.Actors
	decay     float32 // γ·λ
	iteration uint64

	// These belong to the latest rollout.
	rollout     rollout.Rollout
	examples    learn.Examples
	simulations atomic.Int64
}

func openGenerator(r generatorRequest) (any, error) {
	game, err := catalog.Rebuild(r.Game)
	if err != nil {
		return nil, err
	}
	usual := train.DefaultConfig(game, "alphazero").AlphaZero
	config := search.DefaultConfig(game.Spec())
	config.Considered, config.Noise, config.Discount = usual.Considered, 1, float32(usual.Discount)
	config.PriorWeight, config.SearchWeight = float32(usual.PriorWeight), float32(usual.SearchWeight)
	if config, err = overridden(config, r.Config); err != nil {
		return nil, err
	}
	limits, lambda := search.Limits{Simulations: r.Simulations}, valueOr(r.Lambda, usual.Lambda)
	if _, err := search.NewAgent(game, new(evaluator), config, limits); err != nil { // only to check them
		return nil, err
	}
	if lambda < 0 || lambda > 1 {
		return nil, input.Errorf("td_lambda must be from 0 to 1, not %g", lambda)
	}
	goroutines, err := searchThreads(r.Workers)
	if err != nil {
		return nil, err
	}
	g := &generator{spec: game.Spec(), name: r.Evaluator, decay: config.Discount * float32(lambda)}
	played := rollout.Config{
		Games: r.Games, Horizon: r.Horizon, Opening: valueOr(r.Opening, usual.Opening), Epsilon: valueOr(r.Epsilon, usual.Epsilon),
		Agent: func(e models.Evaluator) (env.Agent, error) {
			agent, err := search.NewAgent(game, e, config, limits)
			return batched{counted{agent, &g.simulations}, (r.Games + goroutines - 1) / goroutines}, err
		},
	}
	if played.Openings, err = task.ReadOpenings(context.Background(), game, r.Openings); err != nil {
		return nil, err
	}
	if g.actors, err = rollout.New(game, played, rollout.Options{Seed: r.Seed, Workers: goroutines}); err != nil {
		return nil, err
	}
	if r.Games*r.Horizon > maxBatchSteps || r.Games*r.Simulations > maxBatchNodes {
		return nil, input.Errorf("games × horizon may be at most %d, and games × simulations at most %d; they are %d and %d",
			maxBatchSteps, maxBatchNodes, r.Games*r.Horizon, r.Games*r.Simulations)
	}
	return hold(g), nil
}

func valueOr[T any](given *T, usual T) T {
	if given != nil {
		return *given
	}
	return usual
}

// counted is a searching agent that adds up its simulations.
type counted struct {
	env.Agent
	simulations *atomic.Int64
}

func (c counted) Act(batch []*env.Decision) error {
	err := c.Agent.Act(batch)
	for _, d := range batch {
		c.simulations.Add(int64(d.Report.Nodes))
	}
	return err
}

// batchSummary holds the parts of Python's TrainingBatch that have no row for each step.
type batchSummary struct {
	Simulations    int64     `json:"simulations"`
	Evaluations    int64     `json:"evaluations"`
	EpisodeSteps   []int     `json:"episode_steps"`
	EpisodeReturns []float64 `json:"episode_returns"`
}

// collect returns the job that plays the next rollout.
func (g *generator) collect(struct{}) (any, error) {
	return newJob(func(j *job) (any, error) {
		e := &evaluator{callable: callable{j, g.spec, 0, g.name}}
		g.iteration++
		g.simulations.Store(0)
		if err := g.actors.Collect(j.ctx, rollout.Job{Iteration: g.iteration, Evaluator: models.NewCache(e, cacheBytes)}, &g.rollout); err != nil {
			return nil, err
		}
		g.examples.Reset()
		for i := range g.rollout.Segments {
			g.examples.AddSearched(g.spec, &g.rollout.Segments[i], g.decay)
		}
		summary := batchSummary{g.simulations.Load(), e.rows.Load(), []int{}, []float64{}}
		for _, episode := range g.rollout.Episodes {
			summary.EpisodeSteps, summary.EpisodeReturns = append(summary.EpisodeSteps, episode.Steps), append(summary.EpisodeReturns, episode.Return)
		}
		return summary, nil
	}), nil
}

// operate fills the arrays of Python's TrainingBatch, which arrive as zeros.
func (g *generator) operate(_ operation, _ uint64, a *arrays) (any, error) {
	x, actions, players := &g.examples, g.spec.Actions, g.spec.Players
	n := x.Len()
	observations, masks := take[byte](a, "observations", len(x.Inputs.Observations)), take[byte](a, "masks", n*actions)
	policies, values := take[float32](a, "policies", n*actions), take[float32](a, "values", n*players)
	played, seats := take[int64](a, "actions", n), take[int32](a, "seats", n)
	rewards, next := take[float32](a, "rewards", n*players), take[float32](a, "next values", n*players)
	last := take[bool](a, "ends of episodes", n)
	if a.err != nil {
		return nil, a.err
	}
	copy(observations, x.Inputs.Observations)
	writeMasks(masks, &x.Inputs, actions)
	copy(values, x.Values)
	row := 0
	for _, segment := range g.rollout.Segments {
		for i := range segment.Steps {
			step := &segment.Steps[i]
			_, legal := segment.Input(i)
			for k, action := range legal {
				policies[row*actions+int(action)] = step.Policy[k]
			}
			played[row], seats[row], last[row] = int64(legal[step.Choice]), int32(step.Seat), step.Last
			step.Rewards.AppendRelative(rewards[:row*players], step.Seat, players)
			step.Next.AppendRelative(next[:row*players], step.Seat, players)
			row++
		}
	}
	return nil, nil
}

func (g *generator) close() error {
	g.actors.Close()
	return nil
}
