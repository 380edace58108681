package rollout

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay/internal/actor"
)

// Actors hold the games in progress. Close them after use.
type Actors struct {
	*setup
	slots   []*slot
	workers []*worker
	run     atomic.Pointer[remote.Run] // on the cluster, once it has begun
}

// setup is what holds for all rollouts.
type setup struct {
	config  Config
	options Options
	game    env.Game
	spec    *env.Spec
}

// New returns actors at the start of their games.
func New(game env.Game, config Config, options Options) (*Actors, error) {
	if err := game.Spec().Validate(); err != nil {
		return nil, err
	}
	if err := config.check(game, options); err != nil {
		return nil, err
	}
	options.Workers = threads.Count(options.Workers)
	a := &Actors{setup: &setup{config, options, game, game.Spec()}}
	for i := range config.Games {
		a.slots = append(a.slots, &slot{setup: a.setup, number: i, due: &SlotState{Episode: i}})
	}
	// A game that is always over at its start is refused now.
	probe := &slot{setup: a.setup}
	probe.join(new(lineup))
	if err := probe.start(0, nil); err != nil {
		return nil, err
	}
	return a, nil
}

// Job describes one rollout.
type Job struct {
	// Iteration numbers the rollouts, and with the seed fixes the learner's random streams.
	Iteration uint64
	// Evaluator must not change during the rollout: give a Clone of a network in training.
	Evaluator models.Evaluator
	// Past holds the past selves, if Config.PastShare is above 0.
	Past []models.Evaluator
	// OpponentWeights, if set, has one for each of Config.Opponents. The episodes
	// that start in this rollout draw them in proportion to it.
	OpponentWeights []float64
	// Reserved is how many of the workers' threads are busy with other work,
	// until Released is closed.
	Reserved int
	Released <-chan struct{}
}

// lineup is the agents of one rollout: the learner, the opponents and the past selves, in that order.
type lineup struct {
	iteration, seed uint64
	evaluator       models.Evaluator
	agents          []env.Agent
	names           []string
	opponentWeights []float64
}

const learner = 0 // its index among the agents

func (s *setup) newLineup(job Job) (*lineup, error) {
	if job.Evaluator == nil || s.config.PastShare > 0 && len(job.Past) == 0 {
		return nil, input.Errorf("a rollout needs an evaluator and, with PastShare, a past self")
	}
	if job.OpponentWeights != nil {
		if err := seed.CheckWeights(job.OpponentWeights, len(s.config.Opponents)); err != nil {
			return nil, err
		}
	}
	c := &lineup{iteration: job.Iteration, seed: seed.Derive(^s.options.Seed, job.Iteration), evaluator: job.Evaluator, opponentWeights: job.OpponentWeights}
	if net, ok := job.Evaluator.(*models.Network); ok && s.options.Quantize && s.config.Engine == nil {
		c.evaluator = net.Quantize()
	}
	agent, err := s.config.newLearner(s.game, c.evaluator, job.Iteration)
	if err != nil {
		return nil, err
	}
	c.agents, c.names = []env.Agent{agent}, []string{cmp.Or(s.config.Name, "learner")}
	for _, opponent := range s.config.Opponents {
		c.agents, c.names = append(c.agents, opponent.Agent), append(c.names, opponent.Name)
	}
	for _, past := range job.Past {
		if agent, err = s.config.newLearner(s.game, past, job.Iteration); err != nil {
			return nil, err
		}
		c.agents, c.names = append(c.agents, agent), append(c.names, "past self")
	}
	return c, nil
}

// Collect plays every game on for the horizon, and overwrites dst, whose memory
// it reuses. If ctx ends, it returns ctx's error with the shorter segments played
// so far; the games can go on, but no longer repeat an unbroken run's.
func (a *Actors) Collect(ctx context.Context, job Job, dst *Rollout) error {
	dst.Segments = slices.Grow(dst.Segments[:0], len(a.slots))[:len(a.slots)]
	dst.Episodes, dst.Played = dst.Episodes[:0], 0
	for i, s := range a.slots {
		s.beginSegment(&dst.Segments[i])
	}
	c, err := a.newLineup(job)
	if err != nil {
		return err
	}
	if a.options.Cluster != nil {
		err = a.collectOnCluster(ctx, job, c)
	} else {
		err = a.collectHere(ctx, job, c)
	}
	for _, s := range a.slots {
		dst.Episodes, dst.Played = append(dst.Episodes, s.ended...), dst.Played+s.played
	}
	return err
}

// maxGroupSize keeps a group's games and search trees in the cache.
const maxGroupSize = 32

// groupSize returns how many slots one thread plays side by side. Several groups
// for each thread even the load out, and large ones fill the evaluator's batches.
func (s *setup) groupSize() int {
	const minSize = 8
	if s.config.Engine != nil {
		return 1 // the engine takes no batches
	}
	games, threads, groupsPerThread := s.config.Games, s.options.Workers, 4
	if s.config.Simulations > 0 {
		groupsPerThread = 16 // each takes long, and the last leaves the other threads idle
	}
	return min(max(games/(groupsPerThread*threads), minSize), maxGroupSize, (games+threads-1)/threads)
}

func (a *Actors) collectHere(ctx context.Context, job Job, c *lineup) error {
	size := actor.BatchSize(c.agents[learner])
	if size <= 0 {
		size = a.groupSize()
	}
	groups := slices.Collect(slices.Chunk(a.slots, size))
	var next atomic.Int64
	allTaken := make(chan struct{})
	running, ctx := errgroup.WithContext(ctx)
	for i := range min(a.options.Workers, len(groups)) {
		w := a.worker(i)
		running.Go(func() error {
			if i >= a.options.Workers-job.Reserved {
				select {
				case <-job.Released:
				case <-allTaken:
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			for {
				group := int(next.Add(1)) - 1
				if group >= len(groups) {
					return nil
				}
				if group == len(groups)-1 {
					close(allTaken)
				}
				if err := w.play(ctx, c, groups[group]); err != nil {
					return err
				}
			}
		})
	}
	return running.Wait()
}

func (a *Actors) worker(i int) *worker {
	for len(a.workers) <= i {
		a.workers = append(a.workers, &worker{setup: a.setup})
	}
	return a.workers[i]
}

// Close lets go of the cluster.
func (a *Actors) Close() {
	if run := a.run.Swap(nil); run != nil {
		(*run).End()
	}
}
