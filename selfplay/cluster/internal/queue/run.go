package queue

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/selfplay/cluster/internal/link"
)

// Run is the coordinator's side of a run.
type Run struct {
	*Crew
	id       ID
	link     *link.Link
	board    *Board
	notice   Notice
	deadline time.Duration
	parcels  *store

	// ctx ends the run's own goroutines.
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
	results *nats.Subscription
	// suspect asks for a check of all files, after a job has gone missing.
	suspect atomic.Bool
	damaged atomic.Pointer[damage]
	// listed is when muster last read the board.
	listed time.Time

	// filesMutex lets one goroutine at a time change the streams or the files.
	filesMutex sync.Mutex
	files      *store
	contents   map[string][]byte
	filesLimit int64
	// broken names the files whose last upload failed. Their metadata may be there all the same.
	broken  map[string]bool
	uploads link.Pace

	jobsMutex sync.Mutex
	lastJob   uint64
	waiting   map[uint64]chan *nats.Msg
	queue     jetstream.Stream
}

// Begin puts a run on the cluster. A worker that is silent for deadline loses its job.
func Begin(ctx context.Context, l *link.Link, plan remote.Plan, deadline time.Duration) (_ *Run, err error) {
	id := newID()
	r := &Run{
		Crew: newCrew(l.Notify), id: id, link: l, board: NewBoard(l), deadline: deadline,
		notice:  Notice{Versions: ownVersions, Kind: plan.Kind, Game: plan.Game.Name},
		parcels: &store{link: l, bucket: id.parcels()}, files: &store{link: l, bucket: id.files()},
		contents: map[string][]byte{}, broken: map[string]bool{}, waiting: map[uint64]chan *nats.Msg{},
	}
	maps.Copy(r.contents, plan.Files)
	if r.contents[planFile], err = encodePlan(plan); err != nil {
		return nil, err
	}
	r.ctx, r.stop = context.WithCancel(context.WithoutCancel(ctx))
	// First, since a sweep spares a run that answers.
	if r.results, err = l.Subscribe(id.results(), r.receive); err != nil {
		return nil, err
	}
	if err = l.Retry(ctx, hopeless(), r.restore); err == nil {
		err = l.Retry(ctx, hopeless(), r.announce)
	}
	if err != nil {
		r.End()
		return nil, fmt.Errorf("cannot set the run up on JetStream: %w", err)
	}
	r.board.replicate(ctx)
	r.every(renew, func() { l.Trouble(r.announce(r.ctx)) })
	r.every(Poll, r.muster)
	r.every(checkEvery, r.upkeep)
	return r, nil
}

// hopeless returns the test for giving up at the start. An upload may take any time.
func hopeless() func(error) bool {
	since := time.Now()
	return func(err error) bool {
		if errors.Is(err, errUploading) {
			since = time.Now()
			return false
		}
		return link.Refused(err) || time.Since(since) > link.StartPatience
	}
}

func (r *Run) every(interval time.Duration, task func()) {
	r.running.Go(func() {
		for link.Sleep(r.ctx, interval) == nil {
			task()
		}
	})
}

func (r *Run) announce(ctx context.Context) error {
	err := r.board.put(ctx, r.id.key(), r.notice)
	if errors.Is(err, jetstream.ErrNoStreamResponse) || errors.Is(err, jetstream.ErrBucketNotFound) {
		if err = link.Once(ctx, r.board.create); err == nil {
			err = r.board.put(ctx, r.id.key(), r.notice)
		}
	}
	return err
}

// muster tells the crew who is on the board. While that cannot be read, nobody is.
func (r *Run) muster() {
	names, err := r.board.list(r.ctx, r.id.workerKeys())
	if err == nil {
		r.listed = time.Now()
	} else if r.ctx.Err() != nil || r.link.IsConnected() && time.Since(r.listed) < Lease {
		return
	}
	r.update(names, r.reader(r.ctx))
}

func (r *Run) reader(ctx context.Context) func(name string) (presence, error) {
	return func(name string) (p presence, err error) {
		err = r.board.get(ctx, r.id.workerKeys()+name, &p)
		return p, err
	}
}

// End is part of remote.Run.
func (r *Run) End() {
	if r.ctx.Err() != nil {
		return
	}
	r.stop()
	r.running.Wait()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ctx), 2*link.Timeout)
	defer cancel()
	r.meetContributors(r.reader(ctx))
	_ = r.link.Publish(r.id.ended(), nil) // else the board tells them
	err := r.link.Retry(ctx, func(error) bool { return !r.link.IsConnected() }, func(ctx context.Context) error { return r.board.clear(ctx, r.id) })
	_ = r.results.Unsubscribe() // fails only on a closed connection
	if err != nil {
		r.link.Notify("NATS did not answer, so the run is still there; a worker or the next run will remove it.")
		return
	}
	r.board.Sweep(ctx, true)
}
