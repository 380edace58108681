package queue

import (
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
	if err := r.restoreQueue(ctx); err != nil {
		return err
	}
	if err := r.restoreStore(ctx, jetstream.ObjectStoreConfig{Bucket: r.id.blobs(), MaxBytes: maxBlobBytes, TTL: blobTTL}); err != nil {
		return err
	}
	if err := r.fitFiles(ctx); err != nil {
		return err
	}
	for name := range r.contents {
		if name != planFile {
			if err := r.restoreFile(ctx, name); err != nil {
				return err
			}
		}
	}
	return r.restoreFile(ctx, planFile) // last, so that a worker who has it finds the rest
}

func (r *Run) restoreQueue(ctx context.Context) error {
	js := r.link.JS
	queue, err := js.Stream(ctx, r.id.jobs())
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		err = r.link.Replicated(ctx, func(replicas int) (err error) {
			queue, err = js.CreateStream(ctx, jetstream.StreamConfig{
				Name: r.id.jobs(), Subjects: []string{r.id.jobSubjects() + "*"}, Retention: jetstream.WorkQueuePolicy,
				MaxMsgs: 2 * remote.MaxJobs, MaxBytes: maxQueuedBytes, Discard: jetstream.DiscardNew,
				// A job is queued once at a time. The duplicate window would also refuse one that was lost.
				MaxMsgsPerSubject: 1, DiscardNewPerSubject: true,
				Storage: r.link.Storage, Replicas: replicas,
			})
			return err
		})
	}
	if err != nil {
		return err
	}
	r.jobsMutex.Lock()
	r.queue = queue
	r.jobsMutex.Unlock()
	if _, err = js.Consumer(ctx, r.id.jobs(), consumerName); errors.Is(err, jetstream.ErrConsumerNotFound) {
		// Workers count the deliveries. At MaxDeliver a job would stay in the stream, and nobody would be told.
		_, err = js.CreateConsumer(ctx, r.id.jobs(), jetstream.ConsumerConfig{
			Durable: consumerName, AckPolicy: jetstream.AckExplicitPolicy, AckWait: r.deadline,
			MaxAckPending: 2 * remote.MaxJobs, MaxWaiting: 2 * remote.MaxJobs,
		})
	}
	return err
}

// restoreStore creates an object store, or raises its limit.
func (r *Run) restoreStore(ctx context.Context, config jetstream.ObjectStoreConfig) error {
	config.Storage = r.link.Storage
	stream, err := r.link.JS.Stream(ctx, objectStream(config.Bucket))
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return r.link.Replicated(ctx, func(replicas int) error {
			config.Replicas = replicas
			_, err := r.link.JS.CreateObjectStore(ctx, config)
			return err
		})
	}
	if err == nil && stream.CachedInfo().Config.MaxBytes < config.MaxBytes {
		config.Replicas = stream.CachedInfo().Config.Replicas
		_, err = r.link.JS.UpdateObjectStore(ctx, config)
	}
	return err
}

// filesQuota holds the files, and the largest again while it is being replaced.
func (r *Run) filesQuota() int64 {
	const slack = 1 << 20
	total, largest := 0, 0
	for _, data := range r.contents {
		total, largest = total+len(data), max(largest, len(data))
	}
	return int64(total+largest)/slack*slack*5/4 + 8*slack
}

func (r *Run) fitFiles(ctx context.Context) error {
	limit := r.filesQuota()
	err := r.restoreStore(ctx, jetstream.ObjectStoreConfig{Bucket: r.id.files(), MaxBytes: limit})
	if err == nil {
		r.filesLimit = limit
	}
	return err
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
	}
	return fmt.Errorf("%w: %w", errUploading, err)
}

// Share is part of remote.Run.
func (r *Run) Share(ctx context.Context, name string, data []byte) error {
	refused := func(err error) bool { return link.Refused(err) && !errors.Is(err, errUploading) }
	return r.link.RetryAt(ctx, &r.uploads, refused, func(ctx context.Context) error {
		r.filesMutex.Lock()
		defer r.filesMutex.Unlock()
		r.contents[name] = data
		if r.filesQuota() > r.filesLimit {
			if err := r.fitFiles(ctx); err != nil {
				return err
			}
		}
		return r.putFile(ctx, name)
	})
}
