package queue

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/remote"
)

const (
	// checkJobEvery is how often the coordinator makes sure that an unanswered job is still queued.
	checkJobEvery = 3 * time.Second
	// dropTime lets the server take a dropped job off the queue.
	dropTime = 50 * time.Millisecond
)

// Do is part of remote.Run. It takes the job's first result; receive drops the later ones.
func (r *Run) Do(ctx context.Context, job []byte) ([]byte, error) {
	number, results := r.expect()
	defer r.forget(number, len(job) > payloadLimit(r.link, maxInline))
	asked := false
	offer := func(ctx context.Context) error {
		if asked {
			if queued, err := r.queued(ctx, number); queued || err != nil || len(results) > 0 {
				return err
			}
			r.suspect.Store(true)
		}
		asked = true
		return r.publish(ctx, number, job)
	}
	for {
		if err := r.link.Retry(ctx, nil, offer); err != nil {
			return nil, err
		}
		select {
		case msg := <-results:
			if msg.Header.Get(headerDropped) != "" {
				time.Sleep(dropTime)
			} else if result, err := r.accept(ctx, msg); !errors.Is(err, remote.ErrGone) {
				return result, err
			}
		case <-time.After(checkJobEvery):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (r *Run) expect() (number uint64, results chan *nats.Msg) {
	r.jobsMutex.Lock()
	defer r.jobsMutex.Unlock()
	r.lastJob++
	r.waiting[r.lastJob] = make(chan *nats.Msg, 2) // room for a result behind a report
	return r.lastJob, r.waiting[r.lastJob]
}

func (r *Run) forget(number uint64, inBlob bool) {
	r.jobsMutex.Lock()
	delete(r.waiting, number)
	r.jobsMutex.Unlock()
	if inBlob {
		go r.blobs.discard(r.ctx, jobBlob(number))
	}
}

func jobBlob(number uint64) string { return fmt.Sprint("job-", number) }

func (r *Run) queued(ctx context.Context, number uint64) (bool, error) {
	r.jobsMutex.Lock()
	queue := r.queue
	r.jobsMutex.Unlock()
	_, err := queue.GetLastMsgForSubject(ctx, r.id.jobSubject(number))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return false, nil
	}
	return err == nil, err
}

func (r *Run) publish(ctx context.Context, number uint64, job []byte) error {
	msg := nats.NewMsg(r.id.jobSubject(number))
	msg.Header.Set(headerJob, strconv.FormatUint(number, 10))
	if err := r.blobs.pack(ctx, msg, jobBlob(number), job); err != nil {
		return err
	}
	_, err := r.link.JS.PublishMsg(ctx, msg)
	return err
}

// receive takes a result, a report, or RemoveStale's question whether the run is alive.
func (r *Run) receive(msg *nats.Msg) {
	if version := msg.Header.Get(headerDamaged); version != "" {
		r.damaged.Store(&damage{string(msg.Data), version})
		r.suspect.Store(true)
		return
	}
	number, _ := strconv.ParseUint(msg.Header.Get(headerJob), 10, 64)
	r.jobsMutex.Lock()
	results := r.waiting[number]
	r.jobsMutex.Unlock()
	select {
	case results <- msg:
	default:
		r.discardBlob(msg)
	}
	_ = msg.Respond(nil) // without an answer the worker sends it again
}

func (r *Run) discardBlob(msg *nats.Msg) {
	if name := msg.Header.Get(headerBlob); name != "" {
		go r.blobs.discard(r.ctx, name)
	}
}

func (r *Run) accept(ctx context.Context, msg *nats.Msg) ([]byte, error) {
	body, err := r.blobs.unpack(ctx, msg.Header, msg.Data)
	if err != nil {
		return nil, err
	}
	r.discardBlob(msg)
	worker := msg.Header.Get(headerWorker)
	if failed := msg.Header.Get(headerFailed); failed != "" {
		errorf := fmt.Errorf
		if failed == failedByInput {
			errorf = input.Errorf
		}
		return nil, errorf("%s (on the worker %s)", body, worker)
	}
	steps, _ := strconv.Atoi(msg.Header.Get(headerSteps))
	r.credit(worker, steps)
	return body, nil
}
