package layers

import "github.com/gry/gry/models/internal/kernel"

// Linear is y = ReLU(bias + x·weights). Its parameters are a row of weights
// for each input, then the bias.
type Linear struct{ In, Out int }

func (l Linear) Width() int { return kernel.Pad(l.Out) }

func (l Linear) Size() int { return (kernel.Pad(l.In) + 1) * l.Width() }

func (l Linear) split(params []float32) (weights kernel.Matrix, bias []float32) {
	in, out := kernel.Pad(l.In), l.Width()
	return kernel.View(params, in, out, out), params[in*out:]
}

func (l Linear) Blocks(params []float32) []Block {
	_, bias := l.split(params)
	return []Block{
		{Matrix: kernel.View(params, l.In, l.Out, l.Width()), StdDev: heStdDev(l.In)},
		biasBlock(bias, l.Out),
	}
}

func (l Linear) Forward(c *Chunk, params []float32, x, y kernel.Matrix) {
	weights, bias := l.split(params)
	affine(c, y, x, weights, bias, kernel.ReLU)
}

func (l Linear) Delta(_ *Chunk, _ []float32, y, dz kernel.Matrix) { gateRows(y, dz) }

func (l Linear) Tiles() []Tile {
	return tiling{}.matrix(kernel.Pad(l.In), l.Width(), kernel.TileRows).vector(l.Width())
}

func (l Linear) AddParamGrad(_ Group, t Tile, x, _, dz kernel.Matrix, grad []float32) {
	weights, _ := l.split(grad)
	from, to := t.rows(0, l.In, l.Width())
	if from < to {
		kernel.MatMulAdd(weights.Slice(from, to), x.T().Slice(from, to), dz)
	}
	l.addBiasGrad(t, dz, grad)
}

func (l Linear) addBiasGrad(t Tile, dz kernel.Matrix, grad []float32) {
	_, bias := l.split(grad)
	if t.holds(len(grad) - len(bias)) {
		addRows(bias, dz)
	}
}

func (l Linear) InputGrad(c *Chunk, params []float32, dz, dx kernel.Matrix) {
	weights, _ := l.split(params)
	kernel.MatMul(dx, dz, weights.T(), c.zero(dx.Cols), kernel.NoFloor)
}
