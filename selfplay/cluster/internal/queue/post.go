package queue

import (
	"context"
	"errors"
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

// Post is a worker's side of one run.
type Post struct {
	id             ID
	worker         string
	link           *link.Link
	board          *Board
	files, parcels *store
	consumer       jetstream.Consumer
	deadline       time.Duration
	sends          link.Pace
}

// NewPost returns the named worker's post in a run.
func (b *Board) NewPost(id ID, worker string) *Post {
	p := &Post{
		id: id, worker: worker, link: b.link, board: b,
		files: &store{link: b.link, bucket: id.files()}, parcels: &store{link: b.link, bucket: id.parcels()},
	}
	p.files.damaged = func(name, version string) { // if this is lost, the next read sends another
		_ = p.link.PublishMsg(&nats.Msg{Subject: id.results(), Header: nats.Header{headerDamaged: {version}}, Data: []byte(name)})
	}
	return p
}

// Open returns the run's plan, or remote.ErrGone if the run is not there whole.
func (p *Post) Open(ctx context.Context) (game env.Identity, settings []byte, err error) {
	data, err := p.File(ctx, planFile)
	if err != nil {
		return game, nil, err
	}
	var plan storedPlan
	if err := remote.Decode(data, &plan); err != nil {
		return game, nil, err
	}
	err = p.link.Retry(ctx, link.Refused, func(ctx context.Context) (err error) {
		p.consumer, err = p.link.JS.Consumer(ctx, p.id.jobs(), consumerName)
		return err
	})
	if link.Refused(err) {
		return game, nil, remote.ErrGone
	} else if err == nil {
		p.deadline = p.consumer.CachedInfo().Config.AckWait
	}
	return plan.Game, plan.Settings, err
}

// File returns one of the run's, or remote.ErrGone.
func (p *Post) File(ctx context.Context, name string) ([]byte, error) { return p.files.get(ctx, name) }

// UntilEnded returns a context that also ends when the coordinator says that the
// run has. A server inside the coordinator is gone before the board can tell.
func (p *Post) UntilEnded(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	if news, err := p.link.Subscribe(p.id.ended(), func(*nats.Msg) { cancel() }); err == nil {
		context.AfterFunc(ctx, func() { _ = news.Unsubscribe() })
	}
	return ctx, cancel
}

// Attend keeps the worker on the board until ctx ends, with its threads or why it cannot help.
func (p *Post) Attend(ctx context.Context, threads int, refusal error) {
	key, entry := p.id.workerKeys()+p.worker, presence{Threads: threads}
	if refusal != nil {
		entry = presence{Refusal: p.shorten(refusal.Error())}
	}
	for wait := time.Duration(0); link.Sleep(ctx, wait) == nil; {
		wait = renew
		if p.board.put(ctx, key, entry) != nil {
			wait = Poll
		}
	}
	p.board.remove(context.WithoutCancel(ctx), key)
}

// shorten cuts a message to what any server takes.
func (p *Post) shorten(text string) string { return text[:min(len(text), room(p.link, 8<<10)/2)] }

// Next waits for a job. It returns nil when ctx ends.
func (p *Post) Next(ctx context.Context) *Job {
	for ctx.Err() == nil {
		var msg jetstream.Msg
		err := p.link.Within(ctx, pullWait, func(ctx context.Context) (err error) {
			msg, err = p.consumer.Next(jetstream.FetchContext(ctx))
			return err
		})
		if err == nil {
			return p.take(msg)
		}
		if !errors.Is(err, nats.ErrTimeout) {
			_ = link.Sleep(ctx, link.Pause)
		}
	}
	return nil
}
