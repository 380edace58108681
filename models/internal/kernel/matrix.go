package kernel

// Matrix is a view of floats: element (i, j) is Data[i*RowStep+j*ColStep].
// One of the steps is 1.
type Matrix struct {
	Data             []float32
	Rows, Cols       int
	RowStep, ColStep int
}

// View sees data as rows that start stride floats apart.
func View(data []float32, rows, cols, stride int) Matrix {
	return Matrix{Data: data, Rows: rows, Cols: cols, RowStep: stride, ColStep: 1}
}

// Stride puts rows an odd number of cache lines apart, so that a column does
// not crowd into a few cache sets.
func Stride(cols int) int { return Pad(cols) | Lanes }

// NewMatrix returns a matrix of zeros, with rows a Stride apart.
func NewMatrix(rows, cols int) Matrix {
	return View(make([]float32, rows*Stride(cols)), rows, cols, Stride(cols))
}

// T returns the transposed view.
func (m Matrix) T() Matrix {
	return Matrix{Data: m.Data, Rows: m.Cols, Cols: m.Rows, RowStep: m.ColStep, ColStep: m.RowStep}
}

// Top returns the view of the first rows.
func (m Matrix) Top(rows int) Matrix {
	m.Rows = rows
	return m
}

// Slice returns the view of rows [from, to), of which there is at least one.
func (m Matrix) Slice(from, to int) Matrix {
	m.Data, m.Rows = m.Data[from*m.RowStep:], to-from
	return m
}

// Row returns row i of a matrix that is not transposed.
func (m *Matrix) Row(i int) []float32 { return m.Data[i*m.RowStep:][:m.Cols] }

func (m *Matrix) from(i, j int) []float32 { return m.Data[i*m.RowStep+j*m.ColStep:] }

// mustHold panics unless the view has this shape and lies inside its data.
func (m *Matrix) mustHold(rows, cols int) {
	if m.Rows != rows || m.Cols != cols || (rows-1)*m.RowStep+(cols-1)*m.ColStep >= len(m.Data) {
		panic("kernel: a matrix has the wrong shape")
	}
}

// mustHaveRows is mustHold for a matrix that is read or written by padded rows.
func (m *Matrix) mustHaveRows(cols int) {
	m.mustHold(m.Rows, cols)
	if m.ColStep != 1 || cols%Lanes != 0 {
		panic("kernel: a matrix's rows are not padded")
	}
}

// repeat sees row as every row of a matrix shaped like m.
func repeat(row []float32, m Matrix) Matrix { return View(row, m.Rows, m.Cols, 0) }
