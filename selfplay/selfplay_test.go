package selfplay_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/selfplay"
)

var random = selfplay.Player{Name: "random", Agent: agents.Random()}

// hooked plays at random after a call for each decision.
type hooked func() error

func (h hooked) Act(batch []*env.Decision) error {
	for range batch {
		if err := h(); err != nil {
			return err
		}
	}
	return agents.Random().Act(batch)
}

func config(t *testing.T, episodes, workers int, players ...selfplay.Player) selfplay.Config {
	return selfplay.Config{Game: toy.Race(3, 10), Players: players, Episodes: episodes, Seed: 7, Workers: workers, Out: t.TempDir()}
}

// verify requires the dataset to replay, and result to sum it up.
func verify(t *testing.T, cfg selfplay.Config, result selfplay.Result) datasets.Summary {
	summary, err := datasets.Verify(t.Context(), cfg.Out, func(env.Identity) (env.Game, error) { return cfg.Game, nil })
	require.NoError(t, err)
	reader, err := datasets.Open(cfg.Out)
	require.NoError(t, err)
	want := selfplay.Result{Episodes: summary.Episodes, Steps: summary.Steps, Bytes: summary.Bytes, MeanReturn: make([]float64, 3)}
	plays := map[string]bool{}
	for e, err := range reader.Episodes() {
		require.NoError(t, err)
		play := fmt.Sprint(e.Start, e.Chance)
		for _, step := range e.Steps {
			play += fmt.Sprint(step.Action, step.Chance)
		}
		plays[play] = true
		require.Equal(t, env.EpisodeSeed(cfg.Seed, e.Index), e.Seed)
		require.Equal(t, cfg.Players[len(cfg.Players)-1].Name, e.Agents[2])
		if e.End == datasets.Truncated {
			want.Truncated++
		}
		for seat, earned := range e.Returns {
			want.MeanReturn[seat] += earned
		}
	}
	for seat := range want.MeanReturn {
		want.MeanReturn[seat] /= float64(want.Episodes)
	}
	want.DistinctEpisodes = len(plays)
	require.Equal(t, want, result)
	return summary
}

func TestOneDigestForAnyNumberOfWorkers(t *testing.T) {
	digests := map[string]bool{}
	for _, workers := range []int{1, 2, 7, 0} {
		cfg := config(t, 5000, workers, random, random, selfplay.Player{Name: "third", Agent: agents.Random()})
		result, err := selfplay.Record(t.Context(), cfg)
		require.NoError(t, err)
		summary := verify(t, cfg, result)
		assert.Equal(t, 5000, summary.Episodes)
		assert.False(t, summary.Unfinished)
		digests[summary.Digest] = true
	}
	assert.Len(t, digests, 1)
}

func TestSlowAgentsKeepAllWorkersBusyAndSaveOften(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // the clock is simulated
		const pause, workers = 100 * time.Millisecond, 4
		cfg := config(t, 100, workers, selfplay.Player{Name: "slow", Agent: hooked(func() error { time.Sleep(pause); return nil })})
		began, reports := time.Now(), 0
		cfg.Progress = func(int, int) { reports++ }
		result, err := selfplay.Record(t.Context(), cfg)
		require.NoError(t, err)
		assert.Less(t, time.Since(began), pause*time.Duration(result.Steps)/workers*11/10)
		assert.Equal(t, 100, reports)
		assert.Greater(t, verify(t, cfg, result).Shards, 10)
	})
}

func TestCancellingKeepsWhatIsFinished(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cfg := config(t, 1<<30, 2, random)
	cfg.Progress = func(episodes, _ int) {
		if episodes >= 500 {
			cancel()
		}
	}
	result, err := selfplay.Record(ctx, cfg)
	require.ErrorIs(t, err, context.Canceled)
	assert.GreaterOrEqual(t, result.Episodes, 500)
	assert.True(t, verify(t, cfg, result).Unfinished)
}

func TestAFailingAgentIsNamedAndEarlierEpisodesStay(t *testing.T) {
	decisions := 0
	cfg := config(t, 5000, 1, selfplay.Player{Name: "frail", Agent: hooked(func() error {
		decisions++
		if decisions > 2000 {
			return errors.New("worn out")
		}
		return nil
	})})
	result, err := selfplay.Record(t.Context(), cfg)
	require.Error(t, err)
	assert.Regexp(t, `^agent "frail" in seat \d of episode \d+: worn out$`, err.Error())
	assert.Positive(t, verify(t, cfg, result).Episodes)
}

func TestABadConfigIsRefusedBeforeAnythingIsWritten(t *testing.T) {
	for want, cfg := range map[string]selfplay.Config{
		"needs a game":               {Out: t.TempDir()},
		"each of its 3 seats, not 2": config(t, 1, 0, random, random),
		"at least 1, not 0":          config(t, 0, 0, random),
		"workers must be":            config(t, 1, -1, random),
		"has no agent":               config(t, 1, 0, selfplay.Player{}),
	} {
		cfg.Out = filepath.Join(cfg.Out, "new")
		_, err := selfplay.Record(t.Context(), cfg)
		require.ErrorContains(t, err, want)
		assert.True(t, input.Caused(err))
		assert.NoDirExists(t, cfg.Out)
	}
}

func ExampleRecord() {
	dir, err := os.MkdirTemp("", "games")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	result, err := selfplay.Record(context.Background(), selfplay.Config{
		Game:     toy.RockPaperScissors(),
		Players:  []selfplay.Player{{Name: "random", Agent: agents.Random()}},
		Episodes: 1000,
		Seed:     1,
		Out:      dir,
	})
	fmt.Println(result.Episodes, result.DistinctEpisodes, result.Steps, err)
	// Output: 1000 9 2000 <nil>
}
