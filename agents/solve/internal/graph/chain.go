package graph

// maxDense is the largest block that is solved by elimination.
const maxDense = 128

// chain solves the linear equations of a component under its present choices.
// Those often cut it into smaller blocks, which are solved one by one.
type chain struct {
	// place holds each node's index in the block being solved, or -1.
	place   []int32
	block   block
	dense   []float64
	krylov  krylov
	order   []int32
	visited []int32
	frames  []chainFrame
}

type chainFrame struct{ node, low, next int32 }

// block is the system x = gain + Px. Self-loops are left out of the edges.
type block struct {
	starts         []int32
	edges          []edge
	gain, leave, x []float64
	pays           []bool
}

// solve overwrites x, a first guess, with the expected rewards or, if counting,
// the expected steps until play leaves the component or is sure never to.
func (ch *chain) solve(c *component, x []float64, counting bool) error {
	count := len(c.nodes)
	ch.place, ch.order = resize(ch.place, count), ch.order[:0]
	for i := range ch.place {
		ch.place[i] = -1
	}
	const tooFewToSplit = 8
	if count <= tooFewToSplit {
		for i := range count {
			ch.order = append(ch.order, int32(i))
		}
		return ch.solveBlock(c, ch.order, x, counting)
	}
	ch.visited = resize(ch.visited, count)
	clear(ch.visited)
	for root := range int32(count) {
		if ch.visited[root] == 0 {
			if err := ch.split(c, root, x, counting); err != nil {
				return err
			}
		}
	}
	return nil
}

// split solves the blocks that root leads to. It lists each block's nodes as
// they finish, so that a sweep in that order meets most successors first.
func (ch *chain) split(c *component, root int32, x []float64, counting bool) error {
	const solved = 1<<31 - 1
	clock := int32(0)
	visit := func(i int32) {
		clock++
		ch.visited[i] = clock
		ch.frames = append(ch.frames, chainFrame{i, clock, c.moves[c.nodes[i].choice].from})
	}
	ch.frames = ch.frames[:0]
	for visit(root); len(ch.frames) > 0; {
		f := &ch.frames[len(ch.frames)-1]
		if f.next < c.moves[c.nodes[f.node].choice].to {
			to := c.edges[f.next].to
			f.next++
			if ch.visited[to] == 0 {
				visit(to)
			} else {
				f.low = min(f.low, ch.visited[to])
			}
			continue
		}
		ch.frames, ch.order = ch.frames[:len(ch.frames)-1], append(ch.order, f.node)
		if f.low < ch.visited[f.node] {
			parent := &ch.frames[len(ch.frames)-1]
			parent.low = min(parent.low, f.low)
			continue
		}
		first := len(ch.order)
		for ; first > 0 && ch.visited[ch.order[first-1]] >= f.low; first-- {
			ch.visited[ch.order[first-1]] = solved
		}
		if err := ch.solveBlock(c, ch.order[first:], x, counting); err != nil {
			return err
		}
		ch.order = ch.order[:first]
	}
	return nil
}

func (ch *chain) solveBlock(c *component, members []int32, x []float64, counting bool) (err error) {
	b := ch.gather(c, members, x, counting)
	if len(members) <= maxDense {
		ch.dense = resize(ch.dense, len(members)*len(members))
		if err = c.spend(len(ch.dense) * (1 + len(members)/16)); err == nil {
			err = b.eliminate(ch.dense)
		}
	} else {
		err = ch.krylov.solve(b, c.spend)
	}
	for at, i := range members {
		x[i], ch.place[i] = b.x[at], -1
	}
	return err
}

func (ch *chain) gather(c *component, members []int32, x []float64, counting bool) *block {
	b, n := &ch.block, len(members)
	b.gain, b.leave, b.x, b.pays = resize(b.gain, n), resize(b.leave, n), resize(b.x, n), resize(b.pays, n)
	b.starts, b.edges = append(b.starts[:0], 0), b.edges[:0]
	for at, i := range members {
		ch.place[i] = int32(at)
	}
	for at, i := range members {
		m := &c.moves[c.nodes[i].choice]
		gain, leave := m.gain, m.leave
		if counting {
			gain = 1
		}
		for _, e := range c.edges[m.from:m.to] {
			if to := ch.place[e.to]; to < 0 {
				gain, leave = gain+e.p*x[e.to], leave+e.p
			} else if e.to != i {
				b.edges = append(b.edges, edge{to, e.p})
			}
		}
		b.gain[at], b.leave[at], b.x[at], b.pays[at] = gain, leave, x[i], m.pays && !counting
		b.starts = append(b.starts, int32(len(b.edges)))
	}
	return b
}

// eliminate is Gaussian elimination in which a pivot is the sum of the chances
// of going elsewhere (Grassmann, Taksar and Heyman). No chance is subtracted
// from 1, so a tiny chance of leaving keeps its digits, and none at all is exactly 0.
func (b *block) eliminate(p []float64) error {
	n := len(b.x)
	clear(p)
	for i := range n {
		for _, e := range b.edges[b.starts[i]:b.starts[i+1]] {
			p[i*n+int(e.to)] += e.p
		}
	}
	for k := range n {
		row, pivot := p[k*n+k+1:(k+1)*n], b.leave[k]
		for _, chance := range row {
			pivot += chance
		}
		if pivot == 0 {
			if b.pays[k] {
				return ErrEndless
			}
			b.gain[k], b.leave[k], pivot = 0, 1, 1
		}
		b.gain[k], b.leave[k] = b.gain[k]/pivot, b.leave[k]/pivot
		for j := range row {
			row[j] /= pivot
		}
		for i := k + 1; i < n; i++ {
			if share := p[i*n+k]; share != 0 {
				b.gain[i] += share * b.gain[k]
				b.leave[i] += share * b.leave[k]
				b.pays[i] = b.pays[i] || b.pays[k]
				for j, chance := range row {
					p[i*n+k+1+j] += share * chance
				}
			}
		}
	}
	for k := n - 1; k >= 0; k-- {
		sum := b.gain[k]
		for j := k + 1; j < n; j++ {
			sum += p[k*n+j] * b.x[j]
		}
		b.x[k] = sum
	}
	return nil
}
