package draughts

import (
	"context"
	"math"
	"math/bits"

	"github.com/gry/gry/env/draughts/internal/rules"
	"github.com/gry/gry/internal/input"
)

const maxPerftDepth = 1000

// Perft counts the sequences of depth whole moves, ignoring the draw rules.
// It returns an error if ctx ends, or if a position passes [WorkLimit].
func (s *State) Perft(ctx context.Context, depth int) (uint64, error) {
	return s.perft(ctx, depth, true)
}

// PerftUncached is Perft without its cache of counts. It visits every node
// before the last move, and so times the move generator.
func (s *State) PerftUncached(ctx context.Context, depth int) (uint64, error) {
	return s.perft(ctx, depth, false)
}

func (s *State) perft(ctx context.Context, depth int, cached bool) (uint64, error) {
	if depth < 0 || depth > maxPerftDepth {
		return 0, input.Errorf("the depth must be from 0 to %d, not %d", maxPerftDepth, depth)
	}
	if err := s.betweenMoves(); err != nil {
		return 0, err
	}
	c := counter{ctx: ctx}
	c.reset(s)
	c.lister.joinPicks, c.err = true, ctx.Err()
	c.bulk = c.engine.fastPath.captures && c.engine.Capture == rules.Forced
	if cached {
		c.cache = make([]subtree, 1<<min(3*depth/2, 19))
	}
	nodes := c.count(depth)
	if c.err == nil {
		return nodes, nil
	}
	return 0, c.err
}

type counter struct {
	Cursor
	ctx context.Context
	// cache keeps recent counts under their whole position, so a clash of hashes cannot err.
	cache []subtree
	// bulk says that countReplies knows the rules, and replies is its scratch space.
	bulk    bool
	replies plyBuffer
}

type subtree struct {
	pieces Pieces
	depth  int
	nodes  uint64
}

func (c *counter) count(depth int) uint64 {
	if c.cache == nil || depth < 3 {
		return c.expand(depth)
	}
	slot := &c.cache[mix(c.Key(), uint64(depth))%uint64(len(c.cache))]
	if slot.depth != depth || slot.pieces != *c.Pieces() {
		nodes := c.expand(depth)
		*slot = subtree{*c.Pieces(), depth, nodes}
	}
	return slot.nodes
}

func (c *counter) expand(depth int) (nodes uint64) {
	if depth == 0 {
		return 1
	}
	if (depth > 2 || c.lister.work > workBeforeMemo) && c.err == nil {
		c.err = c.ctx.Err()
	}
	if c.err != nil {
		return 0
	}
	moves := c.Moves()
	if depth == 1 {
		return uint64(len(moves))
	}
	if depth == 2 && c.bulk {
		for i := range moves {
			nodes += uint64(c.countReplies(&moves[i]))
		}
		return nodes
	}
	for i := range moves {
		nodes = c.add(nodes, c.countAfter(&moves[i], depth-1))
	}
	return nodes
}

func (c *counter) countAfter(m *Ply, depth int) uint64 {
	c.Push(m)
	nodes := c.count(depth)
	c.Pop()
	return nodes
}

// countReplies counts the moves that follow m, without the hash and the draw
// counters that Push would keep.
func (c *counter) countReplies(m *Ply) int {
	e, f := c.engine, &c.node.flipped
	var taken uint64
	if m.taken != 0 {
		taken = e.FlipWord(m.lo)
	}
	after := word{f.enemy, f.own, f.kings}.play(e.fastPath.last-m.From, e.fastPath.last-m.To, taken, m.flags)
	own, enemy, kings := after.enemy, after.own, after.kings
	jumpers := e.fastJumpers(own, enemy, kings)
	if jumpers == 0 {
		return e.countSteps(own, enemy, kings)
	}
	free := e.fastPath.played &^ (own | enemy)
	first, second, long := e.fastPath.firstJumps(jumpers, free, enemy, kings)
	if long == 0 {
		return bits.OnesCount64(first) + bits.OnesCount64(second)
	}
	if n := c.fast.searchCaptures(&c.replies, 0, jumpers, long, free, enemy, kings); n != 0 {
		return n
	}
	return int(c.countAfter(m, 1))
}

// add refuses a sum past 64 bits, which cached counts can reach in a small endgame.
func (c *counter) add(a, b uint64) uint64 {
	sum, carry := bits.Add64(a, b, 0)
	if carry != 0 && c.err == nil {
		c.err = input.Errorf("the count passes the limit of %d; choose a smaller depth", uint64(math.MaxUint64))
	}
	return sum
}
