package agents

import (
	"math"
	"slices"
	"sync"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/netio"
	"github.com/gry/gry/internal/search"
	"github.com/gry/gry/models"
)

// MaxSimulations is the most that a searching agent spends on one decision.
const MaxSimulations = search.MaxSimulations

// NetworkSearch returns the agent that guides a tree search by net, in a game
// that hides nothing. At temperature 0 it takes the search's best action; at 1
// it samples the search's improved policy.
func NetworkSearch(game env.Game, net *models.Network, simulations int, temperature float64) (env.Agent, error) {
	spec := game.Spec()
	if err := CheckNetwork(spec, net.Config()); err != nil {
		return nil, err
	}
	evaluator := func() search.Evaluator { return search.NewNetwork(spec, net) }
	return newSearching("a network with sims", game, net, evaluator, search.Defaults(spec, simulations), temperature)
}

// MCTS is NetworkSearch with no network: it takes all actions as equally
// likely, and judges a leaf by one game of random play.
func MCTS(game env.Game, simulations int, temperature float64) (env.Agent, error) {
	spec := game.Spec()
	settings := search.Defaults(spec, simulations)
	settings.Considered = max(settings.Considered, simulations/4)
	settings.Noise = 1e-3 // only to break ties
	settings.Exploration = 2
	evaluator := func() search.Evaluator { return search.NewRollouts(spec) }
	return newSearching("mcts", game, nil, evaluator, settings, temperature)
}

// These bound an agent's memory. An edge takes some 30 bytes.
const (
	edgesAtOnce = 1 << 21 // in the trees that are searched side by side
	edgesKept   = 1 << 16 // in a tree that is kept for the next decision
)

type searching struct {
	spec        *env.Spec
	net         *models.Network // nil for rollouts
	temperature float64
	calls       sync.Pool
}

type searchCall struct {
	*search.Searcher
	trees  []*search.Tree
	logits []float32
}

func newSearching(name string, game env.Game, net *models.Network, evaluator func() search.Evaluator, settings search.Settings, temperature float64) (env.Agent, error) {
	if err := search.Check(game.Spec(), name); err != nil {
		return nil, err
	}
	if settings.Simulations < 1 || settings.Simulations > MaxSimulations {
		return nil, input.Errorf("%s needs 1 to %d simulations, not %d", name, MaxSimulations, settings.Simulations)
	}
	if err := checkTemperature(temperature); err != nil {
		return nil, err
	}
	agent := &searching{spec: game.Spec(), net: net, temperature: temperature}
	agent.calls.New = func() any { return &searchCall{Searcher: search.New(game, evaluator(), settings)} }
	return agent, nil
}

func (s *searching) Network() *models.Network { return s.net }

func (s *searching) Act(batch []*env.Decision) error {
	call := s.calls.Get().(*searchCall)
	defer s.calls.Put(call)
	for len(batch) > 0 {
		count := 0
		for edges := 0; count < len(batch) && edges < edgesAtOnce; count++ {
			edges += call.Simulations * len(batch[count].Legal)
		}
		if err := s.search(batch[:count], call); err != nil {
			return err
		}
		batch = batch[count:]
	}
	return nil
}

func (s *searching) search(batch []*env.Decision, call *searchCall) error {
	call.trees = call.trees[:0]
	for _, d := range batch {
		tree, ok := d.Memory.(*search.Tree)
		if !ok {
			tree = new(search.Tree)
		}
		d.Memory, tree.Rand = nil, d.Rand // a failed search leaves no half-grown tree
		call.Find(tree, d)
		call.trees = append(call.trees, tree)
	}
	defer clear(call.trees)
	if err := call.Search(batch[0].Context, call.trees); err != nil {
		return err
	}
	for i, d := range batch {
		s.answer(d, call.trees[i], call)
	}
	return nil
}

func (s *searching) answer(d *env.Decision, tree *search.Tree, call *searchCall) {
	call.logits = call.logits[:0]
	for _, p := range tree.Policy {
		call.logits = append(call.logits, float32(math.Log(float64(p))))
	}
	if netio.ReportRawPolicy(d.Context, call.logits); s.temperature == 0 {
		call.logits[slices.Index(d.Legal, tree.Action)] = 1 // above every other
	}
	choose(d, call.logits, s.temperature)
	for _, value := range tree.Value[:s.spec.Players] {
		d.Values = append(d.Values, value*float32(s.spec.ReturnScale))
	}
	if tree.Edges() <= edgesKept {
		d.Memory, tree.Action = tree, d.Action
	}
}
