package layers

import "github.com/gry/gry/models/internal/kernel"

// Stem turns the chunk's observations, each byte times its Scale, into a board
// of channels: y = ReLU(bias + features·weights + filter ∗ planes), where the
// filter is 3×3 and the first two terms are the same on every square. Its
// parameters are filter, weights and bias. Like Input, it ignores x.
type Stem struct {
	Board
	Channels int
	Scale    []float32
	// Planes has the place in an observation of each plane's first byte, and
	// Features the places of the bytes outside the planes.
	Planes, Features []int
}

// stemScratch keeps the scaled observations from Forward for AddParamGrad.
type stemScratch struct {
	inputs kernel.Matrix // the planes square by square, then the features
	biases kernel.Matrix // each row's own bias, or its gradient
}

func (l Stem) conv() kernel.Conv {
	return kernel.Conv{Rows: l.Rows, Cols: l.Cols, Size: 3, In: len(l.Planes), Out: kernel.Pad(l.Channels)}
}

func (l Stem) Width() int { return l.Squares() * kernel.Pad(l.Channels) }

func (l Stem) Size() int { return l.conv().Weights() + (len(l.Features)+1)*kernel.Pad(l.Channels) }

func (l Stem) split(params []float32) (filter []float32, weights kernel.Matrix, bias []float32) {
	conv := l.conv()
	return params, kernel.View(params[conv.Weights():], len(l.Features), conv.Out, conv.Out), params[len(params)-conv.Out:]
}

func (l Stem) Blocks(params []float32) []Block {
	filter, weights, bias := l.split(params)
	weights.Cols = l.Channels
	stdDev := heStdDev(9*len(l.Planes) + len(l.Features))
	blocks := taps(l.conv(), filter, len(l.Planes), l.Channels, stdDev)
	return append(blocks, Block{Matrix: weights, StdDev: stdDev}, biasBlock(bias, l.Channels))
}

func (l Stem) features(inputs kernel.Matrix) kernel.Matrix {
	return kernel.View(inputs.Data[l.Squares()*len(l.Planes):], inputs.Rows, len(l.Features), inputs.RowStep)
}

// arrange scales an observation into a row of stemScratch.inputs.
func (l Stem) arrange(dst []float32, observation []byte) {
	squares, planes := l.Squares(), len(l.Planes)
	for plane, from := range l.Planes {
		scale := l.Scale[from]
		for square, v := range observation[from:][:squares] {
			dst[square*planes+plane] = float32(v) * scale
		}
	}
	for i, at := range l.Features {
		dst[squares*planes+i] = float32(observation[at]) * l.Scale[at]
	}
}

func (l Stem) Forward(c *Chunk, params []float32, _, y kernel.Matrix) {
	conv, size := l.conv(), len(l.Scale)
	inputs := shaped(&c.stem.inputs, y.Rows, size)
	for row := range y.Rows {
		l.arrange(inputs.Row(row), c.Observations[row*size:][:size])
	}
	filter, weights, bias := l.split(params)
	start := everywhere(bias)
	if len(l.Features) > 0 {
		biases := shaped(&c.stem.biases, y.Rows, conv.Out)
		kernel.MatMul(biases, l.features(inputs), weights, bias, kernel.NoFloor)
		start = boards(biases, 0, 0)
	}
	conv.Apply(y.Rows, boards(y, 0, conv.Out), start, boards(inputs, 0, conv.In), filter, kernel.ReLU)
}

func (l Stem) Delta(c *Chunk, _ []float32, y, dz kernel.Matrix) {
	gateRows(y, dz)
	conv := l.conv()
	biases := shaped(&c.stem.biases, dz.Rows, conv.Out)
	for row := range dz.Rows {
		clear(biases.Row(row))
		addSquares(biases.Row(row), conv, dz.Row(row))
	}
}

func (l Stem) Tiles() []Tile {
	conv := l.conv()
	return tiling{}.filter(conv).matrix(len(l.Features), conv.Out, kernel.Lanes*kernel.TileRows).vector(conv.Out)
}

func (l Stem) AddParamGrad(g Group, t Tile, _, _, dz kernel.Matrix, grad []float32) {
	conv := l.conv()
	_, weights, bias := l.split(grad)
	from, to := t.rows(conv.Weights(), len(l.Features), conv.Out)
	for _, c := range g {
		inputs, biases := c.stem.inputs.Top(c.Rows()), c.stem.biases.Top(c.Rows())
		addFilterGrad(conv, t, grad, 0, c.Rows(), ChunkUnit, boards(inputs, 0, conv.In), boards(g.Of(c, dz), 0, conv.Out))
		if from < to {
			kernel.MatMulAdd(weights.Slice(from, to), l.features(inputs).T().Slice(from, to), biases)
		}
		if t.holds(len(grad) - len(bias)) {
			addRows(bias, biases)
		}
	}
}

// InputGrad has nothing to do, since observations take no gradient.
func (l Stem) InputGrad(*Chunk, []float32, kernel.Matrix, kernel.Matrix) {}
