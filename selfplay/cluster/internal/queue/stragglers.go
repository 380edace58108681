package queue

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gry/gry/selfplay/cluster/internal/link"
)

// Speculative execution: a job that is late is queued again for an idle thread,
// and the first result counts.
const (
	// A job is late after lateFactor times the median time of the last paceWindow, and minPatience at least.
	lateFactor  = 1.5
	paceWindow  = 64
	minPatience = 100 * time.Millisecond
	// maxCopies bounds those that one job has out at once.
	maxCopies = 3
)

// copies are those of one job.
type copies struct {
	sent, live int
	// copied is when the last live one was queued.
	copied time.Time
}

// pace knows how long a run's jobs take, from the queue to the result, and how many are out.
type pace struct {
	mutex sync.Mutex
	times []time.Duration
	// patience is 0 until a job has been done.
	patience time.Duration
	// out counts jobs and copies.
	out int
}

func (p *pace) observe(took time.Duration) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.times = append(p.times[max(0, len(p.times)+1-paceWindow):], took)
	median := slices.Sorted(slices.Values(p.times))[(len(p.times)-1)/2]
	p.patience = max(time.Duration(lateFactor*float64(median)), minPatience)
}

func (p *pace) add(jobs int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.out += jobs
}

// untilLate gives a job's latest copy as long as the job itself. Call it under the mutex.
func (p *pace) untilLate(job *pending) time.Duration {
	return p.patience - min(time.Since(job.began), time.Since(job.copied))
}

// nextCheck returns when to ask claim again.
func (p *pace) nextCheck(job *pending) time.Duration {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return max(p.untilLate(job), p.patience/16, minPatience/2)
}

// claim counts a copy of the job as out, if it is late and one of the threads is idle.
func (p *pace) claim(job *pending, threads int) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.patience == 0 || p.untilLate(job) > 0 || job.live >= maxCopies || p.out >= threads {
		return false
	}
	p.out++
	job.sent, job.live, job.copied = job.sent+1, job.live+1, time.Now()
	return true
}

func (r *Run) copyIfLate(ctx context.Context, p *pending) {
	if _, ackLimit := r.queueState(); r.workers() < 2 || !r.pace.claim(p, min(r.Threads(), ackLimit)) {
		return
	}
	msg := p.message(r.id.copySubject(p.number, p.sent))
	msg.Header.Set(headerCopy, "1")
	if r.blobs.inline(p.body) {
		msg.Data = p.body
	} else {
		msg.Header.Set(headerBlob, jobBlob(p.number))
	}
	err := r.link.Within(ctx, link.Timeout, func(ctx context.Context) error {
		_, err := r.link.JS.PublishMsg(ctx, msg)
		return err
	})
	if link.Full(err) {
		r.makeRoom(&r.queueRoom, storedSize(r.link, len(msg.Data)))
	}
	if err != nil {
		r.dropCopy(p)
	}
}

// dropCopy lets the next check queue another.
func (r *Run) dropCopy(p *pending) {
	if p.live > 0 {
		p.live, p.copied = p.live-1, time.Time{}
		r.pace.add(-1)
	}
}

// withdraw stops the work on a job that had copies. What it misses is only done in vain.
func (r *Run) withdraw(p *pending) {
	_ = r.link.PublishMsg(p.message(r.id.done()))
	subjects := []string{r.id.jobSubject(p.number)}
	for n := max(1, p.sent-maxCopies+1); n <= p.sent; n++ {
		subjects = append(subjects, r.id.copySubject(p.number, n))
	}
	queue, _ := r.queueState()
	for _, subject := range subjects { // which a silent worker would leave to be delivered again
		_ = link.Once(r.ctx, func(ctx context.Context) error { return queue.Purge(ctx, jetstream.WithPurgeSubject(subject)) })
	}
}
