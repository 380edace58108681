package kernel

import "sync"

const (
	// A panel of b, sparseDepth × sparseWidth, stays in the first-level cache
	// while sparseRows rows of a pick from it.
	sparseDepth, sparseWidth, sparseRows = 128, 4 * Lanes, 256
)

// maxDensity is the fraction of a's elements that may be non-zero, for sums of
// b's rows to beat tiles.
var maxDensity = [...]float32{portable: 0.5, neon: 0.15, avx2: 0.45, avx512: 0.15}

// sparseScratch lists the non-zero elements of a block of a, row after row.
type sparseScratch struct {
	panel      [sparseDepth * sparseWidth]float32
	transposed [8 * sparseDepth]float32
	index      [sparseRows * sparseDepth]int32
	values     [sparseRows * sparseDepth]float32
	starts     [sparseRows + 1]int
}

var sparseScratches = sync.Pool{New: func() any { return new(sparseScratch) }}

// sparseTerms is how many of a product's first terms to take by skipping a's
// zeros: whole vectors of them if a sample of a is sparse, and otherwise none.
func sparseTerms(a, b *Matrix) int {
	if b.ColStep != 1 || b.Cols < sparseWidth || a.Cols < 2*Lanes {
		return 0
	}
	const samples = 128
	nonZero := 0
	for i := range samples {
		if a.Data[i*a.Rows/samples*a.RowStep+i*37%samples*a.Cols/samples*a.ColStep] != 0 {
			nonZero++
		}
	}
	if float32(nonZero) > samples*maxDensity[active] {
		return 0
	}
	terms := a.Cols &^ 7
	if a.ColStep != 1 && (terms-1)*a.ColStep+(a.Rows+7)&^7 > len(a.Data) {
		terms -= 8 // a transposition reads whole vectors
	}
	return terms
}

// multiplySparse is multiply for a multiple of eight terms, by sums of b's rows.
func multiplySparse(c, a, b, start Matrix, floor Floor) {
	s := sparseScratches.Get().(*sparseScratch)
	defer sparseScratches.Put(s)
	for k := 0; k < a.Cols; k += sparseDepth {
		depth, panelFloor := min(sparseDepth, a.Cols-k), NoFloor
		if k+depth == a.Cols {
			panelFloor = floor
		}
		for i := 0; i < c.Rows; i += sparseRows {
			rows := min(sparseRows, c.Rows-i)
			s.list(&a, i, k, rows, depth)
			for j := 0; j < c.Cols; j += sparseWidth {
				width := min(sparseWidth, c.Cols-j)
				panel, stride := b.from(k, j), b.RowStep
				if s.starts[rows] > 4*depth {
					pack(active, View(s.panel[:], depth, width, width), panel, stride, 1)
					panel, stride = s.panel[:], width
				}
				for row := range rows {
					from, to := s.starts[row], s.starts[row+1]
					sumRows(c.from(i+row, j)[:width], start.from(i+row, j), panel, stride, s.index[from:to], s.values[from:to], panelFloor)
				}
			}
		}
		start = c
	}
}

// list takes the block of a that starts at (i, k).
func (s *sparseScratch) list(a *Matrix, i, k, rows, depth int) {
	for row := range rows {
		x := a.from(i+row, k)
		if a.ColStep != 1 {
			for at := 0; at < depth && row%8 == 0; at += 8 {
				transpose(active, s.transposed[at:], depth, x[at*a.ColStep:], a.ColStep, 8)
			}
			x = s.transposed[row%8*depth:]
		}
		from := s.starts[row]
		s.starts[row+1] = from + nonZero(s.index[from:], s.values[from:], x[:depth])
	}
}
