package selfplay_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/selfplay"
)

// answering is an agent that answers each decision by a function.
type answering func(d *env.Decision)

func (answer answering) Act(batch []*env.Decision) error {
	for _, d := range batch {
		answer(d)
	}
	return nil
}

// toLabel records random games, and returns the config that labels them with agent.
func toLabel(t *testing.T, cfg selfplay.Config, agent env.Agent) selfplay.LabelConfig {
	cfg.Players, cfg.Out = []selfplay.Player{random}, t.TempDir()
	_, err := selfplay.Record(t.Context(), cfg)
	require.NoError(t, err)
	return selfplay.LabelConfig{Dataset: cfg.Out, Game: cfg.Game, Labeller: selfplay.Player{Name: "teacher", Agent: agent}, Out: t.TempDir()}
}

func episodesIn(t *testing.T, dir string) (episodes []*datasets.Episode) {
	reader, err := datasets.Open(dir)
	require.NoError(t, err)
	for e, err := range reader.Episodes() {
		require.NoError(t, err)
		episodes = append(episodes, e.Clone())
	}
	return episodes
}

func gamesIn(t *testing.T, dir string) []*datasets.Episode {
	episodes := episodesIn(t, dir)
	for _, e := range episodes {
		for i := range e.Steps {
			e.Steps[i].Policy, e.Steps[i].Values, e.Steps[i].Report = nil, nil, nil
		}
	}
	return episodes
}

// checkCopy requires the copy to replay, to hold the source's first games, and result to sum it up.
func checkCopy(t *testing.T, cfg selfplay.LabelConfig, result selfplay.LabelResult) datasets.Summary {
	summary, err := datasets.Verify(t.Context(), cfg.Out, func(env.Identity) (env.Game, error) { return cfg.Game, nil })
	require.NoError(t, err)
	require.Equal(t, gamesIn(t, cfg.Dataset)[:summary.Episodes], gamesIn(t, cfg.Out))
	want := selfplay.LabelResult{Episodes: summary.Episodes, Steps: summary.Steps, Bytes: summary.Bytes}
	for _, e := range episodesIn(t, cfg.Out) {
		for _, step := range e.Steps {
			want.Labelled, want.Valued = want.Labelled+min(len(step.Policy), 1), want.Valued+min(len(step.Values), 1)
		}
	}
	require.Equal(t, want, result)
	return summary
}

func label(t *testing.T, cfg selfplay.LabelConfig) (selfplay.LabelResult, datasets.Summary) {
	result, err := selfplay.Label(t.Context(), cfg)
	require.NoError(t, err)
	return result, checkCopy(t, cfg, result)
}

func TestLabelsKeepTheGamesAndDoNotDependOnWorkers(t *testing.T) {
	for _, c := range []struct {
		game, agent string
		starts      []string
	}{
		{"checkers:max_steps=40", "engine:net=none,nodes=100", []string{"W:WK18,22:B6,14,15,7", "B:W30,K9:B1,2"}},
		{"checkers:rules=random,max_steps=30", "alphabeta:depth=2", nil},
		{"warcaby:capture=huff,max_steps=20", "mcts:sims=8,temperature=1", nil},
		{"troniki:players=3", "scripted", nil},
	} {
		t.Run(c.game, func(t *testing.T) {
			game, err := catalog.Open(c.game)
			require.NoError(t, err)
			agent, err := (&agentcatalog.Opener{Game: game}).Open(t.Context(), c.agent)
			require.NoError(t, err)
			cfg := toLabel(t, selfplay.Config{Game: game, Episodes: 20, Opening: 2, Openings: c.starts}, agent)
			cfg.Workers = 1
			result, one := label(t, cfg)
			assert.Equal(t, []int{20, result.Steps}, []int{result.Episodes, result.Labelled})
			cfg.Workers, cfg.Out = 7, t.TempDir()
			_, many := label(t, cfg)
			assert.Equal(t, one.Digest, many.Digest)
			assert.False(t, many.Unfinished)
		})
	}
}

func TestALabelIsTheAgentsAnswerAtThatStep(t *testing.T) {
	cfg := toLabel(t, selfplay.Config{Game: toy.Nim(20), Episodes: 300, Opening: 1}, answering(func(d *env.Decision) {
		agreed, _ := d.Memory.(int)
		d.Action, d.Memory = d.Legal[0], agreed+1
		d.Values = append(d.Values, float32(slices.Index(d.Observation, 1)), float32(agreed))
		d.Report = env.Report{Depth: 3, Line: []env.Action{d.Action, 9}}
	}))
	label(t, cfg)
	for _, e := range episodesIn(t, cfg.Out) {
		var agreed [2]float32
		for _, step := range e.Steps {
			require.Equal(t, []float32{1, 0, 0}[:len(step.Legal)], step.Policy)
			require.Equal(t, []float32{float32(slices.Index(step.Observation, 1)), agreed[step.Seat]}, step.Values)
			require.Equal(t, &env.Report{Depth: 3, Line: []env.Action{0}}, step.Report)
			agreed[step.Seat]++
			if step.Action != 0 {
				agreed[step.Seat] = 0
			}
		}
	}
}

func TestMissingValuesAreBackedUpAlongTheLabellersOwnActions(t *testing.T) {
	stones := func(observation []byte) int { return slices.Index(observation, 1) }
	cfg := toLabel(t, selfplay.Config{Game: toy.Nim(9), Episodes: 100}, answering(func(d *env.Decision) {
		d.Action = d.Legal[0]
		if left := stones(d.Observation); left%3 == 0 {
			d.Values = append(d.Values, float32(left), -float32(left))
		}
	}))
	label(t, cfg)
	for _, e := range episodesIn(t, cfg.Out) {
		for i, step := range e.Steps {
			left := stones(step.Observation)
			want := []float32{float32(left - left%3), -float32(left - left%3)}
			if left < 3 {
				want = []float32{float32(e.Returns[0]), float32(e.Returns[1])}
			}
			takesMore := func(s datasets.Step) bool { return s.Action != 0 }
			if slices.ContainsFunc(e.Steps[i:min(i+left%3, len(e.Steps))], takesMore) {
				want = nil
			}
			require.Equal(t, want, step.Values, "step %d of episode %d", i, e.Index)
		}
	}

	cfg.Out, cfg.Labeller.Agent = t.TempDir(), answering(func(d *env.Decision) { d.Action = d.Legal[0] })
	result, _ := label(t, cfg)
	assert.Zero(t, result.Valued, "an agent that gives no values gets none")
}

func TestTheLabellerSeesOnlyWhatItsSeatMay(t *testing.T) {
	hidden, err := catalog.Open("troniki:players=3")
	require.NoError(t, err)
	for _, game := range []env.Game{hidden, toy.RockPaperScissors()} {
		label(t, toLabel(t, selfplay.Config{Game: game, Episodes: 3}, answering(func(d *env.Decision) {
			d.Action = d.Legal[0]
			assert.True(t, d.State == nil || game != hidden && !d.State.(env.Concealer).Concealed())
		})))
	}
}

func TestTheSeedChangesOnlyTheLabels(t *testing.T) {
	cfg := toLabel(t, selfplay.Config{Game: toy.Race(3, 10), Episodes: 200}, answering(func(d *env.Decision) { d.Action = d.Legal[d.Rand.IntN(2)] }))
	var digests []string
	for _, c := range [][2]int{{0, 1}, {0, 5}, {1, 1}} {
		cfg.Seed, cfg.Workers, cfg.Out = uint64(c[0]), c[1], t.TempDir()
		_, summary := label(t, cfg)
		digests = append(digests, summary.Digest)
	}
	assert.Equal(t, digests[0], digests[1])
	assert.NotEqual(t, digests[0], digests[2])
}

// rewrite replaces the dataset to label by one with changed episodes.
func rewrite(t *testing.T, cfg *selfplay.LabelConfig, change func(*datasets.Episode)) {
	episodes := episodesIn(t, cfg.Dataset)
	cfg.Dataset = t.TempDir()
	w, err := datasets.Create(cfg.Dataset, datasets.NewHeader(cfg.Game, nil, 0))
	require.NoError(t, err)
	for _, e := range episodes {
		change(e)
		require.NoError(t, w.Write(e))
	}
	require.NoError(t, w.Finish())
}

func TestDeclaredEndsPlayersAndTagsAreKept(t *testing.T) {
	cfg := toLabel(t, selfplay.Config{Game: toy.Nim(20), Episodes: 100}, agents.Random())
	rewrite(t, &cfg, func(e *datasets.Episode) {
		r := datasets.NewRecorder(cfg.Game)
		r.Reset(e.Seed)
		for _, step := range e.Steps[:e.Index%4] {
			require.NoError(t, r.Step(&env.Decision{Action: step.Action}))
		}
		end := datasets.Resigned + datasets.End(e.Index%6)
		*e = *r.Episode()
		e.End, e.Reason, e.Returns = end, "declared", []float64{-1, 1}
		e.Agents, e.Tags = []string{"Ala", end.String()}, []datasets.Tag{{Key: "Event", Value: end.String()}}
	})
	result, _ := label(t, cfg)
	assert.Equal(t, 150, result.Labelled)
}

// endgameOnly covers a game of Nim from three stones on.
type endgameOnly struct{ env.Agent }

func (endgameOnly) Covers(d *env.Decision) bool { return slices.Index(d.Observation, 1) <= 3 }

func TestAPartialAgentLeavesOtherStepsWithoutALabel(t *testing.T) {
	cfg := toLabel(t, selfplay.Config{Game: toy.Nim(9), Episodes: 30}, agents.Epsilon(endgameOnly{agents.Random()}, 0.1))
	label(t, cfg)
	for _, e := range episodesIn(t, cfg.Out) {
		for _, step := range e.Steps {
			require.Equal(t, slices.Index(step.Observation, 1) <= 3, len(step.Policy) > 0)
		}
	}
}

func TestCancelledLabellingKeepsWhatIsFinished(t *testing.T) {
	cfg := toLabel(t, selfplay.Config{Game: toy.Race(3, 10), Episodes: 500}, agents.Random())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	counted := 0
	cfg.Workers, cfg.Progress = 1, func(done, _ int) {
		counted = done
		cancel()
	}
	steps := 0
	cfg.Labeller.Agent = hooked(func() error {
		steps++
		if steps > 100 {
			<-ctx.Done()
		}
		return nil
	})
	result, err := selfplay.Label(ctx, cfg)
	require.ErrorIs(t, err, context.Canceled)
	assert.True(t, checkCopy(t, cfg, result).Unfinished)
	assert.Equal(t, counted, result.Episodes)
}

func TestAFaultyLabellerIsNamed(t *testing.T) {
	for cause, agent := range map[string]env.Agent{
		"broken":           hooked(func() error { return errors.New("broken") }),
		"gave up: died":    answering(func(d *env.Decision) { d.Forfeit = "died" }),
		"illegal action 7": answering(func(d *env.Decision) { d.Action = 7 }),
		"1 values":         answering(func(d *env.Decision) { d.Action, d.Values = 0, []float32{1} }),
	} {
		cfg := toLabel(t, selfplay.Config{Game: toy.Nim(9), Episodes: 3}, agent)
		_, err := selfplay.Label(t.Context(), cfg)
		assert.ErrorContains(t, err, `agent "teacher" in seat 0 of episode 0`)
		assert.ErrorContains(t, err, cause)
	}
}

func TestLabellingRefusesWhatItCannotReplay(t *testing.T) {
	for cause, spoil := range map[string]func(*selfplay.LabelConfig){
		"its game is race":          func(cfg *selfplay.LabelConfig) { cfg.Game = toy.Nim(3) },
		"needs a game and an agent": func(cfg *selfplay.LabelConfig) { cfg.Labeller.Agent = nil },
		"already in use":            func(cfg *selfplay.LabelConfig) { cfg.Out = cfg.Dataset },
		"does not follow the rules": func(cfg *selfplay.LabelConfig) {
			rewrite(t, cfg, func(e *datasets.Episode) { e.Chance[0] = 1 - e.Chance[0] })
		},
		"damaged": func(cfg *selfplay.LabelConfig) {
			require.NoError(t, os.Truncate(filepath.Join(cfg.Dataset, "shard-000000.gry"), 600))
		},
	} {
		cfg := toLabel(t, selfplay.Config{Game: toy.Race(2, 10), Episodes: 50}, agents.Random())
		out := cfg.Out
		spoil(&cfg)
		_, err := selfplay.Label(t.Context(), cfg)
		assert.ErrorContains(t, err, cause)
		assert.True(t, input.Caused(err), cause)
		left, err := os.ReadDir(out)
		require.NoError(t, err)
		assert.Empty(t, left)
	}
}
