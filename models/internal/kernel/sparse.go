package kernel

import "unsafe"

const (
	// A panel of b, of sparseDepth rows of sparseWidth, stays in the first-level
	// cache while the lists of sparseRows rows of a pass over it.
	sparseRows, sparseDepth, sparseWidth = 256, 96, 4 * Lanes
	// leastSparse is the fewest rows, and terms, that repay the lists and panels.
	leastSparse = 48
	// mostNonZero is the share of a's elements above which tiles are faster.
	mostNonZero = 0.65
)

// Sparse multiplies where a is often zero, as after a ReLU, by leaving those
// terms out if that is faster. The bits are those of the plain functions. It is
// one goroutine's scratch space, and its zero value is ready for use.
type Sparse struct {
	index  []int32
	value  []float32
	starts [sparseRows + 1]int
	turned Matrix
}

// MatMul is the function of that name.
func (s *Sparse) MatMul(c, a, b Matrix, bias []float32, floor Floor) {
	s.multiply(c, a, b, repeat(bias, c), floor)
}

// MatMulAdd is the function of that name.
func (s *Sparse) MatMulAdd(c, a, b Matrix) { s.multiply(c, a, b, c, NoFloor) }

func (s *Sparse) multiply(c, a, b, start Matrix, floor Floor) {
	// Only AVX2's tile has been measured to lose to a sum of rows.
	if active != avx2 || min(c.Rows, a.Cols) < leastSparse || c.Cols < sparseWidth {
		multiply(active, c, a, b, start, floor)
		return
	}
	c.mustHaveRows(b.Cols)
	a.mustHold(c.Rows, b.Rows)
	b.mustHold(a.Cols, c.Cols)
	start.mustHold(c.Rows, c.Cols)
	if s.index == nil {
		s.index, s.value = make([]int32, sparseRows*sparseDepth), make([]float32, sparseRows*sparseDepth)
		s.turned = NewMatrix(sparseRows, sparseDepth)
	}
	for i := 0; i < c.Rows; i += sparseRows {
		rows := min(sparseRows, c.Rows-i)
		sum, from := c.part(i, 0, rows, c.Cols), start.part(i, 0, rows, c.Cols)
		for k, depth := 0, 0; k < a.Cols; k += depth {
			left, least := a.Cols-k, NoFloor
			panels := (left + sparseDepth - 1) / sparseDepth
			if depth = min(Pad(left/panels), left); depth == left {
				least = floor
			}
			if !s.list(a.part(i, k, rows, depth)) {
				multiply(active, sum, a.part(i, k, rows, left), b.part(k, 0, left, c.Cols), from, floor)
				break
			}
			s.sumListed(sum, a.part(i, k, rows, depth), b.part(k, 0, depth, c.Cols), from, least)
			from = sum
		}
	}
}

// list lists each row's non-zero elements, unless tiles suit a better.
func (s *Sparse) list(a Matrix) bool {
	if a.Cols%Lanes != 0 || a.ColStep != 1 && a.Rows%Lanes != 0 {
		return false
	}
	if a.ColStep != 1 {
		turned := s.turned.part(0, 0, a.Rows, a.Cols)
		Copy(turned, a)
		a = turned
	}
	for row := range a.Rows {
		from := s.starts[row]
		s.starts[row+1] = from + NonZero(s.index[from:], s.value[from:], a.Row(row))
		if row >= Lanes && float32(s.starts[row+1]) > mostNonZero*float32((row+1)*a.Cols) {
			return false
		}
	}
	return true
}

// sumListed is multiply for the a that was listed last.
func (s *Sparse) sumListed(c, a, b, start Matrix, floor Floor) {
	var room [sparseDepth*sparseWidth + Lanes]float32
	panel := View(room[-uintptr(unsafe.Pointer(&room))/4%Lanes:], b.Rows, sparseWidth, sparseWidth)
	j := 0
	for ; j+sparseWidth <= c.Cols; j += sparseWidth {
		pack(active, panel, b.from(0, j), b.RowStep, b.ColStep)
		for row := range c.Rows {
			from, to := s.starts[row], s.starts[row+1]
			sumRows(c.from(row, j)[:sparseWidth], start.from(row, j), panel.Data, sparseWidth, s.index[from:to], s.value[from:to], floor)
		}
	}
	if rest := c.Cols - j; rest > 0 {
		multiply(active, c.part(0, j, c.Rows, rest), a, b.part(0, j, b.Rows, rest), start.part(0, j, c.Rows, rest), floor)
	}
}
