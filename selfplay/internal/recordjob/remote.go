package recordjob

import (
	"context"
	"errors"
	"iter"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/internal/roster"
)

// Kind is the worker's side of a recording.
var Kind = remote.Kind{Name: "selfplay", Prepare: prepare}

type settings struct {
	Seed     uint64
	Openings Openings
	Agents   *roster.Roster
}

// Begin starts a recording on a cluster.
func Begin(ctx context.Context, cluster remote.Cluster, game env.Game, seed uint64, openings Openings, agents *roster.Roster) (remote.Run, error) {
	files, err := agents.Files()
	if err != nil {
		return nil, err
	}
	return remote.Begin(ctx, cluster, remote.Plan{Kind: Kind.Name, Game: game.Spec().Identity, Settings: settings{seed, openings, agents}, Files: files})
}

// Stream is [remote.Stream] for a game of so many seats.
func Stream(ctx context.Context, run remote.Run, seats int, jobs iter.Seq[Job], consume func(Job, Result) error) error {
	return remote.Stream(ctx, run, jobs, func(job Job, r Result) error {
		if err := actor.CheckOutcomes(r.Outcomes, job.Episodes, seats); err != nil {
			return err
		}
		if len(r.Fingerprints) != job.Episodes {
			return actor.ErrMisfit
		}
		return consume(job, r)
	})
}

func prepare(ctx context.Context, a remote.Assignment) (func() remote.Player, error) {
	s := settings{Agents: new(roster.Roster)}
	if err := remote.Decode(a.Settings, &s); err != nil {
		return nil, err
	}
	agents, err := s.Agents.Build(ctx, a)
	budget := actor.NewBudget(0)
	return func() remote.Player {
		w := NewWorker(a.Game, datasets.NewHeader(a.Game, s.Agents.Names, s.Seed), s.Openings, agents)
		return remote.NewPlayer(func(ctx context.Context, job Job) (Result, error) {
			if job.Episodes > MaxEpisodes {
				return Result{}, errors.New("the job has too many episodes")
			}
			ctx, release := budget.Open(ctx)
			defer release()
			return w.Play(ctx, job)
		})
	}, err
}
