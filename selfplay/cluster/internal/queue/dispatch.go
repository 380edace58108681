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
	"github.com/gry/gry/selfplay/cluster/internal/link"
)

// auditEvery is how often the coordinator makes sure that an unanswered job is still queued.
const auditEvery = 3 * time.Second

// Do is part of remote.Run. It takes the job's first result; receive drops the later ones.
func (r *Run) Do(ctx context.Context, job []byte) ([]byte, error) {
	number, results := r.expect()
	defer r.forget(number, len(job) > room(r.link, mostInline))
	var audit <-chan time.Time
	for tried := false; ; {
		if audit == nil {
			err := r.link.Retry(ctx, nil, func(ctx context.Context) error {
				defer func() { tried = true }()
				if len(results) > 0 {
					return nil
				}
				return r.offer(ctx, number, job, tried)
			})
			if err != nil {
				return nil, err
			}
			audit = time.After(auditEvery)
		}
		select {
		case <-audit:
			audit = nil
		case msg := <-results:
			if result, err := r.accept(ctx, msg); !errors.Is(err, remote.ErrGone) {
				return result, err
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (r *Run) expect() (number uint64, results chan *nats.Msg) {
	r.jobsMutex.Lock()
	defer r.jobsMutex.Unlock()
	r.lastJob++
	r.waiting[r.lastJob] = make(chan *nats.Msg, 1)
	return r.lastJob, r.waiting[r.lastJob]
}

func (r *Run) forget(number uint64, parcelled bool) {
	r.jobsMutex.Lock()
	delete(r.waiting, number)
	r.jobsMutex.Unlock()
	if parcelled {
		go r.parcels.discard(r.ctx, jobParcel(number))
	}
}

func jobParcel(number uint64) string { return fmt.Sprint("job-", number) }

// offer queues a job, unless it is queued.
func (r *Run) offer(ctx context.Context, number uint64, job []byte, again bool) error {
	msg := nats.NewMsg(r.id.jobSubject(number))
	if again {
		r.jobsMutex.Lock()
		queue := r.queue
		r.jobsMutex.Unlock()
		if _, err := queue.GetLastMsgForSubject(ctx, msg.Subject); !errors.Is(err, jetstream.ErrMsgNotFound) {
			return err
		}
		r.suspect.Store(true)
	}
	msg.Header.Set(headerJob, strconv.FormatUint(number, 10))
	if err := r.parcels.pack(ctx, msg, jobParcel(number), job); err != nil {
		return err
	}
	return link.Once(ctx, func(ctx context.Context) error {
		_, err := r.link.JS.PublishMsg(ctx, msg)
		return err
	})
}

// receive answers a result, or a sweep's question whether the run is alive.
func (r *Run) receive(msg *nats.Msg) {
	number, _ := strconv.ParseUint(msg.Header.Get(headerJob), 10, 64)
	r.jobsMutex.Lock()
	results := r.waiting[number]
	r.jobsMutex.Unlock()
	select {
	case results <- msg:
	default:
		r.discardParcel(msg)
	}
	_ = msg.Respond(nil) // without an answer the worker sends it again
}

func (r *Run) discardParcel(msg *nats.Msg) {
	if name := msg.Header.Get(headerParcel); name != "" {
		go r.parcels.discard(r.ctx, name)
	}
}

func (r *Run) accept(ctx context.Context, msg *nats.Msg) ([]byte, error) {
	body, err := r.parcels.unpack(ctx, msg.Header, msg.Data)
	if err != nil {
		return nil, err
	}
	r.discardParcel(msg)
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
