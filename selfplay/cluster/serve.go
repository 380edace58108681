package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/selfplay/cluster/internal/link"
	"github.com/gry/gry/selfplay/cluster/internal/queue"
	"github.com/gry/gry/selfplay/internal/matchjob"
	"github.com/gry/gry/selfplay/internal/recordjob"
	_ "github.com/gry/gry/selfplay/rollout" // registers its kind of job
)

func init() {
	remote.Register(recordjob.Kind)
	remote.Register(matchjob.Kind)
}

// serve works for one run until ctx ends, or tells it why it cannot.
func (w *worker) serve(ctx context.Context, id queue.ID) {
	session := w.registry.NewSession(id, w.name)
	ctx, cancel := session.UntilEnded(ctx)
	defer cancel()
	slow := time.AfterFunc(link.Timeout, func() { w.link.Notify("Still getting ready for the run %s.", id) })
	info, newPlayer, refusal := w.join(ctx, id, session)
	slow.Stop()
	if ctx.Err() != nil {
		return
	}
	run := fmt.Sprintf("the run %s (%s, %s)", id, info.Kind, input.Quote(info.Game))
	if refusal != nil {
		w.link.Notify("Refused for %s: %v.", run, refusal)
		session.Heartbeat(ctx, 0, refusal)
		return
	}
	w.link.Notify("Joined %s.", run)
	var loops sync.WaitGroup
	for range w.Workers {
		loops.Go(func() { w.runJobs(ctx, session, newPlayer) })
	}
	session.Heartbeat(ctx, w.Workers, nil)
	loops.Wait()
	w.link.Notify("Left %s.", run)
}

// join waits until the run is on the server whole.
func (w *worker) join(ctx context.Context, id queue.ID, session *queue.Session) (info queue.RunInfo, newPlayer func() remote.Player, err error) {
	for {
		if info, err = w.registry.RunInfo(ctx, id); err == nil {
			err = threads.Catch(func() (err error) {
				newPlayer, err = w.prepare(ctx, session, info)
				return err
			})
			if !errors.Is(err, remote.ErrGone) {
				return info, newPlayer, err
			}
		}
		if err := link.Sleep(ctx, queue.Poll); err != nil {
			return info, nil, err
		}
	}
}

func (w *worker) prepare(ctx context.Context, session *queue.Session, info queue.RunInfo) (func() remote.Player, error) {
	if err := info.Versions.Check(); err != nil {
		return nil, err
	}
	kind, known := remote.Kinds[info.Kind]
	if !known {
		return nil, fmt.Errorf("the worker knows no run of the kind %s", input.Quote(info.Kind))
	}
	identity, settings, err := session.Open(ctx)
	if err != nil {
		return nil, err
	}
	game, err := w.Games(identity)
	if err != nil {
		return nil, fmt.Errorf("the worker cannot build the game: %w", err)
	}
	game = env.Continued(game, identity)
	if spec := game.Spec(); spec.Name != identity.Name || spec.Version != identity.Version {
		return nil, fmt.Errorf("the run plays %s under version %d of its rules, and the worker has %s under version %d", identity.Name, identity.Version, spec.Name, spec.Version)
	}
	return kind.Prepare(ctx, remote.Assignment{Game: game, Settings: settings, File: session.File})
}

// runJobs does one job at a time, and sends each result off while it does the next.
func (w *worker) runJobs(ctx context.Context, session *queue.Session, newPlayer func() remote.Player) {
	var sending sync.WaitGroup
	defer sending.Wait()
	var player remote.Player
	for {
		job, work := session.Next(ctx)
		if job == nil {
			return
		}
		var result []byte
		var steps int
		err := threads.Catch(func() error {
			body, err := job.Body(work)
			if err != nil {
				return err
			}
			if err := w.cores.Acquire(work, 1); err != nil {
				return err
			}
			defer w.cores.Release(1)
			if player == nil {
				player = newPlayer()
			}
			result, steps, err = player(work, body)
			return err
		})
		failed := err != nil && !errors.Is(err, remote.ErrGone)
		if failed {
			player = nil // it may be in any state
		}
		if failed && work.Err() == nil {
			w.link.Notify("A job failed: %v.", err)
		}
		sending.Wait()
		sending.Go(func() {
			if job.Finish(ctx, result, steps, err) {
				w.jobs.Add(1)
				w.steps.Add(int64(steps))
			}
		})
	}
}
