package hub

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
)

const (
	// grace is how long an agent may go on after stop.
	grace = 100 * time.Millisecond
	// minGrace is the least that it may go on past its time, as threads are not run at once.
	minGrace = 25 * time.Millisecond
	// forever, in seconds, is as good as no limit, and still fits a Duration.
	forever = 1e9
)

// level holds the arguments of the level lines since the last search.
type level map[string]float64

func (l *level) read(m message) error {
	if *l == nil || m.has("infinite") {
		*l = level{}
	}
	for _, name := range []string{"move-time", "time", "inc", "moves", "depth", "nodes"} {
		if text, ok := m.args[name]; ok {
			number, err := strconv.ParseFloat(text, 64)
			if err != nil || math.IsNaN(number) {
				return fmt.Errorf("the level's %s, %s, is not a number", name, input.Quote(text))
			}
			(*l)[name] = max(min(number, forever), -forever)
		}
	}
	return m.fault
}

// budget returns how long the agent may think.
func (l level) budget() time.Duration {
	duration := func(seconds float64) time.Duration {
		return max(time.Duration(seconds*float64(time.Second)), time.Nanosecond)
	}
	limits := env.Limits{Time: duration(forever)}
	if moveTime, ok := l["move-time"]; ok {
		limits.Time = duration(0.9 * moveTime)
	}
	if left, ok := l["time"]; ok {
		// Hub adds the increment before the move.
		limits.Clock, limits.Increment, limits.MovesToGo = duration(left+l["inc"]), duration(l["inc"]), int(l["moves"])
	}
	return limits.MoveTime()
}

// slack is a twentieth of the budget or of the clock, within minGrace and grace.
func (l level) slack() time.Duration {
	clock := time.Duration((l["time"] + l["inc"]) * float64(time.Second))
	return min(max(l.budget()/20, clock/20, minGrace), grace)
}

// limits leaves out the time of a search that ponders, as its clock starts later.
func (l level) limits(ponder bool) (limits env.Limits) {
	if depth, ok := l["depth"]; ok {
		limits.Depth = max(int(depth), 1)
	}
	if nodes, ok := l["nodes"]; ok {
		limits.Nodes = max(int(nodes), 1)
	}
	if budget := l.budget(); !ponder && budget < forever*time.Second {
		limits.Time = budget
	}
	return limits
}

// search is the agent's work on one go. A nil search is none.
type search struct {
	answered chan answer
	cancel   context.CancelFunc
	stop     chan struct{} // closed to ask for the best move so far
	began    time.Time
	budget   time.Duration
	slack    time.Duration    // how long the agent may go on past budget
	overdue  <-chan time.Time // nil while it ponders
}

func (s *search) events() (answered <-chan answer, overdue <-chan time.Time) {
	if s == nil {
		return nil, nil
	}
	return s.answered, s.overdue
}

func (s *search) startClock() {
	if s != nil && s.overdue == nil {
		s.overdue = time.After(s.budget)
	}
}

// begin starts a search. Hub lets an engine answer as soon as it knows its
// move, even while it ponders or analyses.
func (c *session) begin(ctx context.Context, ponder bool) {
	ctx, cancel := context.WithCancel(ctx)
	s := &search{answered: make(chan answer, 1), cancel: cancel, stop: make(chan struct{}), began: time.Now(), budget: c.level.budget(), slack: c.level.slack()}
	limits := c.level.limits(ponder)
	limits.Stop = s.stop
	c.search, c.level = s, nil
	switch {
	case c.unplayable != nil:
		c.finishSearch(answer{err: c.unplayable})
	case c.position == nil:
		c.finishSearch(answer{err: errors.New("there is no position, as the last was refused")})
	default:
		if !ponder {
			s.startClock()
		}
		p, position, random := c.player, c.position, c.random()
		go func() { s.answered <- p.ask(ctx, p.agent, position, limits, random) }()
	}
}

func (c *session) random() *rand.Rand {
	return seed.Rand(seed.Derive(c.Seed, c.position.Hash()), uint64(c.position.QuietMoves()))
}

// letFinish is stop after a short wait, so that commands piped in all at once get whole searches.
func (c *session) letFinish(ctx context.Context) {
	if c.search == nil {
		return
	}
	select {
	case a := <-c.search.answered:
		c.finishSearch(a)
	case <-time.After(grace):
		c.stop(ctx, grace)
	}
}

// stop ends any search with a move: the agent's best so far, if that comes within wait.
func (c *session) stop(ctx context.Context, wait time.Duration) {
	if c.search == nil {
		return
	}
	close(c.search.stop)
	select {
	case a := <-c.search.answered:
		c.finishSearch(a)
	case <-time.After(wait):
		c.search.cancel()
		c.say("info", "message", fallbackNotice)
		c.finishSearch(c.player.ask(ctx, c.player.fallback, c.position, env.Limits{}, c.random()))
	}
}

// finishSearch always says done, so that no GUI waits for ever.
func (c *session) finishSearch(a answer) {
	c.search.cancel()
	if a.err != nil {
		c.sayError(a.err)
		c.say("done")
	} else {
		c.say("info", formatInfo(c.position, a.report, time.Since(c.search.began))...)
		c.say("done", "move", a.move)
	}
	c.search = nil
}
