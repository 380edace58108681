package graph

import "math"

const (
	// A move counts as better only if it gains this share of the values at stake.
	tie = 1e-11
	// Strategy iteration takes a few dozen rounds; this stops one that rounding has sent in circles.
	maxRounds = 5000
)

// component solves one strongly connected component by strategy iteration.
//
// Value iteration would not do. Where a side can stall, the equations have many
// solutions, and sweeps may settle on a wrong one.
type component struct {
	nodes []node
	moves []move
	edges []edge
	spend func(work int) error

	values, steps []float64
	size          float64 // the largest value, in magnitude
	tolerance     float64
	headed        []bool // the nodes whose first choice is known to lead out
	chain         chain
	attractor     attractor
}

// solve fills values and the nodes' choices, and returns the error that it adds.
func (c *component) solve() (float64, error) {
	c.values = resize(c.values, len(c.nodes))
	clear(c.values)
	if choices := int(c.nodes[len(c.nodes)-1].to - c.nodes[0].from); choices == len(c.nodes) {
		if err := c.evaluate(); err != nil {
			return 0, err
		}
		return c.errorBound()
	}
	c.headForExits()
	for range maxRounds {
		if err := c.evaluate(); err != nil {
			return 0, err
		}
		// The maximiser changes only once the minimiser has a best response, so its strategy never gets worse.
		if c.improve(-1) || c.stall(-1, true) || c.improve(+1) || c.stall(+1, false) {
			continue
		}
		c.hurry(+1)
		c.hurry(-1)
		return c.errorBound()
	}
	return 0, ErrUnsettled
}

// evaluate sets values to what the present choices earn.
func (c *component) evaluate() error {
	// This also pays for the improvement that follows.
	edges := len(c.edges) - int(c.moves[c.nodes[0].from].from)
	if err := c.spend(nodeWork*len(c.nodes) + edgeWork*edges); err != nil {
		return err
	}
	if err := c.chain.solve(c, c.values, false); err != nil {
		return err
	}
	residual := 0.0
	c.size = 0
	for i, n := range c.nodes {
		c.size = max(c.size, math.Abs(c.values[i]))
		residual = max(residual, math.Abs(c.actionValue(n.choice)-c.values[i]))
	}
	if math.IsNaN(residual) || math.IsInf(residual, 0) {
		return ErrEndless
	}
	c.tolerance = tie*c.size + 16*residual
	return nil
}

func (c *component) actionValue(m int32) float64 {
	move := &c.moves[m]
	sum := move.gain
	for _, e := range c.edges[move.from:move.to] {
		sum += e.p * c.values[e.to]
	}
	return sum
}

// improve switches side's nodes to strictly better moves, and reports whether it found any.
func (c *component) improve(side float64) (changed bool) {
	for i := range c.nodes {
		n := &c.nodes[i]
		if n.side != side || n.to-n.from == 1 {
			continue
		}
		best := side*c.values[i] + c.tolerance
		for m := n.from; m < n.to; m++ {
			if worth := side * c.actionValue(m); worth > best {
				best, n.choice, changed = worth, m, true
			}
		}
	}
	return changed
}

// errorBound is the most by which any move beats or misses its node's value,
// times the number of steps that play is expected to stay in the component.
func (c *component) errorBound() (float64, error) {
	residual, minLeave := 0.0, 1.0
	for i, n := range c.nodes {
		minLeave = min(minLeave, c.moves[n.choice].leave)
		for m := n.from; m < n.to; m++ {
			gain := n.side * (c.actionValue(m) - c.values[i])
			if m == n.choice {
				gain = math.Abs(gain)
			}
			residual = max(residual, gain)
		}
	}
	residual += rounding * c.size
	if minLeave > 0.01 {
		return residual / minLeave, nil
	}
	c.steps = resize(c.steps, len(c.nodes))
	clear(c.steps)
	err := c.chain.solve(c, c.steps, true)
	longest := 1.0
	for _, steps := range c.steps {
		longest = max(longest, steps)
	}
	return residual * longest, err
}
