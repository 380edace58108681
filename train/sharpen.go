package train

import (
	"context"
	"math"

	"github.com/gry/gry/agents"
)

// sharpen scales the final policy's logits by the power of two that leaves it
// least exploitable. The entropy bonus that keeps self-play honest leaves small
// chances of a blunder, and a best reply drags a game out until one comes.
func (r *run) sharpen(ctx context.Context) error {
	const sharpest = 32
	if !r.Config.Sharpen || r.exact == nil || r.Sharpness != 0 {
		return nil
	}
	best, least := 1.0, math.Inf(1)
	for factor := 1.0; factor <= sharpest; factor *= 2 {
		agent, err := agents.Network(r.Game, r.net, agents.DefaultTemperature(r.Game)/factor)
		if err != nil {
			return err
		}
		exploitability, err := r.exact.exploitability(ctx, agent)
		if err != nil {
			return err
		}
		if exploitability != nil && *exploitability < least {
			best, least = factor, *exploitability
		}
	}
	r.Sharpness = best
	r.net.ScalePolicy(float32(best))
	return nil
}

// blunt undoes sharpen, for a run that is to train on.
func (r *run) blunt() {
	if r.Sharpness != 0 {
		r.net.ScalePolicy(float32(1 / r.Sharpness))
		r.Sharpness = 0
	}
}
