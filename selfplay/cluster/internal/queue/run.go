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
	*Pool
	id                   ID
	link                 *link.Link
	registry             *Registry
	info                 RunInfo
	deadline             time.Duration
	blobs                *store
	pace                 pace
	queueRoom, blobsRoom room
	// jobBlobBytes is what unanswered jobs take in the blobs' store.
	jobBlobBytes atomic.Int64

	// ctx ends the run's own goroutines.
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
	// failed ends, with the cause, when no waiting can help the run.
	failed  context.Context
	fail    context.CancelCauseFunc
	results *nats.Subscription
	// suspect asks for a check of all files, after a job has gone missing.
	suspect atomic.Bool
	damaged atomic.Pointer[damage]
	// listed is when pollWorkers last read the registry.
	listed time.Time

	// filesMutex lets one goroutine at a time change the streams or the files.
	filesMutex sync.Mutex
	files      *store
	contents   map[string][]byte
	filesLimit int64
	refused    link.Refusals
	// largestShared is the size of the largest file that Share may replace.
	largestShared int
	// broken names the files whose last upload failed. Their metadata may be there all the same.
	broken  map[string]bool
	uploads link.Latency

	jobsMutex sync.Mutex
	lastJob   uint64
	waiting   map[uint64]chan *nats.Msg
	queue     jetstream.Stream
	// ackLimit is how many jobs the server lets workers hold at once.
	ackLimit int
}

// Begin puts a run on the cluster. A worker that is silent for deadline loses its job.
func Begin(ctx context.Context, l *link.Link, plan remote.Plan, deadline time.Duration) (_ *Run, err error) {
	id := newID()
	r := &Run{
		Pool: newPool(l.Notify), id: id, link: l, registry: NewRegistry(l), deadline: deadline,
		info:  RunInfo{Versions: ownVersions, Kind: plan.Kind, Game: plan.Game.Name},
		blobs: &store{link: l, bucket: id.blobs()}, files: &store{link: l, bucket: id.files()},
		queueRoom: room{stream: id.jobs(), ceiling: maxQueuedBytes}, blobsRoom: room{stream: objectStream(id.blobs()), ceiling: maxBlobBytes},
		contents: map[string][]byte{}, broken: map[string]bool{}, refused: link.Refusals{}, waiting: map[uint64]chan *nats.Msg{},
	}
	maps.Copy(r.contents, plan.Files)
	if r.contents[planFile], err = encodePlan(plan); err != nil {
		return nil, err
	}
	r.ctx, r.stop = context.WithCancel(context.WithoutCancel(ctx))
	r.failed, r.fail = context.WithCancelCause(context.Background())
	if err = l.UntilDenied(ctx, r.setUp); err != nil {
		r.End()
		return nil, fmt.Errorf("cannot set the run up on JetStream: %w", err)
	}
	r.registry.replicate(ctx, r.queue.CachedInfo().Config.Replicas)
	r.every(renew, func() { l.Warn(r.announce(r.ctx)) })
	r.every(Poll, r.pollWorkers)
	r.every(reconcileEvery, r.reconcile)
	return r, nil
}

func (r *Run) setUp(ctx context.Context) (err error) {
	// First, since RemoveStale spares a run that answers.
	if r.results, err = r.link.Subscribe(r.id.results(), r.receive); err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{r.registry.create, r.restore, r.announce} {
		if err := r.link.Retry(ctx, giveUpTest(), step); err != nil {
			return err
		}
	}
	return nil
}

// giveUpTest returns the test for giving up at the start. An upload may take any time.
func giveUpTest() func(error) bool {
	since := time.Now()
	return func(err error) bool {
		if errors.Is(err, errUploading) && !link.Limited(err) {
			since = time.Now()
			return false
		}
		return link.Refused(err) && !link.Full(err) || time.Since(since) > link.StartTimeout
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
	err := r.registry.put(ctx, r.id.key(), r.info)
	if errors.Is(err, jetstream.ErrNoStreamResponse) || errors.Is(err, jetstream.ErrBucketNotFound) {
		if err = link.Once(ctx, r.registry.create); err == nil {
			err = r.registry.put(ctx, r.id.key(), r.info)
		}
	}
	return err
}

// pollWorkers tells the pool who is in the registry. While that cannot be read, nobody is.
func (r *Run) pollWorkers() {
	names, err := r.registry.list(r.ctx, r.id.workerKeys())
	if err == nil {
		r.listed = time.Now()
	} else if r.ctx.Err() != nil || r.link.IsConnected() && time.Since(r.listed) < Lease {
		return
	}
	before := r.Threads()
	r.update(names, r.reader(r.ctx))
	if _, limit := r.queueState(); before <= limit && limit < r.Threads() {
		r.link.Notify("Only %d of the workers' %d threads can have a job at once; for more, raise max_ack_pending on NATS.", limit, r.Threads())
	}
}

func (r *Run) reader(ctx context.Context) func(name string) (workerInfo, error) {
	return func(name string) (p workerInfo, err error) {
		err = r.registry.get(ctx, r.id.workerKeys()+name, &p)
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
	r.registerContributors(r.reader(ctx))
	_ = r.link.Publish(r.id.ended(), nil) // else the registry tells them
	err := r.link.Retry(ctx, func(error) bool { return !r.link.IsConnected() }, func(ctx context.Context) error { return r.registry.clear(ctx, r.id) })
	_ = r.results.Unsubscribe() // fails only on a closed connection
	if err != nil {
		r.link.Notify("NATS did not answer, so the run is still there; a worker or the next run will remove it.")
		return
	}
	r.registry.RemoveStale(ctx, true)
}
