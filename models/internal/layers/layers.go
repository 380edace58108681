// Package layers holds the fused steps that a network is a chain of. Acting
// calls them directly, and training calls the same code as gorgonia ops.
//
// A layer has no state: its parameters are one flat slice, padded for the
// kernels. The padding starts at zero, gets no gradient, and so stays zero.
package layers

import "github.com/gry/gry/models/internal/kernel"

const (
	// ChunkRows is the most rows that go through the layers at once. It keeps
	// the activations in cache, and memory the same for every batch length.
	ChunkRows = 256
	// ChunkUnit divides the first row of each chunk in training.
	ChunkUnit = kernel.TileRows
	// GroupUnit does so for each Group. Convolutions sum their gradients in
	// blocks of one unit or the other, so that no cut changes their bits.
	GroupUnit = 4 * ChunkUnit
	// GroupRows is the most rows in a Group.
	GroupRows = 44 * GroupUnit
	// MaxSquares is the size of the largest Board.
	MaxSquares = 1024
	// fewRows is the most rows for which skipping zero inputs beats a tile.
	fewRows = 3
)

// Layer is one step of a network: y = f(z), with z linear in x and in params.
// Every matrix has the rows of the chunk or group. Delta follows a Forward on
// the same Chunk, and the other two gradients follow Delta.
type Layer interface {
	// Width is the padded length of a row of y.
	Width() int
	// Size is the padded number of parameters.
	Size() int
	// Blocks locates the real parameters in params, in the order of a checkpoint.
	Blocks(params []float32) []Block
	// Forward computes y.
	Forward(c *Chunk, params []float32, x, y kernel.Matrix)
	// Delta turns the gradient of y into that of z, in place.
	Delta(c *Chunk, params []float32, y, dz kernel.Matrix)
	// Tiles cuts the parameters into the smallest parts that AddParamGrad takes.
	Tiles() []Tile
	// AddParamGrad adds to grad the gradient of one tile, or of neighbouring
	// tiles joined. It only reads the group, so calls may overlap.
	AddParamGrad(g Group, t Tile, x, y, dz kernel.Matrix, grad []float32)
	// InputGrad computes the gradient of x.
	InputGrad(c *Chunk, params []float32, dz, dx kernel.Matrix)
}

// Block is a matrix of parameters without its padding.
type Block struct {
	kernel.Matrix
	// StdDev is the standard deviation of the initial values.
	StdDev float64
}

// Chunk is up to ChunkRows rows of a checked batch, and scratch space for them.
type Chunk struct {
	Observations []byte
	// Legal is the whole batch's. The chunk's rows start at Start and end at Ends.
	Legal []int32
	Start int
	Ends  []int32
	// First is the batch's number for the chunk's first row.
	First int

	input          inputScratch
	heads          headsScratch
	stem           stemScratch
	reversed       []float32
	picked, logits kernel.Matrix
	index          []int32
	values, zeros  []float32
}

// Rows is the number of rows.
func (c *Chunk) Rows() int { return len(c.Ends) }

// Span locates a row's actions in Legal.
func (c *Chunk) Span(row int) (from, to int) {
	if row == 0 {
		return c.Start, int(c.Ends[0])
	}
	return int(c.Ends[row-1]), int(c.Ends[row])
}

// Window points c at rows [from, to) of a whole batch.
func (c *Chunk) Window(batch *Chunk, from, to int) {
	size := len(batch.Observations) / batch.Rows()
	c.Observations, c.Legal, c.Ends = batch.Observations[from*size:to*size], batch.Legal, batch.Ends[from:to]
	c.First = from
	c.Start, _ = batch.Span(from)
}

// Group is consecutive chunks, whose activations are in memory together.
type Group []*Chunk

// Rows is the number of rows.
func (g Group) Rows() int {
	last := g[len(g)-1]
	return last.First + last.Rows() - g[0].First
}

// Of returns a chunk's part of a matrix that has the group's rows.
func (g Group) Of(c *Chunk, m kernel.Matrix) kernel.Matrix {
	from := c.First - g[0].First
	return m.Slice(from, from+c.Rows())
}

func (c *Chunk) zero(n int) []float32 { return sized(&c.zeros, n) }

// sized returns the buffer at length n, replacing it if it is too small.
func sized[T any](buffer *[]T, n int) []T {
	if len(*buffer) < n {
		*buffer = make([]T, max(n, len(*buffer)*3/2))
	}
	return (*buffer)[:n]
}

// shaped is sized for a matrix of one width.
func shaped(m *kernel.Matrix, rows, cols int) kernel.Matrix {
	if m.Cols != cols || m.Rows < rows {
		*m = kernel.NewMatrix(min(2*rows, ChunkRows), cols)
	}
	return m.Top(rows)
}

var everyRow, ones = func() (index [max(GroupRows, MaxSquares)]int32, scale [max(GroupRows, MaxSquares)]float32) {
	for i := range index {
		index[i], scale[i] = int32(i), 1
	}
	return index, scale
}()

// addRows adds every row of m to sum.
func addRows(sum []float32, m kernel.Matrix) {
	kernel.SumRows(sum, sum, &m, everyRow[:m.Rows], ones[:], kernel.NoFloor)
}

// gateRows is the Delta of a layer that ends in a ReLU.
func gateRows(y, dz kernel.Matrix) {
	for row := range y.Rows {
		kernel.Gate(dz.Row(row), dz.Row(row), y.Row(row))
	}
}

// affine computes y = max(floor, bias + x·weights).
func affine(c *Chunk, y, x, weights kernel.Matrix, bias []float32, floor kernel.Floor) {
	if x.Rows > fewRows || weights.ColStep != 1 {
		kernel.MatMul(y, x, weights, bias, floor)
		return
	}
	index, values := sized(&c.index, x.Cols), sized(&c.values, x.Cols)
	for row := range x.Rows {
		count := kernel.NonZero(index, values, x.Row(row))
		kernel.SumRows(y.Row(row), bias, &weights, index[:count], values, floor)
	}
}
