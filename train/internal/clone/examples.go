package clone

import (
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/netio"
	"github.com/gry/gry/train/learn"
)

// addEpisode adds the steps that the players chose. The target is the recorded
// policy or else the action, and what each seat went on to earn.
func addEpisode(x *learn.Examples, spec *env.Spec, e *datasets.Episode) {
	var toCome [env.MaxPlayers]float64
	if e.End.Declared() {
		copy(toCome[:], e.Returns)
		for _, step := range e.Steps {
			for seat, reward := range step.Rewards {
				toCome[seat] -= reward
			}
		}
	}
	decided := e.End != datasets.Truncated && e.End != datasets.Unfinished
	var oneHot []float32
	for _, step := range slices.Backward(e.Steps[min(e.Opening, len(e.Steps)):]) {
		var values [env.MaxPlayers]float32
		for seat, reward := range step.Rewards {
			toCome[seat] += reward
			values[netio.ValueIndex(seat, step.Seat, spec.Players)] = float32(toCome[seat] / spec.ReturnScale)
		}
		policy := step.Policy
		if len(policy) == 0 {
			oneHot = append(oneHot[:0], make([]float32, len(step.Legal))...)
			oneHot[slices.Index(step.Legal, step.Action)], policy = 1, oneHot
		}
		x.Add(step.Observation, step.Legal, policy, values[:spec.Players], decided)
	}
}

// addLabels adds the steps that have a label, forced ones too. The actions and
// results of the games are the players', so they are never a target.
func addLabels(x *learn.Examples, spec *env.Spec, e *datasets.Episode) {
	for _, step := range e.Steps {
		if len(step.Policy) == 0 {
			continue
		}
		var values [env.MaxPlayers]float32
		for seat, value := range step.Values {
			values[netio.ValueIndex(seat, step.Seat, spec.Players)] = value / float32(spec.ReturnScale)
		}
		x.Add(step.Observation, step.Legal, step.Policy, values[:spec.Players], len(step.Values) > 0)
	}
}
