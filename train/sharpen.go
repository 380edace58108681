package train

import (
	"context"
	"math"

	"github.com/gry/gry/agents"
)

// sharpen scales the final policy's logits by the power of two that leaves it
// least exploitable. The entropy bonus that keeps self-play from cycling leaves small
// chances of a blunder, and a best response drags a game out until one comes.
func (r *run) sharpen(ctx context.Context) error {
	const sharpest = 32
	if !r.Config.Sharpen || r.exact == nil || r.Sharpness != 0 {
		return nil
	}
	best, lowest := 1.0, math.Inf(1)
	for factor := 1.0; factor <= sharpest; factor *= 2 {
		agent, err := agents.Policy(r.Game, r.net, agents.DefaultTemperature(r.Game)/factor)
		if err != nil {
			return err
		}
		exploitability, err := r.exact.exploitability(ctx, agent)
		if err != nil {
			return err
		}
		if exploitability != nil && *exploitability < lowest {
			best, lowest = factor, *exploitability
		}
	}
	r.Sharpness, r.Final = best, false
	r.net.ScalePolicy(float32(best))
	return nil
}

// unsharpen undoes sharpen, for a run that is to train on.
func (r *run) unsharpen() {
	if r.Sharpness != 0 {
		r.net.ScalePolicy(float32(1 / r.Sharpness))
		r.Sharpness, r.Final = 0, false
	}
}
