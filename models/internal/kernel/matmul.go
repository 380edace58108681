package kernel

import "unsafe"

const (
	// TileRows is the number of rows that a product computes at once.
	TileRows = 6
	// panelDepth rows of one tile's width stay in the first-level cache.
	panelDepth = 256
)

// tile is one call of the inner product routine:
// c = max(floor, start + a·b), for up to TileRows rows. Steps count floats.
// The sum is over several runs of depth terms, with a gap after each in a and b.
type tile struct {
	a, b, start, c       []float32
	rows, depth, runs    int
	aGap, bGap           int
	aRow, aCol           int
	bRow, startRow, cRow int
	floor                Floor
}

// tileWidth is the number of columns in the next tile, when so many are left.
func tileWidth(l level, left int) int {
	if l == avx512 && left >= 2*Lanes {
		return 2 * Lanes
	}
	return Lanes
}

// MatMul sets c to max(floor, bias + a·b), with bias added to every row.
// Either factor may be transposed; b's rows are then padded too.
func MatMul(c, a, b Matrix, bias []float32, floor Floor) {
	product(c, a, b, repeat(bias, c), floor)
}

// MatMulAdd adds a·b to c.
func MatMulAdd(c, a, b Matrix) { product(c, a, b, c, NoFloor) }

// product skips a's zeros where it has many, as it may after a ReLU.
func product(c, a, b, start Matrix, floor Floor) {
	c.mustHaveRows(b.Cols)
	a.mustHold(c.Rows, b.Rows)
	b.mustHold(a.Cols, c.Cols)
	start.mustHold(c.Rows, c.Cols)
	switch terms := sparseTerms(&a, &b); terms {
	case 0:
		multiply(active, c, a, b, start, floor)
	case a.Cols:
		multiplySparse(c, a, b, start, floor)
	default:
		multiplySparse(c, a.T().Top(terms).T(), b.Top(terms), start, NoFloor)
		multiply(active, c, a.T().Slice(terms, a.Cols).T(), b.Slice(terms, b.Rows), c, floor)
	}
}

func multiply(l level, c, a, b, start Matrix, floor Floor) {
	var room [panelDepth*2*Lanes + Lanes]float32
	panel := room[-uintptr(unsafe.Pointer(&room))/4%Lanes:] // starts on a cache line

	t := tile{runs: 1, aRow: a.RowStep, aCol: a.ColStep, cRow: c.RowStep, floor: NoFloor}
	for k := 0; k < a.Cols; k += panelDepth {
		t.depth, t.startRow = min(panelDepth, a.Cols-k), start.RowStep
		if k+t.depth == a.Cols {
			t.floor = floor
		}
		for j, width := 0, 0; j < c.Cols; j += width {
			width = tileWidth(l, c.Cols-j)
			t.b, t.bRow = b.from(k, j), b.RowStep
			if b.ColStep != 1 || c.Rows > TileRows {
				pack(l, View(panel, t.depth, width, width), t.b, b.RowStep, b.ColStep)
				t.b, t.bRow = panel, width
			}
			for i := 0; i < c.Rows; i += TileRows {
				t.rows = min(TileRows, c.Rows-i)
				t.a, t.start, t.c = a.from(i, k), start.from(i, j), c.from(i, j)
				runTile(l, width, &t)
			}
		}
		start = c
	}
}

// Copy copies src, which may be transposed, to dst. Both have padded rows.
func Copy(dst, src Matrix) {
	dst.mustHaveRows(src.Cols)
	src.mustHold(dst.Rows, dst.Cols)
	pack(active, dst, src.Data, src.RowStep, src.ColStep)
}

func pack(l level, dst Matrix, src []float32, rowStep, colStep int) {
	if colStep != 1 {
		if dst.Rows%Lanes != 0 {
			panic("kernel: a transposed matrix is not padded")
		}
		for j := 0; j < dst.Cols; j += 8 {
			transpose(l, dst.Data[j:], dst.RowStep, src[j*colStep:], colStep, dst.Rows)
		}
		return
	}
	for j := 0; j < dst.Cols; j += Lanes {
		copyStrip(l, dst.Data[j:], dst.RowStep, src[j:], rowStep, dst.Rows)
	}
}
