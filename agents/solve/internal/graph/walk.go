// Package graph values the nodes of a turn-based stochastic game in which one
// side maximises the sum of rewards and the other minimises it. Endless play is
// worth 0. Solo games and Markov chains are the cases with fewer choices.
//
// It works by strongly connected components and forgets a component's moves
// once it is solved, so a node costs 16 bytes.
package graph

import (
	"errors"
	"math"
	"slices"

	"github.com/gry/gry/agents/solve/internal/paged"
)

// Errors of [Walker.Solve].
var (
	ErrEndless        = errors.New("play can go on for ever and keep earning or losing")
	ErrLargeComponent = errors.New("too many of its states lead back to each other")
	ErrUnsettled      = errors.New("rounding errors keep the strategies from settling")
)

// The most that may wait for a component to close; about 1.5 GiB with its working space.
const (
	maxOpenNodes = 2 << 20
	maxOpenMoves = 8 << 20
	maxOpenEdges = 16 << 20
)

// The work of visiting a node or an edge, in terms summed.
const (
	nodeWork = 80
	edgeWork = 10
)

// rounding bounds the relative error of one weighted sum.
const rounding = 0x1p-50

// End is the successor that ends the game.
const End = -1

type edge struct {
	to int32
	p  float64
}

type move struct {
	label    int32
	from, to int32 // its edges
	pays     bool  // some branch has a reward
	// gain is the expected reward, and leave the chance of ending. While a
	// component is solved, both also cover the successors outside it.
	gain, leave float64
}

type node struct {
	id       int32
	from, to int32 // its moves
	choice   int32
	side     float64 // +1 maximises, -1 minimises
}

// Result is what is known of a solved node.
type Result struct {
	Value float64
	// Error bounds the distance from Value to what the chosen moves earn.
	Error float32
	// mark is 0 before the visit, then 1 + the place among the open nodes, then ^label.
	mark int32
}

// Label returns the label of a best move. Where the node favours its side,
// following such moves brings the game to its end.
func (r *Result) Label() int { return int(^r.mark) }

type frame struct {
	place, low int32
	next, end  int32 // the edges still to follow
}

// Walker solves one graph, which it learns of node by node.
type Walker struct {
	// Expand lists a node's moves by Move and Branch, and says who picks.
	Expand func(id int32) (minimise bool, err error)
	// Spend hears of all work, in terms summed, and stops it by returning an error.
	Spend func(work int) error

	results paged.Array[Result]
	frames  []frame
	nodes   []node
	moves   []move
	edges   []edge
	work    component
}

// Move starts a move of the node that is being expanded.
func (w *Walker) Move(label int) {
	at := int32(len(w.edges))
	w.moves = push(w.moves, move{label: int32(label), from: at, to: at})
}

// Branch adds to the last move a chance p of earning reward and reaching a node, or End.
func (w *Walker) Branch(to int32, p, reward float64) {
	m := &w.moves[len(w.moves)-1]
	m.gain += p * reward
	m.pays = m.pays || reward != 0
	if to == End {
		m.leave += p
		return
	}
	// A mixture of many actions has few successors; looking further back would cost more than it saves.
	const lookBack = 4
	for i := max(m.from, m.to-lookBack); i < m.to; i++ {
		if w.edges[i].to == to {
			w.edges[i].p += p
			return
		}
	}
	w.edges = push(w.edges, edge{to, p})
	m.to++
}

// Result returns the result of a solved node.
func (w *Walker) Result(id int32) *Result { return w.results.At(id) }

// Release frees all but the results.
func (w *Walker) Release() { *w = Walker{results: w.results} }

// Solve solves root and all that it leads to, in Tarjan's order.
func (w *Walker) Solve(root int32) error {
	if w.results.At(root).mark != 0 {
		return nil
	}
	err := w.open(root)
	for err == nil && len(w.frames) > 0 {
		f := &w.frames[len(w.frames)-1]
		if f.next < f.end {
			to := w.edges[f.next].to
			f.next++
			if mark := w.results.At(to).mark; mark == 0 {
				err = w.open(to)
			} else if mark > 0 {
				f.low = min(f.low, mark-1)
			}
			continue
		}
		w.frames = w.frames[:len(w.frames)-1]
		if f.low == f.place {
			err = w.close(f.place)
		} else {
			parent := &w.frames[len(w.frames)-1]
			parent.low = min(parent.low, f.low)
		}
	}
	return err
}

func (w *Walker) open(id int32) error {
	if len(w.nodes) > maxOpenNodes || len(w.moves) > maxOpenMoves || len(w.edges) > maxOpenEdges {
		return ErrLargeComponent
	}
	place, firstMove, firstEdge := int32(len(w.nodes)), int32(len(w.moves)), int32(len(w.edges))
	minimise, err := w.Expand(id)
	n := node{id: id, from: firstMove, to: int32(len(w.moves)), choice: firstMove, side: 1}
	if minimise {
		n.side = -1
	}
	w.nodes = append(w.nodes, n)
	w.frames = append(w.frames, frame{place, place, firstEdge, int32(len(w.edges))})
	w.results.At(id).mark = place + 1
	if err != nil {
		return err
	}
	return w.Spend(nodeWork + edgeWork*(len(w.edges)-int(firstEdge)))
}

// close solves the component that the open nodes from first on make up.
func (w *Walker) close(first int32) error {
	nodes := w.nodes[first:]
	firstMove := nodes[0].from
	firstEdge := w.moves[firstMove].from
	inherited, cyclic := w.foldExits(first)
	if cyclic {
		c := &w.work
		c.nodes, c.moves, c.edges, c.spend = nodes, w.moves, w.edges, w.Spend
		own, err := c.solve()
		if err != nil {
			return err
		}
		for i, n := range nodes {
			*w.results.At(n.id) = Result{c.values[i], roundUp(inherited + own), ^w.moves[n.choice].label}
		}
	} else {
		n := nodes[0]
		best := &w.moves[n.from]
		for i := n.from + 1; i < n.to; i++ {
			if n.side*w.moves[i].gain > n.side*best.gain {
				best = &w.moves[i]
			}
		}
		*w.results.At(n.id) = Result{best.gain, roundUp(inherited + rounding*math.Abs(best.gain)), ^best.label}
	}
	w.nodes, w.moves, w.edges = w.nodes[:first], w.moves[:firstMove], w.edges[:firstEdge]
	return nil
}

// foldExits moves solved successors into each move's gain, and renumbers the
// rest by their place in the component. It returns the largest error taken in.
func (w *Walker) foldExits(first int32) (inherited float64, cyclic bool) {
	for i := int(w.nodes[first].from); i < len(w.moves); i++ {
		m := &w.moves[i]
		kept, taken := m.from, 0.0
		for _, e := range w.edges[m.from:m.to] {
			if r := w.results.At(e.to); r.mark < 0 {
				m.gain += e.p * r.Value
				m.leave += e.p
				taken += e.p * (float64(r.Error) + rounding*math.Abs(r.Value))
			} else {
				w.edges[kept] = edge{r.mark - 1 - first, e.p}
				kept++
			}
		}
		m.to, cyclic = kept, cyclic || kept > m.from
		if taken > inherited*m.leave {
			inherited = taken / m.leave
		}
	}
	return inherited, cyclic
}

func roundUp(x float64) float32 { return float32(x * (1 + 0x1p-22)) }

// push is append that doubles, where append's smaller steps would copy a long list five times over.
func push[T any](s []T, x T) []T {
	if len(s) == cap(s) {
		s = slices.Grow(s, len(s)+1)
	}
	return append(s, x)
}

// resize returns a slice of n elements, whose contents are left over.
func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
