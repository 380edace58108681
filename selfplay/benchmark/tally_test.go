package benchmark

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/league"
)

// simulated plays rule sets whose chances of a win are uniform within mean ± spread, with a fifth of the games drawn.
func simulated(random *rand.Rand, rules *ruleSet, baseline string, ruleSets, games int, mean, spread float64) tally {
	var t tally
	for range ruleSets {
		m, chance := &matchup{rules: rules, baseline: baseline}, mean+spread*(2*random.Float64()-1)
		for i := range games {
			o := actor.Outcome{Returns: make([]float64, 2), Path: random.Uint64(), Steps: int(math.Round(100*chance + 40*random.Float64()))}
			if random.IntN(5) > 0 {
				o.Returns[i%m.roundSize()] = math.Copysign(1, chance-random.Float64())
			}
			m.outcomes = append(m.outcomes, o)
		}
		t.add(m)
	}
	return t
}

func TestIntervalsCoverAsTheyClaim(t *testing.T) {
	rules, err := openRuleSet("warcaby", "")
	require.NoError(t, err)
	trials := 500
	if testing.Short() {
		trials = 50
	}
	for name, c := range map[string]struct {
		baseline        string
		ruleSets, games int
		mean, spread    float64
	}{
		"a tier":                  {"b", 40, 8, 0.5, 0.4},
		"a tier of like rules":    {"b", 40, 8, 0.4, 0},
		"a strong agent":          {"b", 40, 8, 0.95, 0.05},
		"a rare value":            {"b", 4, 8, 0.6, 0.3},
		"one rule set":            {"b", 1, 8, 0.7, 0},
		"a survey":                {"", 10, 40, 0.5, 0.3},
		"a survey of one ruleset": {"", 1, 100, 0.55, 0},
	} {
		random, covered := seed.Rand(1, 0), map[string]int{}
		count := func(figure string, e league.Estimate, truth float64) {
			if e.Low <= truth && truth <= e.High {
				covered[figure]++
			}
		}
		for range trials {
			a := simulated(random, rules, c.baseline, c.ruleSets, c.games, c.mean, c.spread)
			b := simulated(random, rules, c.baseline, c.ruleSets, c.games, c.mean-0.1, c.spread)
			count("score", a.score.share(), 0.1+0.8*c.mean)
			count("gap", difference(a.score.share(), b.score.share()), 0.08)
			count("draws", a.draws.share(), 0.2)
			count("length", a.length.steps(a.maxSteps), 100*c.mean+20)
		}
		require.Len(t, covered, 4)
		t.Log(name, covered)
		for figure, n := range covered {
			share := float64(n) / float64(trials)
			assert.GreaterOrEqual(t, share, 0.95-3*math.Sqrt(0.95*0.05/float64(trials)), "%s: %s", name, figure)
			if c.ruleSets >= 10 && !testing.Short() {
				assert.Less(t, share, 0.995, "%s: %s is needlessly wide", name, figure)
			}
		}
	}
}

func TestMoreGamesDoNotHideHowRuleSetsDiffer(t *testing.T) {
	rules, err := openRuleSet("warcaby", "")
	require.NoError(t, err)
	e := simulated(seed.Rand(1, 0), rules, "b", 10, 2000, 0.5, 0.4).score.share()
	assert.Greater(t, e.High-e.Low, 0.15)
}
