package quant

var neon = kernels{"neon", raiseNEON, packNEON, largestNEON, roundNEON, multiplyNEON}

// supported lists the kernels that a level of the float kernels allows.
func supported(level string) []*kernels {
	if level == neon.name {
		return []*kernels{&neon}
	}
	return nil
}

func raiseNEON(largest, x []float32)
func largestNEON(x []float32) float32
func roundNEON(dst []int8, x []float32, factor float32)
func packNEON(dst []int8, stripBytes int, x, factors []float32)
func multiplyNEON(p *product)
