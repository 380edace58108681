package rollout

import (
	"fmt"

	"github.com/gry/gry/agents/engine"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay/internal/actor"
)

// EngineConfig describes self-play by an [engine.Engine]. The evaluator must be a *models.Network for it.
type EngineConfig struct {
	// A move gets Nodes, and NodeGrowth more for each iteration so far.
	Nodes      int
	NodeGrowth float64
	// QuietLimit, unless it is 0, adjudicates a draw after so many moves without a capture or a man's advance.
	QuietLimit int
}

func (c *EngineConfig) check(game env.Game) error {
	if c.Nodes < 1 || !(c.NodeGrowth >= 0) || c.QuietLimit < 0 {
		return input.Errorf("the engine's self-play takes at least one node, and no negative growth or quiet limit, not %+v", *c)
	}
	_, err := engine.NewFeatures(game)
	return err
}

func (c *EngineConfig) newAgent(game env.Game, evaluator models.Evaluator, iteration uint64) (env.Agent, error) {
	const maxNodes = 1 << 30
	net, ok := evaluator.(*models.Network)
	if !ok {
		return nil, input.Errorf("the engine plays only with a *models.Network, not a %T", evaluator)
	}
	nodes := min(float64(c.Nodes)+c.NodeGrowth*float64(iteration), maxNodes)
	return engine.New(game, engine.Config{Network: net, Limits: env.Limits{Nodes: int(nodes)}})
}

func (c *EngineConfig) adjudicate(s *actor.Slot) {
	if c.QuietLimit > 0 && !s.Done() && s.Env.State().(*draughts.State).QuietMoves() >= c.QuietLimit {
		s.AdjudicateDraw(fmt.Sprintf("a draw after %d moves without progress", c.QuietLimit))
	}
}
