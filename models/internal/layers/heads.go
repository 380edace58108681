package layers

import (
	"math"

	"github.com/gry/gry/models/internal/kernel"
)

const (
	// sparseActions is how many actions there must be for each legal one, for
	// work on the legal ones alone to beat a matrix product over all.
	sparseActions = 3
	// Small heads start the policy near uniform and the values near zero.
	policyGain, valueGain = 0.01, 0.1
)

// Heads is the masked policy with its log-softmax, and the linear values, in
// one layer so that they share each pass over x. Its parameters are a row of
// weights for each action and then each value, and then their biases.
//
// A row of y is packed: the legal actions' log-probabilities, then the values.
// So is a row of dy. A row of dz has a column for each row of weights; but a
// chunk with few legal actions keeps its dz in headsScratch instead.
type Heads struct{ In, Actions, Values int }

type headsScratch struct{ rows, columns sparse }

func (l Heads) Width() int { return kernel.Pad(l.Actions + l.Values) }

func (l Heads) Size() int { return l.Width() * (kernel.Pad(l.In) + 1) }

func (l Heads) split(params []float32) (weights kernel.Matrix, bias []float32) {
	in, out := kernel.Pad(l.In), l.Width()
	return kernel.View(params, out, in, in), params[in*out:]
}

func (l Heads) Blocks(params []float32) []Block {
	_, bias := l.split(params)
	stride, unit := kernel.Pad(l.In), 1/math.Sqrt(float64(l.In))
	return []Block{
		{Matrix: kernel.View(params, l.Actions, l.In, stride), StdDev: policyGain * unit},
		{Matrix: kernel.View(params[l.Actions*stride:], l.Values, l.In, stride), StdDev: valueGain * unit},
		biasBlock(bias, l.Actions+l.Values),
	}
}

// ScalePolicy multiplies every action's logit by factor.
func (l Heads) ScalePolicy(params []float32, factor float32) {
	_, bias := l.split(params)
	for _, numbers := range [][]float32{params[:l.Actions*kernel.Pad(l.In)], bias[:l.Actions]} {
		for i := range numbers {
			numbers[i] *= factor
		}
	}
}

// outputs lists the rows of weights that a row of the chunk uses.
func (l Heads) outputs(c *Chunk, row int) []int32 {
	from, to := c.Span(row)
	index := append(sized(&c.index, l.Width())[:0], c.Legal[from:to]...)
	for v := range l.Values {
		index = append(index, int32(l.Actions+v))
	}
	return index
}

// denseRow depends on the row alone, since the two ways round differently.
func (l Heads) denseRow(c *Chunk, row int) bool {
	from, to := c.Span(row)
	return (to-from)*sparseActions > l.Actions
}

func (l Heads) denseChunk(c *Chunk) bool {
	return (int(c.Ends[c.Rows()-1])-c.Start)*sparseActions > c.Rows()*l.Actions
}

// Transposed copies the weights into the layout that ForwardWith wants.
func (l Heads) Transposed(params []float32) kernel.Matrix {
	weights, _ := l.split(params)
	byInput := kernel.NewMatrix(weights.Cols, weights.Rows)
	kernel.Copy(byInput, weights.T())
	return byInput
}

func (l Heads) Forward(c *Chunk, params []float32, x, y kernel.Matrix) {
	weights, _ := l.split(params)
	l.ForwardWith(c, params, weights.T, x, y)
}

// ForwardWith is Forward for a caller that keeps the Transposed weights, which
// saves most of the time of a small chunk. It asks for them only if needed.
func (l Heads) ForwardWith(c *Chunk, params []float32, transposed func() kernel.Matrix, x, y kernel.Matrix) {
	weights, bias := l.split(params)
	logits, next := l.denseLogits(c, bias, transposed, x), 0
	scratch := sized(&c.values, l.Width())
	for row := range x.Rows {
		from, to := c.Span(row)
		legal := to - from
		out := y.Row(row)[:legal+l.Values]
		if l.denseRow(c, row) {
			l.gather(out, logits.Row(next), c.Legal[from:to])
			next++
		} else {
			index := l.outputs(c, row)
			kernel.DotRows(out, &weights, index, x.Row(row))
			for i, at := range index {
				out[i] += bias[at]
			}
		}
		kernel.LogSoftmax(out[:legal], scratch)
	}
}

// gather packs a row that has every output.
func (l Heads) gather(packed, all []float32, legal []int32) {
	if len(legal) == l.Actions {
		copy(packed, all)
	} else {
		for i, at := range legal {
			packed[i] = all[at]
		}
	}
	for i, value := range all[l.Actions:][:l.Values] {
		packed[len(legal)+i] = value + 0 // makes a zero positive, whichever kernel gave it
	}
}

// denseLogits computes every output of the rows with many legal actions.
func (l Heads) denseLogits(c *Chunk, bias []float32, transposed func() kernel.Matrix, x kernel.Matrix) kernel.Matrix {
	dense := sized(&c.index, x.Rows)[:0]
	for row := range x.Rows {
		if l.denseRow(c, row) {
			dense = append(dense, int32(row))
		}
	}
	if len(dense) == 0 {
		return kernel.Matrix{}
	}
	if len(dense) < x.Rows {
		picked := shaped(&c.picked, len(dense), x.Cols)
		for i, row := range dense {
			copy(picked.Row(i), x.Row(int(row)))
		}
		x = picked
	}
	logits := shaped(&c.logits, x.Rows, l.Width())
	affine(c, logits, x, transposed(), bias, kernel.NoFloor)
	return logits
}

func (l Heads) Delta(c *Chunk, _ []float32, y, dz kernel.Matrix) {
	if !l.denseChunk(c) {
		l.sparseDelta(c, y, dz)
		return
	}
	packed := sized(&c.values, l.Width())
	for row := range y.Rows {
		from, to := c.Span(row)
		legal, out := to-from, dz.Row(row)
		kernel.Exp(packed, y.Row(row)[:legal], 0)
		kernel.LogSoftmaxGrad(packed[:legal], out)
		if legal == l.Actions {
			copy(out, packed[:legal]) // the values are in place, and the padding is never written
			continue
		}
		copy(packed[legal:], out[legal:][:l.Values])
		clear(out)
		for i, at := range c.Legal[from:to] {
			out[at] = packed[i]
		}
		copy(out[l.Actions:], packed[legal:][:l.Values])
	}
}

func (l Heads) sparseDelta(c *Chunk, y, dy kernel.Matrix) {
	dz, entries := &c.heads.rows, int(c.Ends[y.Rows-1])-c.Start+y.Rows*l.Values
	dz.reset(y.Rows, entries)
	// One pass takes every row's exponentials, since a row seldom fills a vector.
	at := 0
	for row := range y.Rows {
		from, to := c.Span(row)
		for i, logProb := range y.Row(row)[:to-from] {
			dz.index[at], dz.values[at] = c.Legal[from+i], logProb
			at++
		}
		for v := range l.Values {
			dz.index[at], dz.values[at] = int32(l.Actions+v), 0
			at++
		}
		dz.starts[row+1] = int32(at)
	}
	kernel.Probabilities(dz.values[:entries], dz.values[:entries])
	for row := range y.Rows {
		_, values := dz.row(row)
		legal, grad := len(values)-l.Values, dy.Row(row)
		kernel.LogSoftmaxGrad(values[:legal], grad)
		copy(values[legal:], grad[legal:])
	}
	c.heads.columns.transpose(dz, y.Rows, l.Actions+l.Values)
}

// Tiles gives each value's weights their own, since every row adds to them.
func (l Heads) Tiles() []Tile {
	in, padding := kernel.Pad(l.In), l.Width()-l.Actions-l.Values
	weights := tiling{}.matrix(l.Actions, in, kernel.TileRows).matrix(l.Values, in, 1).matrix(padding, in, kernel.Lanes)
	return weights.matrix(l.Width()/kernel.Lanes, kernel.Lanes, 1)
}

func (l Heads) AddParamGrad(g Group, t Tile, x, _, dz kernel.Matrix, grad []float32) {
	weights, bias := l.split(grad)
	from, to := t.rows(0, l.Actions+l.Values, weights.Cols)
	firstBias, endBias := t.rows(len(grad)-len(bias), l.Actions+l.Values, 1)
	for _, c := range g {
		if !l.denseChunk(c) {
			c.heads.columns.addProduct(weights, g.Of(c, x), from, to)
			c.heads.columns.addRowSums(bias, firstBias, endBias)
			continue
		}
		own := g.Of(c, dz)
		if from < to {
			kernel.MatMulAdd(weights.Slice(from, to), own.T().Slice(from, to), g.Of(c, x))
		}
		if firstBias < endBias {
			width := kernel.Pad(endBias - firstBias)
			addRows(bias[firstBias:][:width], kernel.View(own.Data[firstBias:], own.Rows, width, own.RowStep))
		}
	}
}

func (l Heads) InputGrad(c *Chunk, params []float32, dz, dx kernel.Matrix) {
	weights, _ := l.split(params)
	zeros := c.zero(dx.Cols)
	if l.denseChunk(c) {
		dz.Cols = l.Actions + l.Values // the padding would add only zeros
		kernel.MatMul(dx, dz, weights.Top(dz.Cols), zeros, kernel.NoFloor)
		return
	}
	for row := range dx.Rows {
		index, values := c.heads.rows.row(row)
		kernel.SumRows(dx.Row(row), zeros, &weights, index, values, kernel.NoFloor)
	}
}

// Unpack copies y to the whole batch's logProbs and probs, and to the chunk's values.
func (l Heads) Unpack(c *Chunk, y kernel.Matrix, logProbs, probs, values []float32) {
	for row := range y.Rows {
		from, to := c.Span(row)
		packed := y.Row(row)
		copy(logProbs[from:to], packed)
		copy(values[row*l.Values:][:l.Values], packed[to-from:])
	}
	end := int(c.Ends[y.Rows-1])
	kernel.Probabilities(probs[c.Start:end], logProbs[c.Start:end])
}

// Pack is the reverse of Unpack.
func (l Heads) Pack(c *Chunk, y kernel.Matrix, logProbs, values []float32) {
	for row := range y.Rows {
		from, to := c.Span(row)
		packed := y.Row(row)
		copy(packed, logProbs[from:to])
		copy(packed[to-from:], values[row*l.Values:][:l.Values])
	}
}
