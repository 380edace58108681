package queue

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/selfplay/cluster/internal/link"
)

// pullWait is how long a request for a job stays open. The client asks the server
// for a second less, and a job that is longer on its way waits out its deadline.
const pullWait = 10 * time.Second

// Session is a worker's side of one run.
type Session struct {
	id           ID
	worker       string
	link         *link.Link
	registry     *Registry
	files, blobs *store
	consumer     jetstream.Consumer
	deadline     time.Duration
	sends        link.Latency

	mutex sync.Mutex
	held  map[*Job]bool
}

// NewSession returns the named worker's session in a run.
func (r *Registry) NewSession(id ID, worker string) *Session {
	s := &Session{
		id: id, worker: worker, link: r.link, registry: r, held: map[*Job]bool{},
		files: &store{link: r.link, bucket: id.files()}, blobs: &store{link: r.link, bucket: id.blobs()},
	}
	s.files.damaged = func(name, version string) { // if this is lost, the next read sends another
		s.report(nats.Header{headerDamaged: {version}}, []byte(name))
	}
	return s
}

// report sends the coordinator a message that may be lost.
func (s *Session) report(header nats.Header, body []byte) {
	_ = s.link.PublishMsg(&nats.Msg{Subject: s.id.results(), Header: header, Data: body})
}

// Open returns the run's plan, or remote.ErrGone if the run is not there whole.
func (s *Session) Open(ctx context.Context) (game env.Identity, settings []byte, err error) {
	data, err := s.File(ctx, planFile)
	if err != nil {
		return game, nil, err
	}
	var plan storedPlan
	if err := remote.Decode(data, &plan); err != nil {
		return game, nil, err
	}
	err = s.link.Retry(ctx, link.Refused, func(ctx context.Context) (err error) {
		s.consumer, err = s.link.JS.Consumer(ctx, s.id.jobs(), consumerName)
		return err
	})
	if link.Refused(err) {
		return game, nil, remote.ErrGone
	} else if err == nil {
		s.deadline = s.consumer.CachedInfo().Config.AckWait
	}
	return plan.Game, plan.Settings, err
}

// File returns one of the run's, or remote.ErrGone.
func (s *Session) File(ctx context.Context, name string) ([]byte, error) {
	return s.files.get(ctx, name)
}

// UntilEnded returns a context that also ends when the coordinator says that the
// run has. A server inside the coordinator is gone before the registry can tell.
// Until then, the session also ends any job that another worker has done.
func (s *Session) UntilEnded(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	for subject, handle := range map[string]nats.MsgHandler{
		s.id.ended(): func(*nats.Msg) { cancel() },
		s.id.done(): func(msg *nats.Msg) {
			for _, job := range s.holding(msg.Header.Get(headerJob)) {
				job.cancel()
			}
		},
	} {
		if subscription, err := s.link.Subscribe(subject, handle); err == nil {
			context.AfterFunc(ctx, func() { _ = subscription.Unsubscribe() })
		}
	}
	return ctx, cancel
}

// holding returns the deliveries of one job that this worker has not finished.
func (s *Session) holding(number string) (jobs []*Job) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for job := range s.held {
		if job.number() == number {
			jobs = append(jobs, job)
		}
	}
	return jobs
}

// Heartbeat keeps the worker in the registry until ctx ends, with its threads or why it cannot help.
func (s *Session) Heartbeat(ctx context.Context, threads int, refusal error) {
	key, entry := s.id.workerKeys()+s.worker, workerInfo{Threads: threads}
	if refusal != nil {
		entry = workerInfo{Refusal: s.shorten(refusal.Error())}
	}
	for wait := time.Duration(0); link.Sleep(ctx, wait) == nil; {
		wait = renew
		if s.registry.put(ctx, key, entry) != nil {
			wait = Poll
		}
	}
	s.registry.remove(context.WithoutCancel(ctx), key)
}

// shorten cuts a message to what any server takes.
func (s *Session) shorten(text string) string {
	return text[:min(len(text), payloadLimit(s.link, 8<<10)/2)]
}

// Next waits for a job, and returns nil when ctx ends. The job's own context
// also ends when another worker has done it.
func (s *Session) Next(ctx context.Context) (*Job, context.Context) {
	for ctx.Err() == nil {
		var msg jetstream.Msg
		err := s.link.Within(ctx, pullWait, func(ctx context.Context) (err error) {
			msg, err = s.consumer.Next(jetstream.FetchContext(ctx))
			return err
		})
		if err == nil {
			job := &Job{session: s, msg: msg}
			if !job.isCopy() || len(s.holding(job.number())) == 0 {
				return job, job.take(ctx)
			}
			job.drop() // this worker is the one that is late
		} else if !errors.Is(err, nats.ErrTimeout) {
			_ = link.Sleep(ctx, link.RetryDelay)
		}
	}
	return nil, ctx
}
