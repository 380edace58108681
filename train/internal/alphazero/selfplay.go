package alphazero

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/internal/search"
	"github.com/gry/gry/internal/searchplay"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/models"
)

func (l *Learner) playSettings() searchplay.Settings {
	cfg, s := l.cfg, search.Defaults(l.Game.Spec(), l.cfg.Simulations)
	s.Considered, s.Noise, s.Discount = cfg.Considered, 1, float32(cfg.Discount)
	s.PriorWeight, s.ValueWeight = float32(cfg.PriorWeight), float32(cfg.SearchWeight)
	return searchplay.Settings{Seed: l.Seed, Games: cfg.Games, Horizon: cfg.Horizon, Opening: cfg.Opening, Epsilon: cfg.Epsilon, Search: s}
}

// jobs shares the iteration's games out. A job's positions last until its moves are followed.
func (l *Learner) jobs(threads int) (jobs []searchplay.Job) {
	size := searchplay.TableSize(len(l.games), threads)
	for games := range slices.Chunk(l.games, size) {
		job := searchplay.Job{Iteration: l.iterations, Seed: l.iterationSeed(), First: len(jobs) * size}
		for _, g := range games {
			job.Positions = append(job.Positions, g.Position)
		}
		jobs = append(jobs, job)
	}
	return jobs
}

// playHere takes a core for each step, so that tables share them evenly.
func (l *Learner) playHere(ctx context.Context, net *models.Network, cores *semaphore.Weighted) error {
	group, ctx := errgroup.WithContext(ctx)
	for i, job := range l.jobs(l.Workers) {
		if i == len(l.tables) {
			l.tables = append(l.tables, searchplay.NewTable(l.Game, l.playSettings()))
		}
		table := l.tables[i]
		step := func() error {
			if err := cores.Acquire(ctx, 1); err != nil {
				return err
			}
			defer cores.Release(1)
			return table.Step(ctx)
		}
		group.Go(func() error {
			return threads.Catch(func() error {
				err := table.Begin(job, net)
				for steps := 0; steps < l.cfg.Horizon && err == nil; steps++ {
					err = step()
				}
				if err != nil {
					return err
				}
				return l.follow(job, table.Moves)
			})
		})
	}
	return group.Wait()
}

func (l *Learner) playOnCluster(ctx context.Context, net *models.Network) (err error) {
	if l.run == nil {
		if l.run, err = remote.Begin(ctx, l.Cluster, searchplay.Plan(l.Game, l.playSettings())); err != nil {
			return err
		}
	}
	if err := searchplay.Publish(ctx, l.run, l.iterations, net); err != nil {
		return err
	}
	return threads.Catch(func() error {
		return remote.Stream(ctx, l.run, slices.Values(l.jobs(l.run.Threads())), l.follow)
	})
}
