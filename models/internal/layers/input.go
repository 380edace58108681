package layers

import (
	"bytes"

	"github.com/gry/gry/models/internal/kernel"
)

// sparseInputs is how many bytes a chunk needs for each non-zero one, for a
// sum of weight rows to beat a matrix product. Both give the same bits.
const sparseInputs = 4

// Input is a Linear whose x is the chunk's observations, each byte times its
// Scale. It ignores the x that it is given, and has no use for InputGrad.
type Input struct {
	Linear
	Scale []float32
}

// inputScratch keeps the scaled observations from Forward for AddParamGrad.
type inputScratch struct {
	sparse bool
	dense  kernel.Matrix
	index  []int32
	values []float32
	starts [ChunkRows + 1]int
}

func (s *inputScratch) row(row int) (index []int32, values []float32) {
	from, to := s.starts[row], s.starts[row+1]
	return s.index[from:to], s.values[from:to]
}

func (l Input) Forward(c *Chunk, params []float32, _, y kernel.Matrix) {
	s := &c.input
	nonZero := len(c.Observations) - bytes.Count(c.Observations, []byte{0})
	s.sparse = y.Rows <= fewRows || nonZero*sparseInputs <= len(c.Observations)
	if !s.sparse {
		x := shaped(&s.dense, y.Rows, kernel.Pad(l.In))
		for row := range x.Rows {
			kernel.Widen(x.Row(row), c.Observations[row*l.In:][:l.In], l.Scale)
		}
		l.Linear.Forward(c, params, x, y)
		return
	}
	most := l.In * (max(fewRows, ChunkRows/sparseInputs) + 1) // the last row needs room to be whole
	index, values := sized(&s.index, most), sized(&s.values, most)
	weights, bias := l.split(params)
	for row := range y.Rows {
		from := s.starts[row]
		to := from + kernel.NonZeroBytes(index[from:], values[from:], c.Observations[row*l.In:][:l.In], l.Scale)
		s.starts[row+1] = to
		kernel.SumRows(y.Row(row), bias, &weights, index[from:to], values[from:to], kernel.ReLU)
	}
}

func (l Input) AddParamGrad(c *Chunk, _, y, dz kernel.Matrix, grad []float32) {
	if !c.input.sparse {
		l.Linear.AddParamGrad(c, c.input.dense.Top(dz.Rows), y, dz, grad)
		return
	}
	weights, bias := l.split(grad)
	for row := range dz.Rows {
		index, values := c.input.row(row)
		kernel.AddToRows(&weights, index, values, dz.Row(row))
	}
	addRows(bias, dz)
}
