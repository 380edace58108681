package link

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// Timeout is the time for one request, and for the first try of a transfer.
	Timeout = 5 * time.Second
	// RetryDelay is the wait between two tries.
	RetryDelay = 250 * time.Millisecond
	// StartTimeout is how long JetStream may take to answer at first, as when a cluster elects its leaders.
	StartTimeout = 30 * time.Second
)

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
