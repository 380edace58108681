package clone

import (
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/netio"
	"github.com/gry/gry/models"
	"github.com/gry/gry/train/internal/learn"
)

// examples holds steps with what the network should answer to them.
type examples struct {
	spec   *env.Spec
	inputs models.Batch
	policy []float32 // parallel to inputs.Legal
	values []float32 // parallel to the network's
	rows   []example
}

type example struct {
	// decided says that the episode had a result, and so that values is known.
	decided bool
	// The loss notes these for the statistics.
	policyLoss, valueLoss, agreed float32
}

func (x *examples) reset() {
	x.inputs.Reset()
	x.policy, x.values, x.rows = x.policy[:0], x.values[:0], x.rows[:0]
}

// addEpisode adds the steps that the players chose. The target is the recorded
// policy or else the action, and what each seat went on to earn.
func (x *examples) addEpisode(e *datasets.Episode) {
	players := x.spec.Players
	var toCome [env.MaxPlayers]float64
	if e.End.Declared() {
		copy(toCome[:], e.Returns)
		for _, step := range e.Steps {
			for seat, reward := range step.Rewards {
				toCome[seat] -= reward
			}
		}
	}
	for _, step := range slices.Backward(e.Steps[min(e.Opening, len(e.Steps)):]) {
		var values [env.MaxPlayers]float32
		for seat, reward := range step.Rewards {
			toCome[seat] += reward
			values[netio.ValueIndex(seat, step.Seat, players)] = float32(toCome[seat] / x.spec.ReturnScale)
		}
		x.inputs.Append(step.Observation, step.Legal)
		x.values = append(x.values, values[:players]...)
		x.rows = append(x.rows, example{decided: e.End != datasets.Truncated && e.End != datasets.Unfinished})
		if x.policy = append(x.policy, step.Policy...); len(step.Policy) == 0 {
			x.policy = append(x.policy, make([]float32, len(step.Legal))...)
			x.policy[len(x.policy)-len(step.Legal)+slices.Index(step.Legal, step.Action)] = 1
		}
	}
}

func (x *examples) copyRow(src *examples, row int) {
	size, players := len(src.inputs.Observations)/src.inputs.Len(), x.spec.Players
	from, to := src.inputs.Span(row)
	x.inputs.Append(src.inputs.Observations[row*size:][:size], src.inputs.Legal[from:to])
	x.policy = append(x.policy, src.policy[from:to]...)
	x.values = append(x.values, src.values[row*players:][:players]...)
	x.rows = append(x.rows, src.rows[row])
}

// loss is the policy's cross-entropy plus the values' squared error, as in models.Loss.
func (x *examples) loss(from, to int, out, grad *models.Output, valueWeight float32) float64 {
	share, players, total := 1/float32(len(x.rows)), x.spec.Players, 0.0
	for row := from; row < to; row++ {
		e := example{decided: x.rows[row].decided}
		first, end := x.inputs.Span(row)
		likeliest := first
		for i := first; i < end; i++ {
			e.policyLoss -= x.policy[i] * out.LogProbs[i]
			grad.LogProbs[i] = -share * x.policy[i]
			if out.LogProbs[i] > out.LogProbs[likeliest] {
				likeliest = i
			}
		}
		if x.policy[likeliest] == slices.Max(x.policy[first:end]) {
			e.agreed = 1
		}
		if e.decided {
			at := row * players
			e.valueLoss = learn.ValueLoss(out.Values[at:][:players], x.values[at:], grad.Values[at:], share*valueWeight)
		}
		x.rows[row] = e
		total += float64(share * (e.policyLoss + valueWeight*e.valueLoss))
	}
	return total
}

func (x *examples) report(metrics map[string]float64, weight float64) {
	var sum example
	for _, e := range x.rows {
		sum.policyLoss += e.policyLoss
		sum.valueLoss += e.valueLoss
		sum.agreed += e.agreed
	}
	metrics["policy_loss"] += weight * float64(sum.policyLoss)
	metrics["value_loss"] += weight * float64(sum.valueLoss)
	metrics["accuracy"] += weight * float64(sum.agreed)
}
