package link

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gry/gry/internal/input"
)

const (
	// Timeout is the time for one request, and for the first try of a transfer.
	Timeout = 5 * time.Second
	// RetryDelay is the wait between two tries.
	RetryDelay = 250 * time.Millisecond
	// StartTimeout is how long JetStream may take to answer at first, as when a cluster elects its leaders.
	StartTimeout = 30 * time.Second
)

// Codes of JetStream errors for which its client has no name.
const (
	codeNoPeers     = 10005
	codeUnavailable = 10008
	codeNoResources = 10023
	codeStoreFailed = 10077
)

func hasCode(err error, code jetstream.ErrorCode) bool {
	var api *jetstream.APIError
	return errors.As(err, &api) && api.ErrorCode == code
}

// Full reports whether a stream has refused a message for one of its limits.
func Full(err error) bool { return hasCode(err, codeStoreFailed) }

// Refused reports whether JetStream has given an answer that waiting will not change.
func Refused(err error) bool {
	var older *nats.APIError // which the object store's reads return
	return errors.As(err, new(*jetstream.APIError)) && !hasCode(err, codeUnavailable) || errors.As(err, &older) && older.ErrorCode != codeUnavailable
}

// Sleep is time.Sleep until ctx ends.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Once gives a request its Timeout.
func Once(ctx context.Context, request func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	return request(ctx)
}

// Latency remembers how long a kind of transfer takes.
type Latency struct{ last atomic.Int64 }

// Retry tries until it works, or final, which may be nil, accepts its error.
func (l *Link) Retry(ctx context.Context, final func(error) bool, try func(context.Context) error) error {
	return l.RetryAt(ctx, new(Latency), final, try)
}

// RetryAt is Retry for a transfer, which may have to cross a slow line. It first
// gets twice as long as the last one took, and after each time-out twice as long again.
func (l *Link) RetryAt(ctx context.Context, latency *Latency, final func(error) bool, try func(context.Context) error) error {
	const longest = 30 * time.Minute
	for limit, tries := max(Timeout, 2*time.Duration(latency.last.Load())), 1; ; tries++ {
		began := time.Now()
		err := l.Within(ctx, limit, try)
		if took := time.Since(began); err == nil {
			latency.last.Store(int64(took))
		} else if took >= limit {
			limit = min(2*limit, longest)
		}
		switch {
		case err == nil, final != nil && final(err):
			return err
		case l.IsClosed():
			return l.Err()
		case tries > 2:
			l.Warn(err)
		}
		if err := Sleep(ctx, RetryDelay); err != nil {
			return err
		}
	}
}

// CheckJetStream waits for JetStream to answer: for ever if keepTrying, or else for StartTimeout.
func (l *Link) CheckJetStream(ctx context.Context, keepTrying bool) error {
	began := time.Now()
	err := l.Retry(ctx, func(err error) bool { return Refused(err) || !keepTrying && time.Since(began) > StartTimeout }, func(ctx context.Context) error {
		_, err := l.JS.AccountInfo(ctx)
		return err
	})
	switch {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case Refused(err):
		return input.Errorf("the NATS server at %s offers no JetStream; start it with -js, or enable that for the account (%w)", l.URL, err)
	}
	return fmt.Errorf("JetStream at %s does not answer: %w", l.URL, err)
}

// Replicated creates a stream on three servers of a cluster, or else on one.
func (l *Link) Replicated(ctx context.Context, create func(replicas int) error) error {
	l.mutex.Lock()
	single := l.unreplicated || l.ConnectedClusterName() == ""
	l.mutex.Unlock()
	if single {
		return create(1)
	}
	const tries = 8 // servers that have just met do not know each other's room yet
	for range tries {
		if err := create(3); !hasCode(err, codeNoPeers) && !hasCode(err, codeNoResources) {
			return err
		}
		if err := Sleep(ctx, RetryDelay); err != nil {
			return err
		}
	}
	l.mutex.Lock()
	l.unreplicated = true
	l.mutex.Unlock()
	l.notify("The NATS cluster lacks three servers with room, so the run waits if it loses the one that it uses.")
	return create(1)
}
