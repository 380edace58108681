package netio

import (
	"context"
	"math"
)

type rawPolicyKey struct{}

// WithRawPolicy returns a context for one decision. A network or a search that
// answers it leaves in dst its probabilities before any temperature, which at
// temperature 0 the decision's Policy does not show.
func WithRawPolicy(ctx context.Context, dst *[]float32) context.Context {
	return context.WithValue(ctx, rawPolicyKey{}, dst)
}

// ReportRawPolicy fills the dst of WithRawPolicy, if ctx has one. ctx may be nil.
func ReportRawPolicy(ctx context.Context, logProbs []float32) {
	if ctx == nil {
		return
	}
	if dst, ok := ctx.Value(rawPolicyKey{}).(*[]float32); ok {
		*dst = (*dst)[:0]
		for _, logProb := range logProbs {
			*dst = append(*dst, float32(math.Exp(float64(logProb))))
		}
	}
}
