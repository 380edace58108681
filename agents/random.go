package agents

import (
	"slices"

	"github.com/gry/gry/env"
)

// Random returns the agent that picks uniformly among the legal actions.
func Random() env.Agent { return random{} }

type random struct{}

func (random) Act(batch []*env.Decision) error {
	for _, d := range batch {
		d.Action = anyOf(d, d.Legal)
		share := 1 / float32(len(d.Legal))
		for range d.Legal {
			d.Policy = append(d.Policy, share)
		}
	}
	return nil
}

// anyOf picks uniformly, and draws nothing where there is no choice.
func anyOf(d *env.Decision, actions []env.Action) env.Action {
	if len(actions) == 1 {
		return actions[0]
	}
	return actions[d.Rand.IntN(len(actions))]
}

// appendUniform gives d the policy that picks uniformly among some of its actions.
func appendUniform(d *env.Decision, actions []env.Action) {
	for _, action := range d.Legal {
		var p float32
		if slices.Contains(actions, action) {
			p = 1 / float32(len(actions))
		}
		d.Policy = append(d.Policy, p)
	}
}

// dropOverruledLine empties a reported line that the decision's action no longer begins.
func dropOverruledLine(d *env.Decision) {
	if line := d.Report.Line; len(line) > 0 && line[0] != d.Action {
		d.Report.Line = line[:0]
	}
}

// Epsilon returns an agent that acts at random with probability epsilon, and
// otherwise as agent does. Its policy is that of the mixture.
func Epsilon(agent env.Agent, epsilon float64) env.Agent {
	if epsilon <= 0 {
		return agent
	}
	return &noisy{agent, min(epsilon, 1)}
}

type noisy struct {
	agent   env.Agent
	epsilon float64
}

func (n *noisy) Unwrap() env.Agent { return n.agent }

func (n *noisy) Act(batch []*env.Decision) error {
	if err := n.agent.Act(batch); err != nil {
		return err
	}
	for _, d := range batch {
		if d.Forfeit != "" {
			continue
		}
		if len(d.Legal) > 1 && d.Rand.Float64() < n.epsilon {
			d.Action = anyOf(d, d.Legal)
			dropOverruledLine(d)
		}
		for i, p := range d.Policy {
			d.Policy[i] = float32(float64(p)*(1-n.epsilon) + n.epsilon/float64(len(d.Legal)))
		}
	}
	return nil
}
