package learn

import (
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/models"
)

// Examples holds steps with what the network should answer to them.
type Examples struct {
	Inputs models.Batch
	// Policy is parallel to Inputs.Legal, and Values to the network's.
	Policy, Values []float32
	// Valued says for each row whether its Values are known.
	Valued []bool

	misses []miss
}

// miss is what the loss notes of a row, for the statistics.
type miss struct{ policy, value, entropy, agreed float32 }

// Reset empties the examples and keeps their memory.
func (x *Examples) Reset() {
	x.Inputs.Reset()
	x.Policy, x.Values, x.Valued = x.Policy[:0], x.Values[:0], x.Valued[:0]
}

// Len is the number of rows.
func (x *Examples) Len() int { return len(x.Valued) }

// Add copies a row to the end.
func (x *Examples) Add(observation []byte, legal []env.Action, policy, values []float32, valued bool) {
	x.Inputs.Append(observation, legal)
	x.Policy, x.Values, x.Valued = append(x.Policy, policy...), append(x.Values, values...), append(x.Valued, valued)
}

// CopyRow adds a row of src.
func (x *Examples) CopyRow(src *Examples, row int) {
	size, players := len(src.Inputs.Observations)/src.Len(), len(src.Values)/src.Len()
	from, to := src.Inputs.Span(row)
	x.Add(src.Inputs.Observations[row*size:][:size], src.Inputs.Legal[from:to], src.Policy[from:to], src.Values[row*players:][:players], src.Valued[row])
}

// Teach makes one gradient step on the policy's cross-entropy plus the values'
// squared error. It adds the sums of its statistics, times share, to metrics.
func (x *Examples) Teach(trainer *models.Trainer, learningRate, valueWeight float32, metrics map[string]float64, share float64) error {
	x.misses = slices.Grow(x.misses[:0], x.Len())[:x.Len()]
	loss := func(from, to int, out, grad *models.Output) float64 { return x.loss(from, to, out, grad, valueWeight) }
	if _, err := trainer.Step(&x.Inputs, loss, learningRate); err != nil {
		return err
	}
	var sum miss
	for _, m := range x.misses {
		sum = miss{sum.policy + m.policy, sum.value + m.value, sum.entropy + m.entropy, sum.agreed + m.agreed}
	}
	metrics["policy_loss"] += share * float64(sum.policy)
	metrics["value_loss"] += share * float64(sum.value)
	metrics["entropy"] += share * float64(sum.entropy)
	metrics["accuracy"] += share * float64(sum.agreed)
	return nil
}

func (x *Examples) loss(from, to int, out, grad *models.Output, valueWeight float32) (total float64) {
	share, players := 1/float32(x.Len()), len(x.Values)/x.Len()
	for row := from; row < to; row++ {
		var m miss
		first, end := x.Inputs.Span(row)
		likeliest := first
		for i := first; i < end; i++ {
			m.policy -= x.Policy[i] * out.LogProbs[i]
			m.entropy -= out.Probs[i] * out.LogProbs[i]
			grad.LogProbs[i] = -share * x.Policy[i]
			if out.LogProbs[i] > out.LogProbs[likeliest] {
				likeliest = i
			}
		}
		if x.Policy[likeliest] == slices.Max(x.Policy[first:end]) {
			m.agreed = 1
		}
		if at := row * players; x.Valued[row] {
			m.value = ValueLoss(out.Values[at:][:players], x.Values[at:], grad.Values[at:], share*valueWeight)
		}
		x.misses[row] = m
		total += float64(share * (m.policy + valueWeight*m.value))
	}
	return total
}
