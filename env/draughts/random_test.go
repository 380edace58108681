package draughts

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/rules"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/seed"
)

func sampledState(e *env.Env, n int) *State {
	e.Reset(env.EpisodeSeed(1, n))
	return e.State().(*State)
}

func TestRandomRulesKeepTheDefaultHalfTheTime(t *testing.T) {
	const episodes = 2000
	e := env.New(open(t, "warcaby:rules=random,size=10,capture=forced,back_move=true"))
	var flying, short, plain, first int
	for n := range episodes {
		r := &sampledState(e, n).sample.Rules
		require.True(t, r.Side() == 10 && r.Lines == rules.Diagonal && r.Capture == rules.Forced && r.BackMove)
		require.True(t, !r.Superking || r.King == rules.Short)
		flying, short = flying+int(bit(r.King == rules.Flying)), short+int(bit(r.King == rules.Short))
		plain, first = plain+int(bit(len(r.Priority.Items()) == 0)), first+int(bit(r.First == rules.Black))
	}
	assert.InDeltaSlice(t, []int{episodes / 2, episodes / 6, episodes / 2, episodes / 2}, []int{flying, short, plain, first}, episodes/25)
}

func TestEpisodePlaysTheRulesThatItNames(t *testing.T) {
	for _, name := range []string{"warcaby:rules=random", "warcaby:rules=presets-8x8", `checkers:rules=random,superking=true,fen="W:WS30,21-24:B5-12"`} {
		e, random := env.New(open(t, name)), seed.Rand(7, 0)
		assert.Empty(t, open(t, name).start.Variant())
		for n := range 30 {
			variant := sampledState(e, n).Variant()
			require.Equal(t, canonical(variant), open(t, variant).Spec().Name)
			fixed := env.New(open(t, variant+map[bool]string{true: ",", false: ":"}[strings.Contains(variant, ":")]+"observe_rules=true"))
			for !e.Done() && e.Steps() < 100 {
				require.Equal(t, fixed.Legal(), e.Legal(), variant)
				require.Equal(t, observation(fixed.State().(*State), 0), observation(e.State().(*State), 0), variant)
				a := e.Legal()[random.IntN(len(e.Legal()))]
				for _, each := range []*env.Env{e, fixed} {
					_, err := each.Step(a)
					require.NoError(t, err)
				}
			}
		}
	}
}

func TestObservedRulesTellRuleSetsApart(t *testing.T) {
	e, names := env.New(open(t, "warcaby:rules=random,first=black,rows=3")), map[string]string{}
	for n := range 1000 {
		s := sampledState(e, n)
		features := string(observation(s, 0)[s.game.layout.rules:])
		require.LessOrEqual(t, len(features), maxRuleFeatures)
		if other, found := names[features]; found {
			require.Equal(t, other, s.Variant())
		}
		names[features] = s.Variant()
	}
	seen := map[string]bool{}
	for _, name := range presetNames() {
		if s := stateAt(t, name+":observe_rules=true,size=8,lines=diagonal", "start"); name != "canadian" {
			features := string(observation(s, 0)[s.game.layout.rules:])
			assert.False(t, seen[features], name)
			seen[features] = true
		}
	}
}

func TestSplits(t *testing.T) {
	const episodes = 1000
	all, held := env.New(open(t, "warcaby:rules=random")), 0
	for n := range episodes {
		held += int(bit(rules.SplitOf(sampledState(all, n).Variant()) == rules.Test))
	}
	assert.InDelta(t, episodes/10, held, episodes/30)
	for name, want := range map[string]rules.Split{
		"warcaby:split=train": rules.Train, "warcaby:split=test": rules.Test, "italian:split=test": rules.Test, "pool:split=test": rules.Test,
	} {
		e := env.New(open(t, name+",rules=random,max_steps=9"))
		for n := range 50 {
			drawn, err := option.Parse(sampledState(e, n).Variant())
			require.NoError(t, err)
			drawn.Pairs = slices.DeleteFunc(drawn.Pairs, func(p option.Pair) bool { return p.Key == "first" })
			drawn.Pairs = append(drawn.Pairs, option.Pair{Key: "first", Value: "black"})
			require.Equal(t, want, rules.SplitOf(open(t, drawn.String()).OriginalName()))
		}
	}
}

func TestSplitWithNoRuleSetIsRefused(t *testing.T) {
	name := "warcaby:rules=random"
	for _, o := range open(t, "warcaby").Options() {
		if o.Key != "rules" && o.Key != "split" && o.Key != "fen" {
			name += "," + o.Key + "=" + o.Value
		}
	}
	assert.Equal(t, "warcaby", open(t, name+",split=train").start.Variant())
	_, err := New(name + ",split=test")
	assert.ErrorContains(t, err, "no rule set")
}

var limitEpisodes = flag.Int("worklimit.episodes", 20, "how many random episodes of each game to watch for the work limit")

// TestPresetsStayFarFromTheWorkLimit also logs, given many episodes, how often random rules meet it.
func TestPresetsStayFarFromTheWorkLimit(t *testing.T) {
	names := presetNames()
	if *limitEpisodes > 20 {
		names = append(names, "warcaby:rules=random", "warcaby:rules=random,size=10", "warcaby:rules=random,lines=straight", "warcaby:rules=random,lines=both")
	}
	for _, name := range names {
		e, random, met, maxWork := env.New(open(t, name)), seed.Rand(8, 0), 0, 0
		for n := range *limitEpisodes {
			for s := sampledState(e, n); !e.Done(); maxWork = max(maxWork, s.captureSearch.work) {
				_, err := e.Step(e.Legal()[random.IntN(len(e.Legal()))])
				require.NoError(t, err)
			}
			met += int(bit(e.Truncation() == workLimitReason))
		}
		t.Logf("%s met the limit in %d of %d episodes; the largest search had %d states", name, met, *limitEpisodes, maxWork)
		if !strings.Contains(name, "random") {
			assert.Less(t, maxWork, WorkLimit/10, name)
		}
	}
}
