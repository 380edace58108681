package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/selfplay/cluster/internal/link"
)

// reconcileEvery is how often the coordinator makes sure that the server still has its run.
const reconcileEvery = 2 * time.Second

var errUploading = errors.New("storing a file")

// damage is a version of a file that a worker found damaged, as when chunks were sent again out of order.
type damage struct{ name, version string }

// storedPlan is the file planFile.
type storedPlan struct {
	Game     env.Identity
	Settings []byte
}

func encodePlan(plan remote.Plan) ([]byte, error) {
	settings, err := remote.Encode(plan.Settings)
	if err != nil {
		return nil, err
	}
	return remote.Encode(storedPlan{plan.Game, settings})
}

// reconcile puts back what the server has lost, as when it restarts with an empty store.
func (r *Run) reconcile() {
	if r.suspect.Swap(false) || link.Once(r.ctx, r.check) != nil {
		_ = r.link.Retry(r.ctx, nil, r.restore) // fails only when the run or the link ends
	}
}

func (r *Run) check(ctx context.Context) error {
	if _, err := r.link.JS.Consumer(ctx, r.id.jobs(), consumerName); err != nil {
		return err
	}
	if _, err := r.link.JS.Stream(ctx, objectStream(r.id.blobs())); err != nil {
		return err
	}
	_, err := r.files.info(ctx, planFile)
	return err
}

// restore creates whichever of the run's streams and files the server lacks.
func (r *Run) restore(ctx context.Context) error {
	r.filesMutex.Lock()
	defer r.filesMutex.Unlock()
	return r.place(ctx)
}

// place is restore under filesMutex. A run that meets a limit starts over with another placement.
func (r *Run) place(ctx context.Context) error {
	err := r.link.Place(ctx, r.refused, func(p link.Placement) error {
		err := r.create(ctx, p)
		if link.Limited(err) {
			r.filesLimit = 0
			return cmp.Or(r.id.remove(ctx, r.link), err)
		}
		return err
	})
	if link.Limited(err) {
		return fmt.Errorf("the run's streams need %s in each replica; %w", mebibytes(2*firstBytes+r.filesQuota()), err)
	}
	return err
}

func (r *Run) create(ctx context.Context, p link.Placement) error {
	if err := r.restoreQueue(ctx, p); err != nil {
		return err
	}
	if err := r.restoreStore(ctx, p, jetstream.ObjectStoreConfig{Bucket: r.id.blobs(), MaxBytes: firstBytes, TTL: blobTTL}); err != nil {
		return err
	}
	quota := r.filesQuota()
	if err := r.restoreStore(ctx, p, jetstream.ObjectStoreConfig{Bucket: r.id.files(), MaxBytes: quota}); err != nil {
		return err
	}
	r.filesLimit = quota
	for name := range r.contents {
		if name != planFile {
			if err := r.restoreFile(ctx, name); err != nil {
				return err
			}
		}
	}
	return r.restoreFile(ctx, planFile) // last, so that a worker who has it finds the rest
}

func (r *Run) restoreQueue(ctx context.Context, p link.Placement) error {
	queue, err := r.link.JS.Stream(ctx, r.id.jobs())
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		queue, err = r.link.JS.CreateStream(ctx, jetstream.StreamConfig{
			Name: r.id.jobs(), Subjects: []string{r.id.jobSubjects() + "*"}, Retention: jetstream.WorkQueuePolicy,
			MaxMsgs: maxQueued, MaxBytes: firstBytes, Discard: jetstream.DiscardNew,
			// A job is queued once at a time. The duplicate window would also refuse one that was lost.
			MaxMsgsPerSubject: 1, DiscardNewPerSubject: true,
			Storage: p.Storage, Replicas: p.Replicas,
		})
	}
	if err != nil {
		return err
	}
	consumer, err := r.link.JS.Consumer(ctx, r.id.jobs(), consumerName)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		consumer, err = r.createConsumer(ctx, maxQueued)
	}
	if err != nil {
		return err
	}
	r.jobsMutex.Lock()
	defer r.jobsMutex.Unlock()
	r.queue, r.ackLimit = queue, consumer.CachedInfo().Config.MaxAckPending
	return nil
}

// createConsumer lets workers hold ackLimit jobs, or as many as the server and the account allow.
func (r *Run) createConsumer(ctx context.Context, ackLimit int) (jetstream.Consumer, error) {
	// Workers count the deliveries. At MaxDeliver a job would stay in the stream, and nobody would be told.
	consumer, err := r.link.JS.CreateConsumer(ctx, r.id.jobs(), jetstream.ConsumerConfig{
		Durable: consumerName, AckPolicy: jetstream.AckExplicitPolicy, AckWait: r.deadline,
		MaxAckPending: ackLimit, MaxWaiting: maxQueued,
	})
	if allowed := link.AckLimit(err); 0 < allowed && allowed < ackLimit {
		return r.createConsumer(ctx, allowed)
	}
	return consumer, err
}

// restoreStore creates an object store, or raises its limit.
func (r *Run) restoreStore(ctx context.Context, p link.Placement, config jetstream.ObjectStoreConfig) error {
	stream, err := r.link.JS.Stream(ctx, objectStream(config.Bucket))
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		config.Storage, config.Replicas = p.Storage, p.Replicas
		_, err = r.link.JS.CreateObjectStore(ctx, config)
	} else if err == nil && stream.CachedInfo().Config.MaxBytes < config.MaxBytes {
		raised := stream.CachedInfo().Config
		raised.MaxBytes = config.MaxBytes
		err = updateStream(ctx, r.link, raised)
	}
	return err
}

// filesQuota holds the files, and a shared one again while it is being replaced.
func (r *Run) filesQuota() int64 {
	total := storedSize(r.link, r.largestShared)
	for _, data := range r.contents {
		total += storedSize(r.link, len(data))
	}
	return (total/firstBytes + 1) * firstBytes
}

func (r *Run) restoreFile(ctx context.Context, name string) error {
	var damaged string
	if d := r.damaged.Load(); d != nil && d.name == name {
		damaged = d.version
	}
	if held, err := r.files.holds(ctx, name, r.contents[name], damaged); err != nil || held && !r.broken[name] {
		return err
	}
	return r.putFile(ctx, name)
}

func (r *Run) putFile(ctx context.Context, name string) error {
	err := r.files.put(ctx, name, r.contents[name])
	r.broken[name] = err != nil
	if err == nil {
		return nil
	}
	if link.Full(err) { // of the pieces of broken transfers
		_ = r.link.JS.DeleteStream(ctx, objectStream(r.id.files()))
		r.filesLimit = 0
	}
	return fmt.Errorf("%w: %w", errUploading, err)
}

// Share is part of remote.Run.
func (r *Run) Share(ctx context.Context, name string, data []byte) error {
	err := r.link.RetryAt(ctx, &r.uploads, link.Limited, func(ctx context.Context) error {
		r.filesMutex.Lock()
		defer r.filesMutex.Unlock()
		r.contents[name], r.largestShared = data, max(r.largestShared, len(data))
		if r.filesQuota() <= r.filesLimit {
			if err := r.putFile(ctx, name); !link.Limited(err) {
				return err
			}
		}
		return r.place(ctx)
	})
	if link.Limited(err) {
		return fmt.Errorf("cannot store the %s on JetStream: %w", name, err)
	}
	return err
}
