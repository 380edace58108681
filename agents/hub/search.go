package hub

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
)

const (
	// grace is how long an agent may go on after stop.
	grace = 100 * time.Millisecond
	// movesAhead is how many moves a clock must last if the GUI does not say.
	movesAhead = 30
	// forever, in seconds, is as good as no limit, and still fits a Duration.
	forever = 1e9
)

// level holds the arguments of the level lines since the last search. Only
// those about time are kept, as an agent's name sets its depth.
type level map[string]float64

func (l *level) read(m message) error {
	if *l == nil || m.has("infinite") {
		*l = level{}
	}
	for _, name := range []string{"move-time", "time", "inc", "moves"} {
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

// budget returns how long the agent may think. It is generous with a clock,
// because an agent that is cut short has no best move so far.
func (l level) budget() time.Duration {
	seconds := forever
	if moveTime, ok := l["move-time"]; ok {
		seconds = 0.9 * moveTime
	}
	if left, ok := l["time"]; ok {
		moves := l["moves"]
		if moves < 1 {
			moves = movesAhead
		}
		// Hub adds the increment before the move.
		seconds = min(seconds, 2*max(left, 0)/moves+l["inc"], (left+l["inc"])/2)
	}
	return time.Duration(max(seconds, 0) * float64(time.Second))
}

// search is the agent's work on one go. A nil search is none.
type search struct {
	answered chan answer
	cancel   context.CancelFunc
	began    time.Time
	budget   time.Duration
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
	s := &search{answered: make(chan answer, 1), cancel: cancel, began: time.Now(), budget: c.level.budget()}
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
		go func() { s.answered <- p.ask(ctx, p.agent, position, random) }()
	}
}

func (c *session) random() *rand.Rand {
	return seed.Rand(seed.Derive(c.Seed, c.position.Hash()), uint64(c.position.QuietMoves()))
}

// stop ends any search with a move: the agent's if it comes within wait.
func (c *session) stop(ctx context.Context, wait time.Duration) {
	if c.search == nil {
		return
	}
	select {
	case a := <-c.search.answered:
		c.finishSearch(a)
	case <-time.After(wait):
		c.search.cancel()
		c.say("info", "message", "the agent had not finished, so scripted chose this move")
		c.finishSearch(c.player.ask(ctx, c.player.fallback, c.position, c.random()))
	}
}

// finishSearch always says done, so that no GUI waits for ever.
func (c *session) finishSearch(a answer) {
	c.search.cancel()
	if a.err != nil {
		c.sayError(a.err)
		c.say("done")
	} else {
		c.say("info", "time", fmt.Sprintf("%.3f", time.Since(c.search.began).Seconds()), "pv", a.move)
		c.say("done", "move", a.move)
	}
	c.search = nil
}
