package draughts

import (
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
	"github.com/gry/gry/internal/input"
)

// outcome identifies a whole move: two paths are one move when they start on
// the same square and leave the same position.
type outcome struct {
	after position // still seen from the side that moved
	from  board.Square
}

// lister lists the whole moves of a position, each by the first path found.
type lister struct {
	captureSearch
	outcomes []outcome
	// paths holds the actions of each outcome, if keepPaths is set.
	paths     [][]env.Action
	keepPaths bool

	path      []env.Action
	steps     []env.Action
	offenders board.Set
	// Like captureSearch.memo, these tables serve only the few searches that grow large.
	visited map[capture]struct{}
	known   map[outcome]struct{}
}

func (l *lister) list(e *engine, p *position) error {
	l.reset(e, p)
	l.outcomes, l.paths, l.visited, l.known = l.outcomes[:0], nil, nil, nil
	l.offenders = l.pushFirstJumps(e.jumpers(p))
	quiet := e.Capture != rules.Forced || l.offenders.Empty()
	if e.Capture != rules.Huffing {
		l.offenders = board.Set{}
	}
	l.follow(0)
	if l.exhausted() {
		return errWorkLimit
	}
	if quiet {
		l.steps = e.appendSteps(l.steps[:0], p)
		for _, a := range l.steps {
			l.addStep(a)
		}
	}
	return nil
}

// follow walks on from each edge from mark on, and pops them.
func (l *lister) follow(mark int) {
	for i := mark; i < len(l.edges) && !l.exhausted(); i++ {
		c, a := l.edges[i].capture, l.edges[i].action
		if a == l.Stop {
			l.addCapture(&c, len(l.edges)-mark > 1)
		} else if l.firstVisit(&c) {
			top := len(l.edges)
			l.path = append(l.path, a)
			l.pushChoices(&c)
			l.follow(top)
			l.path = l.path[:len(l.path)-1]
		}
	}
	l.edges = l.edges[:mark]
}

func (l *lister) firstVisit(c *capture) bool {
	if l.work >= workBeforeMemo {
		if l.visited == nil {
			l.visited = map[capture]struct{}{}
		}
		before := len(l.visited)
		l.visited[*c] = struct{}{}
		if len(l.visited) == before {
			return false
		}
	}
	l.work++
	return true
}

// addCapture adds a finished capture. Its stop is an action only if it was chosen.
func (l *lister) addCapture(c *capture, chosen bool) {
	o := outcome{*l.position, c.from}
	l.finishCapture(&o.after, c, l.offenders)
	if chosen {
		l.add(&o, l.Stop)
	} else {
		l.add(&o)
	}
}

func (l *lister) addStep(a env.Action) {
	span := l.Spans[a]
	o := outcome{*l.position, span.From}
	offenders := l.step(&o.after, span, l.offenders)
	if !l.needsHuffChoice(offenders) {
		o.after.remove(offenders)
		l.add(&o, a)
		return
	}
	for sq := range offenders.All {
		huffed := o
		huffed.after.remove(board.Only(sq))
		l.add(&huffed, a, env.Action(l.HuffAction[l.choosersView(sq)]))
	}
}

// add keeps an outcome that is new, reached by the present path and then by last.
func (l *lister) add(o *outcome, last ...env.Action) {
	if !l.isNew(o) {
		return
	}
	l.outcomes = append(l.outcomes, *o)
	if l.keepPaths {
		l.paths = append(l.paths, slices.Concat(l.path, last))
	}
}

func (l *lister) isNew(o *outcome) bool {
	const shortList = 64
	if len(l.outcomes) < shortList {
		for i := range l.outcomes {
			if other := &l.outcomes[i]; other.from == o.from && other.after == o.after {
				return false
			}
		}
		return true
	}
	if l.known == nil {
		l.known = map[outcome]struct{}{}
		for _, other := range l.outcomes {
			l.known[other] = struct{}{}
		}
	}
	before := len(l.known)
	l.known[*o] = struct{}{}
	return len(l.known) > before
}

func (s *State) betweenMoves() error {
	switch {
	case s.phase == samplingRules:
		return input.Errorf("rules=random has no moves until its rules are drawn; name one rule set")
	case s.result == pastWorkLimit:
		return errWorkLimit
	case s.MidMove():
		return input.Errorf("a move is under way")
	}
	return nil
}
