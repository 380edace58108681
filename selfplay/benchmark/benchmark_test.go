package benchmark_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/selfplay/benchmark"
)

func small() benchmark.Config {
	return benchmark.Config{
		Settings:  benchmark.Settings{Name: "small", Agent: "alphabeta:depth=1", Games: 4},
		Baselines: []string{"random", "alphabeta:depth=1"},
		Tiers:     []benchmark.Tier{{Name: "train", Rules: []string{"checkers", "russian"}}, {Name: "test", Rules: []string{"italian", "czech"}}},
	}
}

func run(t *testing.T, cfg benchmark.Config) *benchmark.Result {
	r, err := benchmark.Run(t.Context(), cfg)
	require.NoError(t, err)
	r.Seconds = 0
	return r
}

func TestScoresAreTheAgentsByTierRuleSetAndOption(t *testing.T) {
	r := run(t, small())
	assert.Equal(t, 32, r.Games)
	require.Len(t, r.Tiers, 4)
	require.Len(t, r.RuleSets, 8)
	train, test := r.Tiers[0], r.Tiers[2]
	assert.Greater(t, train.Score.Value, 0.8, "against random, from both seats")
	assert.Nil(t, train.Gap)
	assert.InDelta(t, train.Score.Value-test.Score.Value, test.Gap.Value, 1e-9)
	assert.InDelta(t, (r.RuleSets[0].Score.Value+r.RuleSets[2].Score.Value)/2, train.Score.Value, 1e-9)

	values := map[string]benchmark.Score{}
	for _, s := range r.Options {
		assert.Equal(t, s.Games, s.Wins+s.Draws+s.Losses+s.Truncated)
		values[s.Option+"="+s.Value] = s // the last baseline's
	}
	assert.InDelta(t, (r.RuleSets[1].Score.Value+r.RuleSets[5].Score.Value)/2, values["king=short"].Score.Value, 1e-9)
	assert.NotContains(t, values, "first=white")
	assert.NotContains(t, values, "capture=forced", "it does not vary")
}

func TestAnOptionCountsOnlyWhereItHasAnEffect(t *testing.T) {
	r, err := benchmark.Survey(t.Context(), benchmark.SurveyConfig{
		Settings: benchmark.Settings{Agent: "random", Games: 1},
		Rules: []string{
			"warcaby:quiet_limit=100", "warcaby:quiet_limit=30,landing=adjacent", "warcaby:quiet_limit=30,king=short",
			"warcaby:quiet_limit=30,king=short,superking=true,back_capture=yes,last_row=stop",
		},
	})
	require.NoError(t, err)
	var lines []string
	for _, b := range r.Options {
		lines = append(lines, fmt.Sprintf("%s=%s %d", b.Option, b.Value, b.RuleSets))
	}
	assert.Equal(t, []string{
		"back_capture=no 3", "back_capture=yes 1", "king=flying 2", "king=short 2",
		"landing=adjacent 1", "landing=any 2", // a short king has no choice of landing
		"quiet_limit=30 3", "quiet_limit=100 1", "superking=false 3", "superking=true 1",
	}, lines, "last_row matters in one rule set alone")
}

func TestARuleSetsGamesDependOnTheSeedAlone(t *testing.T) {
	cfg := small()
	cfg.Workers = 1
	whole := run(t, cfg)
	cfg.Workers = 3
	assert.Equal(t, whole, run(t, cfg))
	cfg.Tiers = cfg.Tiers[1:]
	part := run(t, cfg)
	assert.Equal(t, whole.RuleSets[4:], part.RuleSets)
	assert.Nil(t, part.Tiers[0].Gap)
	cfg.Seed++
	assert.NotEqual(t, part.RuleSets, run(t, cfg).RuleSets)
}

type firstAction struct{}

func (firstAction) Act(batch []*env.Decision) error {
	for _, d := range batch {
		d.Action = d.Legal[0]
	}
	return nil
}

func TestADeterministicAgentsRepeatsAreNoSamples(t *testing.T) {
	cfg := benchmark.SurveyConfig{Rules: []string{"checkers"}, Settings: benchmark.Settings{
		Agent: "first", Games: 40, NewAgent: func(env.Game) (env.Agent, error) { return firstAction{}, nil },
	}}
	r, err := benchmark.Survey(t.Context(), cfg)
	require.NoError(t, err)
	assert.Equal(t, 40, r.Overall.Games)
	cfg.Opening = new(0)
	r, err = benchmark.Survey(t.Context(), cfg)
	require.NoError(t, err)
	assert.Equal(t, []int{1, 39}, []int{r.Overall.Games, r.Overall.Repeats})
}

func TestASurveyFindsWhoWinsAndHowSoon(t *testing.T) {
	r, err := benchmark.Survey(t.Context(), benchmark.SurveyConfig{
		Settings: benchmark.Settings{Agent: "random", Games: 20, Opening: new(0)},
		Rules:    []string{"warcaby:fen=W:Wc3:Bd4", "warcaby:max_steps=6"},
	})
	require.NoError(t, err)
	won, cut := r.RuleSets[0], r.RuleSets[1]
	assert.Equal(t, []float64{0, 1, 1}, []float64{won.DrawRate.Value, won.FirstMoveAdvantage.Value, won.Length.Value})
	assert.Equal(t, []float64{1, 0, 6}, []float64{cut.DrawRate.Value, cut.FirstMoveAdvantage.Value, cut.Length.Value})
	assert.Equal(t, 20, cut.Truncated)
	assert.InDelta(t, 3.5, r.Overall.Length.Value, 1e-9)
}

// The lengths are those of italian and pool before their correction.
func TestACorrectionOfAPresetChangesNoGameOfItsEarlierRules(t *testing.T) {
	r, err := benchmark.Survey(t.Context(), benchmark.SurveyConfig{
		Settings: benchmark.Settings{Agent: "alphabeta:depth=1", Games: 4},
		Rules:    []string{"italian:repetition=3", "pool:quiet_limit=0"},
	})
	require.NoError(t, err)
	assert.Equal(t, []float64{132, 71.25}, []float64{r.RuleSets[0].Length.Value, r.RuleSets[1].Length.Value})
}

func TestTheReportKeepsNamesAsText(t *testing.T) {
	cfg := small()
	cfg.Agent, cfg.Out = "<b>mine</b>", filepath.Join(t.TempDir(), "out")
	cfg.NewAgent = func(env.Game) (env.Agent, error) { return agents.Random(), nil }
	page, err := os.ReadFile(run(t, cfg).Report)
	require.NoError(t, err)
	assert.Contains(t, string(page), "&lt;b&gt;mine")
	assert.NotContains(t, string(page), "<b>")
	assert.NotContains(t, string(page), "ZgotmplZ")
	assert.Equal(t, 3, strings.Count(string(page), "<table>"))
	assert.FileExists(t, filepath.Join(cfg.Out, "result.json"))
	_, err = benchmark.Run(t.Context(), cfg)
	assert.True(t, input.Caused(err), "the folder is taken: %v", err)
}

func TestAnInterruptionStopsTheGames(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cfg := small()
	cfg.Games, cfg.Progress = 2000, func(int, int) { cancel() }
	_, err := benchmark.Run(ctx, cfg)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestRuleSetsOfEachKindOfGame(t *testing.T) {
	ruleSets := func(name string, count int) []string {
		game, err := draughts.New(name)
		require.NoError(t, err)
		names, err := benchmark.RuleSets(game, count, 0)
		require.NoError(t, err)
		return names
	}
	assert.Equal(t, []string{"checkers"}, ruleSets("english", 5))
	assert.Len(t, ruleSets("warcaby:rules=house-1-pairs", 50), 40)
	assert.Subset(t, ruleSets("warcaby:rules=house-1-pairs", 40), ruleSets("warcaby:rules=house-1-pairs", 5))
	drawn := ruleSets("warcaby:rules=random,max_steps=99", 7)
	assert.Len(t, drawn, 7)
	assert.Contains(t, drawn[0], "max_steps=99")
}

func TestTheSuitesDefaultTiers(t *testing.T) {
	tiers, err := benchmark.House()
	require.NoError(t, err)
	var names []string
	for _, tier := range tiers {
		names = append(names, tier.Name)
		assert.Len(t, tier.Rules, 40)
		assert.NotContains(t, tier.Rules, "checkers")
	}
	assert.Equal(t, []string{"train", "combinations", "pairs", "values"}, names)
}
