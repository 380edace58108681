package kernel

import "math"

// The conversions float32(a*b) forbid the compiler to fuse a multiply and an
// add in one routine but not in another, which would change a row's bits.

func tilePortable(t *tile) {
	for i := range t.rows {
		a := t.a[i*t.aRow:]
		for j := 0; j < Lanes; j += 8 {
			s := (*[8]float32)(t.start[i*t.startRow+j:])
			s0, s1, s2, s3, s4, s5, s6, s7 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
			aAt, bAt := 0, j
			for range t.runs {
				for range t.depth {
					x, b := a[aAt], (*[8]float32)(t.b[bAt:])
					s0 += float32(x * b[0])
					s1 += float32(x * b[1])
					s2 += float32(x * b[2])
					s3 += float32(x * b[3])
					s4 += float32(x * b[4])
					s5 += float32(x * b[5])
					s6 += float32(x * b[6])
					s7 += float32(x * b[7])
					aAt, bAt = aAt+t.aCol, bAt+t.bRow
				}
				aAt, bAt = aAt+t.aGap, bAt+t.bGap
			}
			c := (*[8]float32)(t.c[i*t.cRow+j:])
			*c = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
			raise(c[:], t.floor)
		}
	}
}

func raise(x []float32, floor Floor) {
	for i, v := range x {
		x[i] = max(v, float32(floor))
	}
}

// transposePortable turns 8 rows of src, each n long, into n rows of dst.
func transposePortable(dst []float32, dstRow int, src []float32, srcRow, n int) {
	for j := range 8 {
		for i, v := range src[j*srcRow:][:n] {
			dst[i*dstRow+j] = v
		}
	}
}

// copyStripPortable copies the first Lanes floats of n rows.
func copyStripPortable(dst []float32, dstRow int, src []float32, srcRow, n int) {
	for i := range n {
		copy(dst[i*dstRow:][:Lanes], src[i*srcRow:])
	}
}

func addScaled(dst []float32, scale float32, x []float32) {
	for j, v := range x[:len(dst)] {
		dst[j] += float32(scale * v)
	}
}

func sumRowsPortable(dst, start, m []float32, stride int, index []int32, scale []float32, floor Floor) {
	copy(dst, start)
	for i, row := range index {
		addScaled(dst, scale[i], m[int(row)*stride:])
	}
	raise(dst, floor)
}

func dotRowsPortable(dst, m []float32, stride int, index []int32, x []float32) {
	for i, row := range index {
		var even, odd float32
		w := m[int(row)*stride:][:len(x)]
		for j := 1; j < len(x); j += 2 {
			even += x[j-1] * w[j-1]
			odd += x[j] * w[j]
		}
		dst[i] = even + odd
	}
}

func widenPortable(dst []float32, x []byte, scale []float32) {
	for i, v := range x {
		dst[i] = float32(v) * scale[i]
	}
}

func gatePortable(dst, dy, y []float32) {
	for i, d := range dy {
		if y[i] <= 0 {
			d = 0
		}
		dst[i] = d
	}
}

func sumSquaresPortable(x []float32) (sum float64) {
	for _, v := range x {
		sum += float64(v) * float64(v)
	}
	return sum
}

func largestPortable(x []float32, top float32) float32 {
	for _, v := range x {
		if v > top {
			top = v
		}
	}
	return top
}

func totalPortable(x []float32) (sum float32) {
	for _, v := range x {
		sum += v
	}
	return sum
}

func subtractPortable(x []float32, first, second float32) {
	for i, v := range x {
		x[i] = v - first - second
	}
}

// subtractScaledPortable sets dst to x − scale·dst.
func subtractScaledPortable(dst, x []float32, scale float32) {
	for i, v := range x {
		dst[i] = v - scale*dst[i]
	}
}

func expPortable(x []float32, shift float32) float32 {
	var sum float64
	for i, v := range x {
		v -= shift
		if v < minExponent {
			x[i] = 0
		} else {
			x[i] = float32(math.Exp(float64(v)))
		}
		sum += float64(x[i])
	}
	return float32(sum)
}

func adamPortable(weight, grad, mean, square []float32, s *AdamStep) {
	for i, w := range weight {
		g := flush(s.GradScale*grad[i], tiny)
		mean[i] = flush(s.Beta1*mean[i]+(1-s.Beta1)*g, tiny)
		square[i] = flush(s.Beta2*square[i]+(1-s.Beta2)*g*g, tiny*tiny)
		root := float32(math.Sqrt(float64(square[i])))
		weight[i] = flush(s.Keep*w-s.Rate*(mean[i]/(root+s.Epsilon)), tiny)
	}
}

func flush(x, limit float32) float32 {
	if math.Float32frombits(math.Float32bits(x)&^(1<<31)) < limit {
		return 0
	}
	return x
}
