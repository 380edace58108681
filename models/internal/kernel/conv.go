package kernel

// Boards is a view of floats: channel k of square s on board b is
// Data[b*Step+s*SquareStep+k]. Squares are numbered row by row, and a step of
// zero repeats the same floats.
type Boards struct {
	Data             []float32
	Step, SquareStep int
}

// Skip returns the view without the first count boards.
func (b Boards) Skip(count int) Boards {
	b.Data = b.from(count, 0)
	return b
}

func (b *Boards) from(board, square int) []float32 {
	return b.Data[board*b.Step+square*b.SquareStep:]
}

// Conv is the shape of a convolution that keeps the board's size, as if the
// board had zeros around it. Its weights are a matrix of In × Out for each of
// the Size × Size taps, row by row. Size is odd, and Out padded. The input's
// SquareStep is In, so that a row of taps reads one run of floats.
//
// Taps off the board are left out, and each result is one chain of
// multiply-adds over the rest, however the work is cut into tiles.
type Conv struct{ Rows, Cols, Size, In, Out int }

// Weights is the number of weights.
func (c Conv) Weights() int { return c.Size * c.Size * c.In * c.Out }

// band is the places [from, to) along one side of the board, at all of which
// the same taps [first, end) fall on it.
type band struct{ from, to, first, end int }

func (c *Conv) bandAt(from, side int) band {
	reach := c.Size / 2
	b := band{from: from, to: from + 1, first: max(reach-from, 0), end: min(side-from+reach, c.Size)}
	if b.end-b.first == c.Size {
		b.to = side - reach
	}
	return b
}

func (c *Conv) mustFit(count int, x, weights Boards, outputs ...Boards) {
	fits := func(b Boards, channels int) bool {
		return (count-1)*b.Step+(c.Rows*c.Cols-1)*b.SquareStep+channels <= len(b.Data)
	}
	ok := c.Out%Lanes == 0 && x.SquareStep == c.In && fits(x, c.In) && fits(weights, c.Weights())
	for _, y := range outputs {
		ok = ok && fits(y, c.Out)
	}
	if !ok {
		panic("kernel: a convolution has the wrong shape")
	}
}

// Apply sets y to max(floor, start + weights ∗ x), for count boards.
func (c Conv) Apply(count int, y, start, x Boards, weights []float32, floor Floor) {
	c.mustFit(count, x, Boards{Data: weights}, y, start)
	job := convolution{Conv: c, y: y, start: start, x: x, weights: weights, floor: floor}
	for board := 0; board < count; board += TileRows {
		for j, width := 0, 0; j < c.Out; j += width {
			width = tileWidth(active, c.Out-j)
			for rows := c.bandAt(0, c.Rows); rows.from < c.Rows; rows = c.bandAt(rows.to, c.Rows) {
				for cols := c.bandAt(0, c.Cols); cols.from < c.Cols; cols = c.bandAt(cols.to, c.Cols) {
					job.region(board, min(TileRows, count-board), rows, cols, j, width)
				}
			}
		}
	}
}

type convolution struct {
	Conv
	y, start, x Boards
	weights     []float32
	floor       Floor
}

// axis is a line of count squares, each so many boards and squares after the last.
type axis struct{ count, boards, squares int }

// fill is the fraction of its tiles' rows that the axis uses.
func (a axis) fill() float32 {
	return float32(a.count) / float32((a.count+TileRows-1)/TileRows*TileRows)
}

func (a axis) step(b *Boards) int { return a.boards*b.Step + a.squares*b.SquareStep }

// region computes channels [j, j+width) where two bands cross, on a few boards.
func (c *convolution) region(board, boards int, rows, cols band, j, width int) {
	// Tiles lie along the axis that fills them best: for one board, on the board.
	along, outer, inner := axis{boards, 1, 0}, axis{rows.to - rows.from, 0, c.Cols}, axis{cols.to - cols.from, 0, 1}
	if inner.fill() > along.fill() {
		along, inner = inner, along
	}
	if outer.fill() > along.fill() {
		along, outer = outer, along
	}
	reach, depth := c.Size/2, (cols.end-cols.first)*c.In
	toFirstTap := (rows.first-reach)*c.Cols + cols.first - reach
	t := tile{
		b:     c.weights[(rows.first*c.Size+cols.first)*c.In*c.Out+j:],
		depth: depth, runs: rows.end - rows.first,
		aRow: along.step(&c.x), aCol: 1, aGap: c.Cols*c.In - depth,
		bRow: c.Out, bGap: (c.Size*c.In - depth) * c.Out,
		startRow: along.step(&c.start), cRow: along.step(&c.y), floor: c.floor,
	}
	for o := range outer.count {
		for n := range inner.count {
			for i := 0; i < along.count; i += TileRows {
				b := board + o*outer.boards + n*inner.boards + i*along.boards
				s := rows.from*c.Cols + cols.from + o*outer.squares + n*inner.squares + i*along.squares
				t.rows = min(TileRows, along.count-i)
				t.a, t.start, t.c = c.x.from(b, s+toFirstTap), c.start.from(b, s)[j:], c.y.from(b, s)[j:]
				runTile(active, width, &t)
			}
		}
	}
}

// AddWeightGrad adds the weights' gradient to grad, given that of Apply's
// result before its floor. It does so for [from, to) of the weights' rows of Out.
func (c Conv) AddWeightGrad(count int, grad []float32, from, to int, x, dz Boards) {
	c.mustFit(count, x, Boards{Data: grad}, dz)
	reach := c.Size / 2
	// One tile sums over the boards, in a run for each square of a column.
	t := tile{
		depth: count, aRow: 1, aCol: x.Step, aGap: c.Cols*x.SquareStep - count*x.Step,
		bRow: dz.Step, bGap: c.Cols*dz.SquareStep - count*dz.Step,
		startRow: c.Out, cRow: c.Out, floor: NoFloor,
	}
	for col := range c.Cols {
		taps := c.bandAt(col, c.Cols)
		inputs := (taps.end - taps.first) * c.In
		for j, width := 0, 0; j < c.Out; j += width {
			width = tileWidth(active, c.Out-j)
			for tapRow := range c.Size {
				down := tapRow - reach
				t.runs = c.Rows - max(down, -down)
				if t.runs <= 0 {
					continue
				}
				first := (tapRow*c.Size + taps.first) * c.In
				square := max(-down, 0)*c.Cols + col
				a := x.from(0, square+down*c.Cols+taps.first-reach)
				sum := grad[first*c.Out+j:]
				t.b = dz.from(0, square)[j:]
				for i, end := max(from-first, 0), min(to-first, inputs); i < end; i += TileRows {
					t.rows, t.a, t.start, t.c = min(TileRows, end-i), a[i:], sum[i*c.Out:], sum[i*c.Out:]
					runTile(active, width, &t)
				}
			}
		}
	}
}

// Reverse returns the convolution that carries a gradient from c's output back
// to its input, and writes its weights to dst. In must be padded.
func (c Conv) Reverse(dst, weights []float32) Conv {
	size := c.In * c.Out
	for at := 0; at < c.Weights(); at += size {
		Copy(View(dst[c.Weights()-size-at:], c.Out, c.In, c.In), View(weights[at:], c.In, c.Out, c.Out).T())
	}
	c.In, c.Out = c.Out, c.In
	return c
}
