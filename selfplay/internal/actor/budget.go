package actor

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/gry/gry/internal/threads"
)

// The limit of a Budget.
const (
	baseBudget    = 64 << 20
	budgetPerCore = 4 << 20
)

// Budget bounds the bytes of recorded episodes that the jobs of a run hold
// together, from the first step until the result is consumed.
//
// Above half of the limit no episode starts, and above the limit none goes on.
// The oldest episode of the oldest job is exempt from both, so a run always
// advances. That changes when episodes are played, and never how.
type Budget struct {
	limit, cores int
	// encoding has a place for each core. Encoding copies an episode, so only that many large ones are at a time.
	encoding chan struct{}

	mutex    sync.Mutex
	changed  sync.Cond
	used     int
	accounts []*account // oldest first
}

// NewBudget returns the budget for so many workers, or for all cores if workers is 0.
func NewBudget(workers int) *Budget {
	cores := min(threads.Count(workers), runtime.GOMAXPROCS(0))
	b := &Budget{limit: baseBudget + budgetPerCore*cores, cores: cores, encoding: make(chan struct{}, cores)}
	b.changed.L = &b.mutex
	return b
}

// account is one job's part of a Budget.
type account struct {
	budget *Budget
	bytes  int
}

type accountKey struct{}

// Open begins a job. A Runner that plays under the returned context charges
// what it records to the job, until release. Jobs must be released in the order
// in which they were opened, or else each without waiting for another.
func (b *Budget) Open(ctx context.Context) (_ context.Context, release func()) {
	a := &account{budget: b}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.accounts = append(b.accounts, a)
	return context.WithValue(ctx, accountKey{}, a), a.release
}

// accountOf returns that of the job in ctx, or else one with a budget to itself.
func accountOf(ctx context.Context) *account {
	if a, ok := ctx.Value(accountKey{}).(*account); ok {
		return a
	}
	ctx, _ = NewBudget(1).Open(ctx)
	return accountOf(ctx)
}

func (a *account) release() {
	b := a.budget
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.used -= a.bytes
	if b.accounts[0] == a {
		b.accounts = b.accounts[1:]
	} else {
		b.accounts = slices.DeleteFunc(b.accounts, func(other *account) bool { return other == a })
	}
	b.changed.Broadcast()
}

// permit says what a job may do.
type permit int

const (
	advanceOldest permit = iota // only its oldest episode
	advanceAll                  // all that it has started
	startMore
)

// set records what the job now holds.
func (a *account) set(bytes int) {
	b := a.budget
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if bytes < a.bytes {
		b.changed.Broadcast()
	}
	b.used, a.bytes = b.used+bytes-a.bytes, bytes
}

// wait returns once the job may do at least what it needs, or is the oldest.
func (a *account) wait(ctx context.Context, need permit) (permit, error) {
	b := a.budget
	b.mutex.Lock()
	defer b.mutex.Unlock()
	blocked := func() bool { return b.permit() < need && b.accounts[0] != a && ctx.Err() == nil }
	if blocked() {
		stop := context.AfterFunc(ctx, func() {
			b.mutex.Lock()
			defer b.mutex.Unlock()
			b.changed.Broadcast()
		})
		defer stop()
	}
	for blocked() {
		b.changed.Wait()
	}
	return b.permit(), ctx.Err()
}

func (b *Budget) permit() permit {
	switch {
	case b.used > b.limit:
		return advanceOldest
	case b.used > b.limit/2:
		return advanceAll
	}
	return startMore
}

// share is what a job should plan to hold, so that every core has one to play.
func (b *Budget) share() int { return b.limit / 2 / b.cores }
