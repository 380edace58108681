//go:build amd64 || arm64

package kernel

// Each routine named Vector is in AVX2 on amd64, and in NEON on arm64.

func transpose(l level, dst []float32, dstRow int, src []float32, srcRow, n int) {
	if l == portable {
		transposePortable(dst, dstRow, src, srcRow, n)
	} else {
		transposeVector(dst, dstRow, src, srcRow, n)
	}
}

func copyStrip(l level, dst []float32, dstRow int, src []float32, srcRow, n int) {
	if l == portable {
		copyStripPortable(dst, dstRow, src, srcRow, n)
	} else {
		copyStripVector(dst, dstRow, src, srcRow, n)
	}
}

func sumRows(dst, start, m []float32, stride int, index []int32, scale []float32, floor Floor) {
	if active == portable {
		sumRowsPortable(dst, start, m, stride, index, scale, floor)
	} else {
		sumRowsVector(dst, start, m, stride, index, scale, floor)
	}
}

func dotRows(dst, m []float32, stride int, index []int32, x []float32) {
	if active == portable {
		dotRowsPortable(dst, m, stride, index, x)
	} else {
		dotRowsVector(dst, m, stride, index, x)
	}
}

func widen(dst []float32, x []byte, scale []float32) {
	if active == portable {
		widenPortable(dst, x, scale)
	} else {
		widenVector(dst, x, scale)
	}
}

func gate(dst, dy, y []float32) {
	if active == portable {
		gatePortable(dst, dy, y)
	} else {
		gateVector(dst, dy, y)
	}
}

func sumSquares(x []float32) float64 {
	if active == portable {
		return sumSquaresPortable(x)
	}
	return sumSquaresVector(x)
}

func largest(x []float32, top float32) float32 {
	if active == portable {
		return largestPortable(x, top)
	}
	return largestVector(x, top)
}

func total(x []float32) float32 {
	if active == portable {
		return totalPortable(x)
	}
	return totalVector(x)
}

func subtract(x []float32, first, second float32) {
	if active == portable {
		subtractPortable(x, first, second)
	} else {
		subtractVector(x, first, second)
	}
}

func subtractScaled(dst, x []float32, scale float32) {
	if active == portable {
		subtractScaledPortable(dst, x, scale)
	} else {
		subtractScaledVector(dst, x, scale)
	}
}

func exp(x []float32, shift float32) float32 {
	if active == portable {
		return expPortable(x, shift)
	}
	return expVector(x, shift)
}

func adam(weight, grad, mean, square []float32, s *AdamStep) {
	if active == portable {
		adamPortable(weight, grad, mean, square, s)
	} else {
		adamVector(weight, grad, mean, square, s)
	}
}

//go:noescape
func transposeVector(dst []float32, dstRow int, src []float32, srcRow, n int)

//go:noescape
func copyStripVector(dst []float32, dstRow int, src []float32, srcRow, n int)

//go:noescape
func sumRowsVector(dst, start, m []float32, stride int, index []int32, scale []float32, floor Floor)

//go:noescape
func dotRowsVector(dst, m []float32, stride int, index []int32, x []float32)

//go:noescape
func widenVector(dst []float32, x []byte, scale []float32)

//go:noescape
func gateVector(dst, dy, y []float32)

//go:noescape
func sumSquaresVector(x []float32) float64

//go:noescape
func largestVector(x []float32, top float32) float32

//go:noescape
func totalVector(x []float32) float32

//go:noescape
func subtractVector(x []float32, first, second float32)

//go:noescape
func subtractScaledVector(dst, x []float32, scale float32)

//go:noescape
func expVector(x []float32, shift float32) float32

//go:noescape
func adamVector(weight, grad, mean, square []float32, s *AdamStep)
