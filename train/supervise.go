package train

import (
	"context"
	"errors"
	"time"

	"github.com/gry/gry/internal/threads"
)

const (
	// grace is how long an iteration may go on after an interruption, so that the run can be saved as it stands.
	grace = time.Second
	// progressEvery is how often Job.Progress is called in a long iteration.
	progressEvery = time.Second
	pollEvery     = 50 * time.Millisecond
)

var (
	// errAbandoned says that the run stopped in mid-iteration, from where it would not resume exactly.
	errAbandoned = errors.New("the iteration was abandoned")
	errOutOfTime = errors.New("the run's time is up")
)

// supervise runs work, and meanwhile keeps the clock and reports progress. It
// cuts work short, which is no error, once a timed run is past its overtime.
func (r *run) supervise(ctx context.Context, overtime time.Duration, work func(context.Context) error) error {
	working, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	finished := make(chan error, 1)
	go func() { finished <- threads.Catch(func() error { return work(working) }) }()

	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	for reported := time.Now(); ; {
		select {
		case err := <-finished:
			r.readClock()
			if err == nil || !errors.Is(err, working.Err()) {
				return err
			}
			if cause := context.Cause(working); !errors.Is(cause, errOutOfTime) {
				return cause
			}
			return nil
		case <-poll.C:
		}
		r.readClock()
		if r.timed() && r.timeLeft() < -overtime {
			stop(errOutOfTime)
		}
		if r.Progress != nil && time.Since(reported) >= progressEvery {
			now := r.Now
			now.Done, reported = r.done(), time.Now()
			r.Progress(now)
		}
	}
}

// readClock updates the run's seconds, which leave out any time that a cluster had no worker.
func (r *run) readClock() {
	elapsed := time.Since(r.started)
	if r.actors != nil {
		elapsed -= r.actors.Idle()
	}
	r.Now.Seconds = max(r.Now.Seconds, elapsed.Seconds())
}

func (r *run) timed() bool { return r.Config.Steps == 0 }

func (r *run) elapsed() time.Duration { return time.Duration(r.Now.Seconds * float64(time.Second)) }

func (r *run) timeLeft() time.Duration { return r.Config.For.Duration - r.elapsed() }

// done returns how far the run is, from 0 to 1.
func (r *run) done() float64 {
	if !r.timed() {
		return min(1, float64(r.Now.Steps)/float64(r.Config.Steps))
	}
	return min(1, max(r.OwnDone, r.Now.Seconds/r.Config.For.Seconds()))
}
