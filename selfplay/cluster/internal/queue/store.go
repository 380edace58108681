package queue

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/selfplay/cluster/internal/link"
)

const (
	// headerAllowance is left in each message for headers, which count towards the server's limit.
	headerAllowance = 512
	maxInline       = 512 << 10
	maxChunk        = 128 << 10
)

// payloadLimit returns the maximum size of a message's body, up to limit.
func payloadLimit(l *link.Link, limit int) int {
	return max(1, min(limit, int(l.MaxPayload())-headerAllowance))
}

// store is an object store that may not exist yet.
type store struct {
	link   *link.Link
	bucket string
	mutex  sync.Mutex
	handle jetstream.ObjectStore
	reads  link.Latency
	// damaged, if set, is called with a version of an object whose chunks are wrong.
	damaged func(name, version string)
}

func (s *store) open(ctx context.Context) (_ jetstream.ObjectStore, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.handle == nil {
		s.handle, err = s.link.JS.ObjectStore(ctx, s.bucket)
	}
	return s.handle, err
}

func (s *store) put(ctx context.Context, name string, data []byte) error {
	objects, err := s.open(ctx)
	if err != nil {
		return err
	}
	meta := jetstream.ObjectMeta{Name: name, Opts: &jetstream.ObjectMetaOptions{ChunkSize: uint32(payloadLimit(s.link, maxChunk))}}
	_, err = objects.Put(ctx, meta, bytes.NewReader(data))
	return err
}

func (s *store) info(ctx context.Context, name string) (*jetstream.ObjectInfo, error) {
	objects, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	return objects.GetInfo(ctx, name)
}

// holds reports whether an object is there with this content, in a version other than damaged.
func (s *store) holds(ctx context.Context, name string, data []byte, damaged string) (bool, error) {
	info, err := s.info(ctx, name)
	if errors.Is(err, jetstream.ErrObjectNotFound) {
		return false, nil
	}
	hash := sha256.New()
	hash.Write(data)
	return err == nil && info.NUID != damaged && info.Digest == jetstream.GetObjectDigestValue(hash), err
}

// get retries, and returns remote.ErrGone for an object that is not there whole.
// It gives up only when JetStream keeps refusing, as at an account's limit on consumers.
func (s *store) get(ctx context.Context, name string) (data []byte, err error) {
	gone := func(err error) bool {
		return errors.Is(err, jetstream.ErrObjectNotFound) || errors.Is(err, jetstream.ErrBucketNotFound) ||
			errors.Is(err, jetstream.ErrDigestMismatch) || errors.Is(err, jetstream.ErrNameRequired)
	}
	refusedSince := time.Now()
	final := func(err error) bool {
		if !link.Refused(err) {
			refusedSince = time.Now()
		}
		return gone(err) || time.Since(refusedSince) > link.StartTimeout
	}
	err = s.link.RetryAt(ctx, &s.reads, final, func(ctx context.Context) (err error) {
		data, err = s.tryGet(ctx, name)
		return err
	})
	if gone(err) {
		return nil, remote.ErrGone
	}
	return data, err
}

// tryGet returns when ctx is cancelled, which a read that has begun does not.
func (s *store) tryGet(ctx context.Context, name string) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = s.read(ctx, name)
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *store) read(ctx context.Context, name string) ([]byte, error) {
	objects, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	object, err := objects.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = object.Close() }()
	info, _ := object.Info() // its error is that of a read
	data, err := io.ReadAll(object)
	if errors.Is(err, jetstream.ErrDigestMismatch) && s.damaged != nil {
		s.damaged(name, info.NUID)
	}
	return data, err
}

// discard deletes a blob if it can. Otherwise that expires.
func (s *store) discard(ctx context.Context, name string) {
	_ = link.Once(ctx, func(ctx context.Context) error {
		objects, err := s.open(ctx)
		if err != nil {
			return err
		}
		return objects.Delete(ctx, name)
	})
}

// pack makes data the body of a message or, if it is too large, a blob of that name.
func (s *store) pack(ctx context.Context, msg *nats.Msg, name string, data []byte) error {
	if len(data) <= payloadLimit(s.link, maxInline) {
		msg.Data = data
		return nil
	}
	msg.Header.Set(headerBlob, name)
	return s.put(ctx, name, data)
}

func (s *store) unpack(ctx context.Context, header nats.Header, body []byte) ([]byte, error) {
	if name := header.Get(headerBlob); name != "" {
		return s.get(ctx, name)
	}
	return body, nil
}
