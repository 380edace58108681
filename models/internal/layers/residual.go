package layers

import "github.com/gry/gry/models/internal/kernel"

// branchGain starts a block near the identity, which lets a deep tower learn
// without normalisation.
const branchGain = 0.1

// Residual is one block of two 3×3 convolutions:
//
//	h = ReLU(bias + first ∗ x)
//	y = ReLU(x + second ∗ h)
//
// Its parameters are first, bias and second. With no bias of its own, the
// second sum starts from x, and the skip costs nothing.
//
// A row of y ends with h, which only this layer's gradients read. A row of dz
// has the same two halves.
type Residual struct {
	Board
	Channels int
}

func (l Residual) conv() kernel.Conv {
	channels := kernel.Pad(l.Channels)
	return kernel.Conv{Rows: l.Rows, Cols: l.Cols, Size: 3, In: channels, Out: channels}
}

func (l Residual) half() int { return l.Squares() * kernel.Pad(l.Channels) }

func (l Residual) Width() int { return 2 * l.half() }

func (l Residual) Size() int { return 2*l.conv().Weights() + kernel.Pad(l.Channels) }

func (l Residual) split(params []float32) (first, bias, second []float32) {
	weights := l.conv().Weights()
	return params[:weights], params[weights : len(params)-weights], params[len(params)-weights:]
}

func (l Residual) outer(m kernel.Matrix) kernel.Boards { return boards(m, 0, kernel.Pad(l.Channels)) }

func (l Residual) inner(m kernel.Matrix) kernel.Boards {
	return boards(m, l.half(), kernel.Pad(l.Channels))
}

func (l Residual) Blocks(params []float32) []Block {
	first, bias, second := l.split(params)
	n, stdDev := l.Channels, heStdDev(9*l.Channels)
	blocks := append(taps(l.conv(), first, n, n, stdDev), biasBlock(bias, n))
	return append(blocks, taps(l.conv(), second, n, n, branchGain*stdDev)...)
}

func (l Residual) Forward(_ *Chunk, params []float32, x, y kernel.Matrix) {
	first, bias, second := l.split(params)
	l.conv().Apply(y.Rows, l.inner(y), everywhere(bias), l.outer(x), first, kernel.ReLU)
	l.conv().Apply(y.Rows, l.outer(y), l.outer(x), l.inner(y), second, kernel.ReLU)
}

func (l Residual) Delta(c *Chunk, params []float32, y, dz kernel.Matrix) {
	_, bias, second := l.split(params)
	half := l.half()
	for row := range y.Rows {
		kernel.Gate(dz.Row(row)[:half], dz.Row(row), y.Row(row))
	}
	carryBack(c, l.conv(), second, l.inner(dz), everywhere(c.zero(len(bias))), l.outer(dz))
	for row := range y.Rows {
		dh := dz.Row(row)[half:]
		kernel.Gate(dh, dh, y.Row(row)[half:])
	}
}

func (l Residual) Tiles() []Tile {
	return tiling{}.filter(l.conv()).vector(kernel.Pad(l.Channels)).filter(l.conv())
}

func (l Residual) AddParamGrad(_ Group, t Tile, x, y, dz kernel.Matrix, grad []float32) {
	first, bias, _ := l.split(grad)
	addFilterGrad(l.conv(), t, grad, len(first)+len(bias), dz.Rows, GroupUnit, l.inner(y), l.outer(dz))
	addFilterGrad(l.conv(), t, grad, 0, dz.Rows, GroupUnit, l.outer(x), l.inner(dz))
	if t.holds(len(first)) {
		for row := range dz.Rows {
			addSquares(bias, l.conv(), dz.Row(row)[l.half():])
		}
	}
}

func (l Residual) InputGrad(c *Chunk, params []float32, dz, dx kernel.Matrix) {
	first, _, _ := l.split(params)
	carryBack(c, l.conv(), first, l.outer(dx), l.outer(dz), l.inner(dz))
}
