package queue

import (
	"cmp"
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

const (
	// checkJobEvery is how often the coordinator makes sure that an unanswered job is still queued.
	checkJobEvery = 3 * time.Second
	// dropTime lets the server take a dropped job off the queue.
	dropTime = 50 * time.Millisecond
)

// pending is a job that has no result yet.
type pending struct {
	number uint64
	body   []byte
	// results also takes the reports of drops.
	results chan *nats.Msg
	began   time.Time
	offered bool
	// blobBytes is what its body takes in the blobs' store.
	blobBytes int64
	copies
}

// Do is part of remote.Run. It takes the job's first result; receive drops the later ones.
func (r *Run) Do(ctx context.Context, job []byte) ([]byte, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.failed, cancel)()
	p := r.expect(job)
	defer r.forget(p)
	for {
		var result []byte
		err := r.link.Retry(ctx, nil, func(ctx context.Context) error { return r.offer(ctx, p) })
		if err == nil {
			result, err = r.await(ctx, p)
		}
		if err == nil {
			r.pace.observe(time.Since(p.began))
			return result, nil
		}
		if !errors.Is(err, remote.ErrGone) {
			return nil, cmp.Or(context.Cause(r.failed), err)
		}
	}
}

// await returns remote.ErrGone if the job may have to be queued again.
func (r *Run) await(ctx context.Context, p *pending) ([]byte, error) {
	check := time.After(checkJobEvery)
	for {
		select {
		case msg := <-p.results:
			switch {
			case msg.Header.Get(headerDropped) == "":
				return r.accept(ctx, msg)
			case msg.Header.Get(headerCopy) != "":
				r.dropCopy(p)
			default:
				time.Sleep(dropTime)
				return nil, remote.ErrGone
			}
		case <-time.After(r.pace.nextCheck(p)):
			r.copyIfLate(ctx, p)
		case <-check:
			return nil, remote.ErrGone
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (r *Run) expect(job []byte) *pending {
	r.pace.add(1)
	r.jobsMutex.Lock()
	defer r.jobsMutex.Unlock()
	r.lastJob++
	// There is room for a result behind a report from the job and from each copy.
	r.waiting[r.lastJob] = make(chan *nats.Msg, maxCopies+2)
	return &pending{number: r.lastJob, body: job, results: r.waiting[r.lastJob], began: time.Now()}
}

func (r *Run) forget(p *pending) {
	r.jobsMutex.Lock()
	delete(r.waiting, p.number)
	r.jobsMutex.Unlock()
	r.pace.add(-1 - p.live)
	for len(p.results) > 0 {
		r.discardBlob(<-p.results)
	}
	if p.sent > 0 {
		go r.withdraw(p)
	}
	go r.discardBody(r.ctx, p)
}

// discardBody frees the job's blob, if it has one.
func (r *Run) discardBody(ctx context.Context, p *pending) {
	if p.blobBytes > 0 {
		r.jobBlobBytes.Add(-p.blobBytes)
		p.blobBytes = 0
		r.blobs.discard(ctx, jobBlob(p.number))
	}
}

func jobBlob(number uint64) string { return fmt.Sprint("job-", number) }

func (r *Run) queueState() (queue jetstream.Stream, ackLimit int) {
	r.jobsMutex.Lock()
	defer r.jobsMutex.Unlock()
	return r.queue, r.ackLimit
}

// offer queues a job, unless it is there or answered.
func (r *Run) offer(ctx context.Context, p *pending) error {
	if p.offered {
		queue, _ := r.queueState()
		_, err := queue.GetLastMsgForSubject(ctx, r.id.jobSubject(p.number))
		if !errors.Is(err, jetstream.ErrMsgNotFound) {
			return err
		} else if len(p.results) > 0 {
			return nil
		}
		r.suspect.Store(true)
	}
	p.offered = true
	r.discardBody(ctx, p) // or it would need room twice
	msg, full, size := p.message(r.id.jobSubject(p.number)), &r.blobsRoom, storedSize(r.link, len(p.body))
	err := r.blobs.pack(ctx, msg, jobBlob(p.number), p.body)
	if err == nil {
		if !r.blobs.inline(p.body) {
			p.blobBytes = size
			r.jobBlobBytes.Add(size)
		}
		full, size = &r.queueRoom, storedSize(r.link, len(msg.Data))
		_, err = r.link.JS.PublishMsg(ctx, msg)
	}
	if link.Full(err) {
		p.offered = false // and nothing has gone missing
		r.makeRoom(full, size)
	}
	return err
}

func (p *pending) message(subject string) *nats.Msg {
	return &nats.Msg{Subject: subject, Header: nats.Header{headerJob: {strconv.FormatUint(p.number, 10)}}}
}

// receive takes a result, a report, or RemoveStale's question whether the run is alive.
func (r *Run) receive(msg *nats.Msg) {
	if version := msg.Header.Get(headerDamaged); version != "" {
		r.damaged.Store(&damage{string(msg.Data), version})
		r.suspect.Store(true)
		return
	}
	if size, err := strconv.Atoi(msg.Header.Get(headerRoom)); err == nil {
		// Jobs keep their blobs until they have results, so a result cannot wait for that room.
		go r.makeRoom(&r.blobsRoom, storedSize(r.link, size)+r.jobBlobBytes.Load())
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
