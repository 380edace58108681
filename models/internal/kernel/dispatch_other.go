//go:build !amd64 && !arm64

package kernel

func supported() []level { return []level{portable} }

func runTile(_ level, _ int, t *tile) { tilePortable(t) }

func transpose(_ level, dst []float32, dstRow int, src []float32, srcRow, n int) {
	transposePortable(dst, dstRow, src, srcRow, n)
}

func copyStrip(_ level, dst []float32, dstRow int, src []float32, srcRow, n int) {
	copyStripPortable(dst, dstRow, src, srcRow, n)
}

func sumRows(dst, start, m []float32, stride int, index []int32, scale []float32, floor Floor) {
	sumRowsPortable(dst, start, m, stride, index, scale, floor)
}

func dotRows(dst, m []float32, stride int, index []int32, x []float32) {
	dotRowsPortable(dst, m, stride, index, x)
}

func widen(dst []float32, x []byte, scale []float32) { widenPortable(dst, x, scale) }

func gate(dst, dy, y []float32) { gatePortable(dst, dy, y) }

func sumSquares(x []float32) float64 { return sumSquaresPortable(x) }

func largest(x []float32, top float32) float32 { return largestPortable(x, top) }

func total(x []float32) float32 { return totalPortable(x) }

func subtract(x []float32, first, second float32) { subtractPortable(x, first, second) }

func subtractScaled(dst, x []float32, scale float32) { subtractScaledPortable(dst, x, scale) }

func exp(x []float32, shift float32) float32 { return expPortable(x, shift) }

func adam(weight, grad, mean, square []float32, s *AdamStep) {
	adamPortable(weight, grad, mean, square, s)
}
