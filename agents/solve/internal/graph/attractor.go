package graph

// attractor finds the nodes from which one side can force play out of a region
// with some chance, whichever of its allowed moves the other side picks.
type attractor struct {
	// need counts the moves of a node that must still be found to lead out; 0 is out.
	need []int32
	// staying marks, by offset in the component, the allowed moves not yet found to lead out.
	staying []bool
	way     []int32 // the move by which each node got out, or -1
	queue   []int32
	// The allowed moves that lead to node i are the list that starts at entries[heads[i]].
	heads   []int32
	entries []entry
}

type entry struct{ node, move, next int32 }

// region says which nodes are inside, which moves they may take, and who wants out.
type region struct {
	inside  func(i int) bool
	allowed func(i int, m int32) bool
	leaver  func(n *node) bool
}

func (e *attractor) find(c *component, r region) {
	count, base := len(c.nodes), c.nodes[0].from
	e.need, e.way, e.heads = resize(e.need, count), resize(e.way, count), resize(e.heads, count)
	e.staying = resize(e.staying, int(c.nodes[count-1].to-base))
	clear(e.staying)
	e.queue, e.entries = e.queue[:0], e.entries[:0]
	for i := range c.nodes {
		e.need[i], e.way[i], e.heads[i] = 0, -1, -1
	}
	for i := range c.nodes {
		if r.inside(i) {
			e.link(c, r, i)
		} else {
			e.queue = append(e.queue, int32(i))
		}
	}
	for i, n := range c.nodes {
		// The present choice goes first, so that it is kept if it will do.
		if c.moves[n.choice].leave > 0 {
			e.leadsOut(int32(i), n.choice, base)
		}
		for m := n.from; m < n.to; m++ {
			if c.moves[m].leave > 0 {
				e.leadsOut(int32(i), m, base)
			}
		}
	}
	for next := 0; next < len(e.queue); next++ {
		for at := e.heads[e.queue[next]]; at >= 0; at = e.entries[at].next {
			e.leadsOut(e.entries[at].node, e.entries[at].move, base)
		}
	}
}

func (e *attractor) link(c *component, r region, i int) {
	n := &c.nodes[i]
	for m := n.from; m < n.to; m++ {
		if !r.allowed(i, m) {
			continue
		}
		e.staying[m-c.nodes[0].from] = true
		e.need[i]++
		if move := &c.moves[m]; move.leave == 0 {
			for _, edge := range c.edges[move.from:move.to] {
				e.entries = push(e.entries, entry{int32(i), m, e.heads[edge.to]})
				e.heads[edge.to] = int32(len(e.entries) - 1)
			}
		}
	}
	if e.need[i] == 0 {
		e.queue = append(e.queue, int32(i))
	} else if r.leaver(n) {
		e.need[i] = 1
	}
}

func (e *attractor) leadsOut(i, m, base int32) {
	if !e.staying[m-base] || e.need[i] == 0 {
		return
	}
	e.staying[m-base] = false
	e.need[i]--
	if e.need[i] == 0 {
		e.way[i] = m
		e.queue = append(e.queue, i)
	}
}

// headForExits makes the first choices ones under which play leaves the component, if it can.
func (c *component) headForExits() {
	c.headed = resize(c.headed, len(c.nodes))
	clear(c.headed)
	// A few sweeps mostly do, and are far cheaper than turning every edge round.
	const sweeps = 3
	for range sweeps {
		for i := len(c.nodes) - 1; i >= 0; i-- {
			c.headed[i] = c.headed[i] || c.head(&c.nodes[i])
		}
	}
	c.attractor.find(c, region{
		inside:  func(i int) bool { return !c.headed[i] },
		allowed: func(int, int32) bool { return true },
		leaver:  func(*node) bool { return true },
	})
	for i, way := range c.attractor.way {
		if way >= 0 {
			c.nodes[i].choice = way
		}
	}
}

// head picks the move likeliest to leave or to reach a node that is headed out, if there is one.
func (c *component) head(n *node) bool {
	best := 0.0
	for m := n.from; m < n.to; m++ {
		move := &c.moves[m]
		chance := move.leave
		for _, e := range c.edges[move.from:move.to] {
			if c.headed[e.to] {
				chance += e.p
			}
		}
		if chance > best {
			best, n.choice = chance, m
		}
	}
	return best > 0
}

// losing is where side would rather play for ever, with the moves that give
// nothing away. If fixed, the other side keeps to its present choices.
func (c *component) losing(side float64, fixed bool) region {
	return region{
		inside: func(i int) bool { return side*c.values[i] < -c.tolerance },
		allowed: func(i int, m int32) bool {
			n := &c.nodes[i]
			if n.side == side && c.moves[m].pays {
				return false
			}
			if n.side != side && fixed {
				return m == n.choice
			}
			return n.side*(c.actionValue(m)-c.values[i]) >= -c.tolerance
		},
		leaver: func(n *node) bool { return n.side != side },
	}
}

// stall makes side play for ever wherever it is losing and the other side can
// stop that only at a cost. No single switch shows that gain.
func (c *component) stall(side float64, fixed bool) (changed bool) {
	c.attractor.find(c, c.losing(side, fixed))
	base := c.nodes[0].from
	for i := range c.nodes {
		n := &c.nodes[i]
		if n.side != side || c.attractor.need[i] == 0 {
			continue
		}
		for m := n.from; !c.attractor.staying[n.choice-base]; m++ {
			n.choice, changed = m, true
		}
	}
	return changed
}

// hurry makes side take, among its best moves, the shortest sure way out of where it is winning.
func (c *component) hurry(side float64) {
	c.attractor.find(c, c.losing(-side, false))
	for i, way := range c.attractor.way {
		if way >= 0 && c.nodes[i].side == side {
			c.nodes[i].choice = way
		}
	}
}
