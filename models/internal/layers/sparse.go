package layers

import "github.com/gry/gry/models/internal/kernel"

// sparse is a matrix in compressed sparse row form.
type sparse struct {
	starts []int32 // one for each row, and the end of the last
	index  []int32
	values []float32
}

// reset makes room for so many rows and entries, and leaves them undefined.
func (s *sparse) reset(rows, entries int) {
	sized(&s.starts, rows+1)[0] = 0
	sized(&s.index, entries)
	sized(&s.values, entries)
}

// grow makes room for so many entries, and keeps those that it has.
func (s *sparse) grow(entries int) {
	if len(s.index) < entries {
		s.index, s.values = append(s.index, make([]int32, entries)...), append(s.values, make([]float32, entries)...)
	}
}

func (s *sparse) row(i int) (index []int32, values []float32) {
	from, to := s.starts[i], s.starts[i+1]
	return s.index[from:to], s.values[from:to]
}

// transpose sets s to the transpose of m, by a counting sort.
func (s *sparse) transpose(m *sparse, rows, cols int) {
	entries := int(m.starts[rows])
	s.reset(cols+1, entries)
	starts := s.starts[:cols+2]
	clear(starts)
	for _, col := range m.index[:entries] {
		starts[col+2]++
	}
	sum := int32(0)
	for i, count := range starts {
		sum += count
		starts[i] = sum
	}
	next, toIndex, toValues := starts[1:], s.index, s.values[:len(s.index)]
	for row := range rows {
		index, values := m.row(row)
		values = values[:len(index)]
		for i, col := range index {
			at := next[col]
			next[col] = at + 1
			toIndex[at], toValues[at] = int32(row), values[i]
		}
	}
}

// addProduct adds rows [from, to) of s·b to those of sum.
func (s *sparse) addProduct(sum, b kernel.Matrix, from, to int) {
	for i := from; i < to; i++ {
		if s.starts[i] < s.starts[i+1] {
			index, values := s.row(i)
			kernel.SumRows(sum.Row(i), sum.Row(i), &b, index, values, kernel.NoFloor)
		}
	}
}

// addRowSums adds the sum of each of rows [from, to) to its element of sums.
func (s *sparse) addRowSums(sums []float32, from, to int) {
	for i := from; i < to; i++ {
		sum := sums[i]
		for _, v := range s.values[s.starts[i]:s.starts[i+1]] {
			sum += v
		}
		sums[i] = sum
	}
}
