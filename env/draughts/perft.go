package draughts

import (
	"context"
	"math"
	"math/bits"

	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/internal/input"
)

const maxPerftDepth = 1000

// Perft counts the sequences of depth whole moves, ignoring the draw rules.
// It returns an error if ctx ends, or if a position passes [WorkLimit].
func (s *State) Perft(ctx context.Context, depth int) (uint64, error) {
	if depth < 0 || depth > maxPerftDepth {
		return 0, input.Errorf("the depth must be from 0 to %d, not %d", maxPerftDepth, depth)
	}
	if err := s.betweenMoves(); err != nil {
		return 0, err
	}
	c := counter{engine: s.engine, ctx: ctx, err: ctx.Err(), levels: make([]level, depth+1)}
	c.cache = make([]subtree, 1<<min(3*depth/2, 19))
	c.levels[depth].position = s.position
	nodes := c.count(depth)
	if c.err == nil {
		return nodes, nil
	}
	return 0, c.err
}

type counter struct {
	*engine
	ctx    context.Context
	err    error
	levels []level // by depth left
	// cache keeps recent counts under their whole position, so a clash of hashes cannot err.
	cache []subtree
}

type subtree struct {
	position position
	depth    int
	nodes    uint64
}

type level struct {
	position position
	moves    lister
}

func (c *counter) count(depth int) uint64 {
	if depth < 3 {
		return c.expand(depth)
	}
	p := &c.levels[depth].position
	slot := &c.cache[mix(p.hash(), uint64(depth))%uint64(len(c.cache))]
	if slot.depth != depth || slot.position != *p {
		nodes := c.expand(depth)
		*slot = subtree{*p, depth, nodes}
	}
	return slot.nodes
}

func (c *counter) expand(depth int) (nodes uint64) {
	if depth == 0 {
		return 1
	}
	p, l, next := &c.levels[depth].position, &c.levels[depth].moves, &c.levels[depth-1].position
	if depth > 2 && c.err == nil {
		c.err = c.ctx.Err()
	}
	if c.err != nil || p.own.Empty() || p.enemy.Empty() {
		return 0
	}
	if c.jumpers(p).Empty() {
		l.steps = c.appendSteps(l.steps[:0], p)
		if depth == 1 {
			return uint64(len(l.steps))
		}
		for _, a := range l.steps {
			*next = *p
			c.step(next, c.Spans[a], board.Set{})
			c.flip(next)
			nodes = c.add(nodes, c.count(depth-1))
		}
		return nodes
	}
	c.err = l.list(c.engine, p)
	if l.work > workBeforeMemo && c.err == nil {
		c.err = c.ctx.Err()
	}
	if depth == 1 {
		return uint64(len(l.outcomes))
	}
	for i := range l.outcomes {
		*next = l.outcomes[i].after
		c.flip(next)
		nodes = c.add(nodes, c.count(depth-1))
	}
	return nodes
}

// add refuses a sum past 64 bits, which cached counts can reach in a small endgame.
func (c *counter) add(a, b uint64) uint64 {
	sum, movePiece := bits.Add64(a, b, 0)
	if movePiece != 0 && c.err == nil {
		c.err = input.Errorf("the count passes the limit of %d; choose a smaller depth", uint64(math.MaxUint64))
	}
	return sum
}
