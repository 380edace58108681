package layers

import (
	"bytes"

	"github.com/gry/gry/models/internal/kernel"
)

const (
	// sparseInputs is how many bytes a chunk needs for each non-zero one, for a
	// sum of weight rows to beat a matrix product. Both give the same bits.
	sparseInputs = 4
	// sampleRows of a chunk stand for all of it.
	sampleRows = 16
)

func mostlyZero(x []byte) bool { return (len(x)-bytes.Count(x, []byte{0}))*sparseInputs <= len(x) }

// Input is a Linear whose x is the chunk's observations, each byte times its
// Scale. It ignores the x that it is given, and has no use for InputGrad.
type Input struct {
	Linear
	Scale []float32
}

// inputScratch keeps the scaled observations from Forward for AddParamGrad.
type inputScratch struct {
	isSparse      bool
	dense         kernel.Matrix
	rows, columns sparse
}

func (l Input) Forward(c *Chunk, params []float32, _, y kernel.Matrix) {
	s := &c.input
	s.isSparse = y.Rows <= fewRows || mostlyZero(c.Observations[:min(y.Rows, sampleRows)*l.In])
	if !s.isSparse {
		x := shaped(&s.dense, y.Rows, kernel.Pad(l.In))
		for row := range x.Rows {
			kernel.Widen(x.Row(row), c.Observations[row*l.In:][:l.In], l.Scale)
		}
		l.Linear.Forward(c, params, x, y)
		return
	}
	x := &s.rows
	x.reset(y.Rows, 0)
	weights, bias := l.split(params)
	for row := range y.Rows {
		from := int(x.starts[row])
		x.grow(from + l.In)
		to := from + kernel.NonZeroBytes(x.index[from:], x.values[from:], c.Observations[row*l.In:][:l.In], l.Scale)
		x.starts[row+1] = int32(to)
		kernel.SumRows(y.Row(row), bias, &weights, x.index[from:to], x.values[from:to], kernel.ReLU)
	}
}

func (l Input) Delta(c *Chunk, _ []float32, y, dz kernel.Matrix) {
	gateRows(y, dz)
	if c.input.isSparse {
		c.input.columns.transpose(&c.input.rows, y.Rows, l.In)
	}
}

func (l Input) AddParamGrad(g Group, t Tile, _, _, dz kernel.Matrix, grad []float32) {
	weights, _ := l.split(grad)
	from, to := t.rows(0, l.In, l.Width())
	for _, c := range g {
		s := &c.input
		if s.isSparse {
			s.columns.addProduct(weights, g.Of(c, dz), from, to)
		} else if from < to {
			kernel.MatMulAdd(weights.Slice(from, to), s.dense.Top(c.Rows()).T().Slice(from, to), g.Of(c, dz))
		}
	}
	l.addBiasGrad(t, dz, grad)
}
