package queue

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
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
	stream jetstream.Stream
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

// openStream returns the stream beneath the store.
func (s *store) openStream(ctx context.Context) (_ jetstream.Stream, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.stream == nil {
		s.stream, err = s.link.JS.Stream(ctx, objectStream(s.bucket))
	}
	return s.stream, err
}

func (s *store) chunkSubject(info *jetstream.ObjectInfo) string {
	return "$O." + s.bucket + ".C." + info.NUID
}

func (s *store) metaSubject(name string) string {
	return "$O." + s.bucket + ".M." + base64.URLEncoding.EncodeToString([]byte(name))
}

func digest(data []byte) string {
	hash := sha256.New()
	hash.Write(data)
	return jetstream.GetObjectDigestValue(hash)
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
	return err == nil && info.NUID != damaged && info.Digest == digest(data), err
}

// get retries, and returns remote.ErrGone for an object that is not there whole.
// It gives up only when JetStream keeps refusing.
func (s *store) get(ctx context.Context, name string) (data []byte, err error) {
	gone := func(err error) bool {
		return errors.Is(err, jetstream.ErrObjectNotFound) || errors.Is(err, jetstream.ErrBucketNotFound) ||
			errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrDigestMismatch) || errors.Is(err, jetstream.ErrNameRequired)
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
	if link.Limited(err) {
		return s.readChunks(ctx, name)
	} else if err != nil {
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

// readChunks takes a round trip for each chunk, but needs no consumer. An account
// may have none to spare, or no tier for one of a single replica.
func (s *store) readChunks(ctx context.Context, name string) ([]byte, error) {
	info, err := s.info(ctx, name)
	if err != nil {
		return nil, err
	}
	stream, err := s.openStream(ctx)
	if err != nil {
		return nil, err
	}
	var data []byte
	for next := uint64(1); uint64(len(data)) < info.Size; {
		chunk, err := stream.GetMsg(ctx, next, jetstream.WithGetMsgSubject(s.chunkSubject(info)))
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			break
		} else if err != nil {
			return nil, err
		}
		data, next = append(data, chunk.Data...), chunk.Sequence+1
	}
	if digest(data) == info.Digest {
		return data, nil
	}
	if s.damaged != nil {
		s.damaged(name, info.NUID)
	}
	return nil, jetstream.ErrDigestMismatch
}

// discard deletes a blob if it can. Otherwise that expires. The store's own
// Delete would leave a marker, for which a full store has no room.
func (s *store) discard(ctx context.Context, name string) {
	_ = link.Once(ctx, func(ctx context.Context) error {
		info, err := s.info(ctx, name)
		if err != nil {
			return err
		}
		stream, err := s.openStream(ctx)
		if err != nil {
			return err
		}
		if err := stream.Purge(ctx, jetstream.WithPurgeSubject(s.metaSubject(name))); err != nil {
			return err
		}
		return stream.Purge(ctx, jetstream.WithPurgeSubject(s.chunkSubject(info)))
	})
}

// inline reports whether a body fits in a message.
func (s *store) inline(data []byte) bool { return len(data) <= payloadLimit(s.link, maxInline) }

// pack makes data the body of a message or, if it is too large, a blob of that name.
func (s *store) pack(ctx context.Context, msg *nats.Msg, name string, data []byte) error {
	if s.inline(data) {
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
