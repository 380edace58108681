package queue

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/selfplay/cluster/internal/link"
)

const (
	// A job that fails is handed out this often before its error ends the run.
	maxTries = 3
	// maxDeliveries ends a run whose job takes down each worker that starts it.
	maxDeliveries = 10

	failedByInput = "input"
)

// Job is one that a worker holds. Its deadline is extended until Finish.
type Job struct {
	session    *Session
	msg        jetstream.Msg
	deliveries uint64
	// work ends when the job is no longer wanted. cancel ends it, and release the extension of the deadline.
	work            context.Context
	cancel, release context.CancelFunc
}

func (j *Job) number() string { return j.msg.Headers().Get(headerJob) }
func (j *Job) isCopy() bool   { return j.msg.Headers().Get(headerCopy) != "" }

// take returns the context for the work.
func (j *Job) take(ctx context.Context) context.Context {
	if meta, err := j.msg.Metadata(); err == nil {
		j.deliveries = meta.NumDelivered
	}
	j.work, j.cancel = context.WithCancel(ctx)
	held, release := context.WithCancel(context.Background())
	j.release = release
	s := j.session
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.held[j] = true
	go func() {
		for link.Sleep(held, max(s.deadline/4, time.Millisecond)) == nil {
			_ = j.msg.InProgress() // at worst, another worker also does the job
		}
	}()
	return j.work
}

func (j *Job) end() {
	j.cancel()
	j.release()
	j.session.mutex.Lock()
	defer j.session.mutex.Unlock()
	delete(j.session.held, j)
}

// Body returns what the coordinator sent.
func (j *Job) Body(ctx context.Context) ([]byte, error) {
	if j.deliveries > maxDeliveries {
		return nil, fmt.Errorf("a job was delivered %d times, and no worker finished it; it may crash them, or the deadline is too short", maxDeliveries)
	}
	return j.session.blobs.unpack(ctx, j.msg.Headers(), j.msg.Data())
}

// Finish sends the result or the failure, or gives the job back if its context has
// ended. It reports whether the coordinator got a result. An acknowledgement
// that is lost only has the job done again.
//
// ctx is the session's. A result that is on its way arrives even if another has
// won meanwhile, since the coordinator can delete only a blob that it hears of.
func (j *Job) Finish(ctx context.Context, result []byte, steps int, failure error) bool {
	defer j.end()
	msg := nats.NewMsg(j.session.id.results())
	msg.Header.Set(headerJob, j.number())
	msg.Header.Set(headerWorker, j.session.worker)
	msg.Header.Set(headerSteps, strconv.Itoa(steps))
	if failure == nil && len(result) > maxBlobBytes/2 {
		failure = fmt.Errorf("a job's result has %d bytes, which is over the limit of %d MiB", len(result), maxBlobBytes>>21)
	}
	switch {
	case j.work.Err() != nil, errors.Is(failure, remote.ErrGone) && j.deliveries >= maxTries:
		return j.drop()
	case failure == nil:
	case j.deliveries < maxTries:
		_ = j.msg.Nak()
		return false
	default:
		result = []byte(j.session.shorten(failure.Error()))
		msg.Header.Set(headerFailed, "other")
		if input.Caused(failure) {
			msg.Header.Set(headerFailed, failedByInput)
		}
	}
	if j.send(ctx, msg, result) != nil {
		return j.drop()
	}
	_ = j.msg.Ack()
	return failure == nil
}

// drop takes the job off the queue. If the coordinator still wants it, it queues
// it anew, so that the deliveries so far do not count against it.
func (j *Job) drop() (delivered bool) {
	_ = j.msg.Term()
	report := nats.Header{headerJob: {j.number()}, headerDropped: {"1"}}
	if j.isCopy() {
		report.Set(headerCopy, "1")
	}
	j.session.report(report, nil) // only spares the wait for the coordinator's check
	return false
}

// send tries until the coordinator answers, which a killed one never does: its run then leaves the registry.
func (j *Job) send(ctx context.Context, msg *nats.Msg, body []byte) error {
	s, blob := j.session, "result-"+rand.Text()
	packed := false
	return s.link.RetryAt(ctx, &s.sends, nil, func(ctx context.Context) error {
		if !packed {
			if err := s.blobs.pack(ctx, msg, blob, body); err != nil {
				if link.Full(err) {
					s.report(nats.Header{headerRoom: {strconv.Itoa(len(body))}}, nil)
				}
				return err
			}
			packed = true
		}
		if _, err := s.link.RequestMsgWithContext(ctx, msg); err != nil {
			return fmt.Errorf("the coordinator of the run %s does not answer: %w", s.id, err)
		}
		return nil
	})
}
