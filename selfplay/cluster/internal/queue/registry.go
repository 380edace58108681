package queue

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gry/gry/selfplay/cluster/internal/link"
)

const (
	registryBucket   = "gry"
	registryStream   = "KV_" + registryBucket
	registrySubjects = "$KV." + registryBucket + "."
	maxRegistryBytes = 16 << 20
)

// Registry is the bucket that lists runs and workers. It is polled, not watched,
// so that it may vanish and come back.
type Registry struct {
	link   *link.Link
	mutex  sync.Mutex
	bucket jetstream.KeyValue
	stream jetstream.Stream
}

// NewRegistry returns the registry of a link, whether or not it exists yet.
func NewRegistry(l *link.Link) *Registry { return &Registry{link: l} }

// use serialises requests, since a stream's handle caches its answers.
func (r *Registry) use(ctx context.Context, request func(context.Context) error) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return link.Once(ctx, func(ctx context.Context) (err error) {
		if r.stream == nil {
			if r.bucket, err = r.link.JS.KeyValue(ctx, registryBucket); err != nil {
				return err
			}
			if r.stream, err = r.link.JS.Stream(ctx, registryStream); err != nil {
				return err
			}
		}
		if err = request(ctx); errors.Is(err, jetstream.ErrNoStreamResponse) {
			r.stream = nil // the next request learns whether it is gone
		}
		return err
	})
}

// create spells the bucket's stream out, since the client's own asks for a
// duplicate window, which a server may limit.
func (r *Registry) create(ctx context.Context) error {
	if _, err := r.link.JS.Stream(ctx, registryStream); !errors.Is(err, jetstream.ErrStreamNotFound) {
		return err
	}
	return r.link.Place(ctx, link.Refusals{}, func(p link.Placement) error {
		_, err := r.link.JS.CreateStream(ctx, jetstream.StreamConfig{
			Name: registryStream, Description: "gry's runs and workers", Subjects: []string{registrySubjects + ">"},
			MaxMsgsPerSubject: 1, MaxAge: Lease, MaxBytes: firstBytes, Discard: jetstream.DiscardNew,
			AllowRollup: true, DenyDelete: true, AllowDirect: true, Storage: p.Storage, Replicas: p.Replicas,
		})
		if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
			return nil
		}
		return err
	})
}

// replicate adds replicas to a registry that has fewer than a run.
func (r *Registry) replicate(ctx context.Context, replicas int) {
	err := r.use(ctx, func(ctx context.Context) (err error) {
		if config := r.stream.CachedInfo().Config; config.Replicas < replicas {
			config.Replicas = replicas
			err = updateStream(ctx, r.link, config)
		}
		return err
	})
	if err != nil && ctx.Err() == nil {
		r.link.Notify("The list of runs has fewer replicas than this run: %v.", link.Explain(err))
	}
}

func (r *Registry) put(ctx context.Context, key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return r.use(ctx, func(ctx context.Context) error {
		_, err := r.bucket.Put(ctx, key, data)
		if link.Full(err) {
			r.link.Warn(grow(ctx, r.link, registryStream, int64(len(data)), maxRegistryBytes)) // the caller writes again
		}
		return err
	})
}

func (r *Registry) get(ctx context.Context, key string, value any) error {
	return r.use(ctx, func(ctx context.Context) error {
		entry, err := r.bucket.Get(ctx, key)
		if err != nil {
			return err
		}
		return json.Unmarshal(entry.Value(), value)
	})
}

// list returns the last parts of the keys under a prefix, sorted.
func (r *Registry) list(ctx context.Context, prefix string) (names []string, err error) {
	err = r.use(ctx, func(ctx context.Context) error {
		info, err := r.stream.Info(ctx, jetstream.WithSubjectFilter(registrySubjects+prefix+"*"))
		if err != nil {
			return err
		}
		for subject := range info.State.Subjects {
			names = append(names, strings.TrimPrefix(subject, registrySubjects+prefix))
		}
		return nil
	})
	if errors.Is(err, jetstream.ErrBucketNotFound) || errors.Is(err, jetstream.ErrStreamNotFound) {
		err = nil
	}
	slices.Sort(names)
	return names, err
}

// remove leaves no marker, which list would take for a key. What it misses expires.
func (r *Registry) remove(ctx context.Context, pattern string) {
	_ = r.use(ctx, func(ctx context.Context) error {
		return r.stream.Purge(ctx, jetstream.WithPurgeSubject(registrySubjects+pattern))
	})
}

// Runs lists the runs whose coordinators have been heard of within a Lease.
func (r *Registry) Runs(ctx context.Context) (ids []ID, err error) {
	names, err := r.list(ctx, runKeys)
	for _, name := range names {
		ids = append(ids, ID(name))
	}
	return ids, err
}

// RunInfo returns a run's entry.
func (r *Registry) RunInfo(ctx context.Context, id ID) (n RunInfo, err error) {
	err = r.get(ctx, id.key(), &n)
	return n, err
}
