package quant

import "golang.org/x/sys/cpu"

// AVX-512 has its own product, and so its own order of packed weights. The rest is AVX2.
var (
	avx2   = kernels{"avx2", raiseAVX2, packAVX2, largestAVX2, roundAVX2, multiplyAVX2}
	avx512 = kernels{"avx512", raiseAVX2, packAVX512, largestAVX2, roundAVX2, multiplyAVX512}
)

// supported lists the kernels that a level of the float kernels allows, fastest first.
func supported(level string) []*kernels {
	switch {
	case level == avx512.name && cpu.X86.HasAVX512BW:
		return []*kernels{&avx512, &avx2}
	case level == portable.name:
		return nil
	}
	return []*kernels{&avx2}
}

func raiseAVX2(largest, x []float32)
func largestAVX2(x []float32) float32
func roundAVX2(dst []int8, x []float32, factor float32)
func packAVX2(dst []int8, stripBytes int, x, factors []float32)
func packAVX512(dst []int8, stripBytes int, x, factors []float32)
func multiplyAVX2(p *product)
func multiplyAVX512(p *product)
