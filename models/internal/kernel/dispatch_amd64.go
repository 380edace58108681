package kernel

import "golang.org/x/sys/cpu"

// AVX-512 has a tile of its own, where nearly all the arithmetic is. The other
// routines wait on memory, and use AVX2 at both levels.

func supported() level {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return portable
	case cpu.X86.HasAVX512F:
		return avx512
	}
	return avx2
}

func runTile(l level, width int, t *tile) {
	switch {
	case l == portable:
		tilePortable(t)
	case width == Lanes:
		tileAVX2(t)
	default:
		tileAVX512(t)
	}
}

func transpose(l level, dst []float32, dstRow int, src []float32, srcRow, n int) {
	if l == portable {
		transposePortable(dst, dstRow, src, srcRow, n)
	} else {
		transposeAVX2(dst, dstRow, src, srcRow, n)
	}
}

func copyStrip(l level, dst []float32, dstRow int, src []float32, srcRow, n int) {
	if l == portable {
		copyStripPortable(dst, dstRow, src, srcRow, n)
	} else {
		copyStripAVX2(dst, dstRow, src, srcRow, n)
	}
}

func sumRows(dst, start, m []float32, stride int, index []int32, scale []float32, floor Floor) {
	if active == portable {
		sumRowsPortable(dst, start, m, stride, index, scale, floor)
	} else {
		sumRowsAVX2(dst, start, m, stride, index, scale, floor)
	}
}

func addToRows(m []float32, stride int, index []int32, scale, x []float32) {
	if active == portable {
		addToRowsPortable(m, stride, index, scale, x)
	} else {
		addToRowsAVX2(m, stride, index, scale, x)
	}
}

func dotRows(dst, m []float32, stride int, index []int32, x []float32) {
	if active == portable {
		dotRowsPortable(dst, m, stride, index, x)
	} else {
		dotRowsAVX2(dst, m, stride, index, x)
	}
}

func widen(dst []float32, x []byte, scale []float32) {
	if active == portable {
		widenPortable(dst, x, scale)
	} else {
		widenAVX2(dst, x, scale)
	}
}

func gate(dst, dy, y []float32) {
	if active == portable {
		gatePortable(dst, dy, y)
	} else {
		gateAVX2(dst, dy, y)
	}
}

func add(dst, x []float32) {
	if active == portable {
		addPortable(dst, x)
	} else {
		addAVX2(dst, x)
	}
}

func sumSquares(x []float32) float64 {
	if active == portable {
		return sumSquaresPortable(x)
	}
	return sumSquaresAVX2(x)
}

func largest(x []float32, top float32) float32 {
	if active == portable {
		return largestPortable(x, top)
	}
	return largestAVX2(x, top)
}

func total(x []float32) float32 {
	if active == portable {
		return totalPortable(x)
	}
	return totalAVX2(x)
}

func subtract(x []float32, first, second float32) {
	if active == portable {
		subtractPortable(x, first, second)
	} else {
		subtractAVX2(x, first, second)
	}
}

func subtractScaled(dst, x []float32, scale float32) {
	if active == portable {
		subtractScaledPortable(dst, x, scale)
	} else {
		subtractScaledAVX2(dst, x, scale)
	}
}

func exp(x []float32, shift float32) float32 {
	if active == portable {
		return expPortable(x, shift)
	}
	return expAVX2(x, shift)
}

func adam(weight, grad, mean, square []float32, s *AdamStep) {
	if active == portable {
		adamPortable(weight, grad, mean, square, s)
	} else {
		adamAVX2(weight, grad, mean, square, s)
	}
}

//go:noescape
func tileAVX2(t *tile)

//go:noescape
func tileAVX512(t *tile)

//go:noescape
func transposeAVX2(dst []float32, dstRow int, src []float32, srcRow, n int)

//go:noescape
func copyStripAVX2(dst []float32, dstRow int, src []float32, srcRow, n int)

//go:noescape
func sumRowsAVX2(dst, start, m []float32, stride int, index []int32, scale []float32, floor Floor)

//go:noescape
func addToRowsAVX2(m []float32, stride int, index []int32, scale, x []float32)

//go:noescape
func dotRowsAVX2(dst, m []float32, stride int, index []int32, x []float32)

//go:noescape
func widenAVX2(dst []float32, x []byte, scale []float32)

//go:noescape
func gateAVX2(dst, dy, y []float32)

//go:noescape
func addAVX2(dst, x []float32)

//go:noescape
func sumSquaresAVX2(x []float32) float64

//go:noescape
func largestAVX2(x []float32, top float32) float32

//go:noescape
func totalAVX2(x []float32) float32

//go:noescape
func subtractAVX2(x []float32, first, second float32)

//go:noescape
func subtractScaledAVX2(dst, x []float32, scale float32)

//go:noescape
func expAVX2(x []float32, shift float32) float32

//go:noescape
func adamAVX2(weight, grad, mean, square []float32, s *AdamStep)
