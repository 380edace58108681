package kernel

import "math"

const (
	// tiny is the size below which Adam rounds to zero. Without it the moments
	// of a rarely used weight decay into denormals, which are slow on many CPUs.
	tiny = 1e-15
	// minExponent keeps denormals out of the gradients in the same way.
	minExponent = -50
)

// Widen sets dst[i] to x[i]·scale[i], for any length of x.
func Widen(dst []float32, x []byte, scale []float32) {
	n := len(x) &^ 7
	widen(dst[:n], x[:n], scale[:n])
	widenPortable(dst[n:], x[n:], scale[n:])
}

// Gate is ReLU's gradient: dst is dy where y is positive, and zero elsewhere.
func Gate(dst, dy, y []float32) { gate(padded(dst), dy[:len(dst)], y[:len(dst)]) }

// SumSquares returns Σ x².
func SumSquares(x []float32) float64 { return sumSquares(padded(x)) }

// Exp sets dst[i] to exp(x[i]−shift) and returns their sum. No x[i] exceeds
// shift. x has any length, and dst room for its padding, which is overwritten.
func Exp(dst, x []float32, shift float32) float32 {
	n := (len(x) + 7) &^ 7
	dst = dst[:n]
	for i := copy(dst, x); i < n; i++ {
		dst[i] = float32(math.Inf(-1))
	}
	return exp(dst, shift)
}

// Probabilities sets dst to exp(logProbs), for any length and with no padding.
func Probabilities(dst, logProbs []float32) {
	whole, rest := split(logProbs)
	Exp(dst, whole, 0)
	var last [8]float32
	Exp(last[:], rest, 0)
	copy(dst[len(whole):len(logProbs)], last[:])
}

// LogSoftmax replaces logits, of any length, by their log-probabilities.
// It overwrites scratch, which has room for them with padding.
func LogSoftmax(logits, scratch []float32) {
	whole, rest := split(logits)
	top := logits[0]
	if len(whole) > 0 {
		top = largest(whole, top)
	}
	top = largestPortable(rest, top)
	var logSum float32
	if len(logits) > 1 {
		logSum = float32(math.Log(float64(Exp(scratch, logits, top))))
	}
	// Two subtractions, since top+logSum would lose logSum beside a huge top.
	if len(whole) > 0 {
		subtract(whole, top, logSum)
	}
	subtractPortable(rest, top, logSum)
}

// LogSoftmaxGrad replaces probabilities by the gradient of their logits, given
// that of their logarithms: grad − probs·Σ grad.
func LogSoftmaxGrad(probs, grad []float32) {
	whole, rest := split(grad[:len(probs)])
	sum := totalPortable(rest)
	if len(whole) > 0 {
		sum += total(whole)
		subtractScaled(probs[:len(whole)], whole, sum)
	}
	subtractScaledPortable(probs[len(whole):], rest, sum)
}

// split parts x into whole vectors of eight, and the rest.
func split(x []float32) (whole, rest []float32) { return x[:len(x)&^7], x[len(x)&^7:] }

// AdamStep holds the factors of one Adam update:
//
//	g      = GradScale·grad
//	mean   = Beta1·mean + (1−Beta1)·g
//	square = Beta2·square + (1−Beta2)·g²
//	weight = Keep·weight − Rate·mean/(√square + Epsilon)
type AdamStep struct {
	GradScale, Beta1, Beta2, Keep, Rate, Epsilon float32
}

// Adam updates the weights and their two moments.
func Adam(weight, grad, mean, square []float32, s *AdamStep) {
	n := len(weight)
	adam(padded(weight), grad[:n], mean[:n], square[:n], s)
}

func padded(x []float32) []float32 {
	if len(x)%Lanes != 0 {
		panic("kernel: a vector is not padded")
	}
	return x
}
