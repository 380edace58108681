package league_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
)

var racers = map[string]env.Agent{"random": agents.Random(), "leap": always(toy.Leap), "walk": always(toy.Walk), "quit": quitter("<b>tired</b>")}

// race configures a league of the racers with these names.
func race(seats, games int, out, names string) league.Config {
	cfg := league.Config{Game: toy.Race(seats, 100), Games: games, Seed: 9, Out: out}
	for name := range strings.FieldsSeq(names) {
		cfg.Players = append(cfg.Players, selfplay.Player{Name: name, Agent: racers[name]})
	}
	return cfg
}

// persistent runs a league, and returns what follows from its games alone, and how many it played.
func persistent(t *testing.T, cfg league.Config) (*league.Result, int) {
	t.Helper()
	result := play(t, cfg)
	played := result.Played
	result.Played, result.Out, result.Report, result.Dataset = 0, "", "", ""
	return result, played
}

func digest(t *testing.T, cfg league.Config) string {
	summary, err := datasets.Verify(t.Context(), filepath.Join(cfg.Out, "games"), func(env.Identity) (env.Game, error) { return cfg.Game, nil })
	require.NoError(t, err)
	require.False(t, summary.Unfinished)
	return summary.Digest
}

func TestAGrownLeagueEqualsOnePlayedAtOnce(t *testing.T) {
	for seats, pairings := range map[int][2]int{1: {2, 4}, 2: {1, 6}, 3: {1, 6}} {
		want, _ := persistent(t, race(seats, 50, "", "random leap walk quit"))
		dir := t.TempDir()
		_, played := persistent(t, race(seats, 21, dir, "walk random"))
		assert.Equal(t, 21*pairings[0], played)
		grown, played := persistent(t, race(seats, 50, dir, "random leap walk quit"))
		assert.Equal(t, 50*pairings[1]-21*pairings[0], played)
		assert.Equal(t, want, grown)

		turned, played := persistent(t, race(seats, 10, dir, "quit walk leap random"))
		assert.Zero(t, played)
		assert.Equal(t, want.Ratings, turned.Ratings)
		loaded, err := league.Load(dir)
		require.NoError(t, err)
		assert.Equal(t, turned.Pairs, loaded.Pairs)
	}
}

// killed returns a copy of the folder as it was after some games, with a torn last frame.
func killed(t *testing.T, cfg league.Config, after int) string {
	dir, copied := t.TempDir(), false
	cfg.Progress = func(played, _ int) {
		if played >= after && !copied {
			require.NoError(t, os.CopyFS(dir, os.DirFS(cfg.Out)))
			copied = true
		}
	}
	play(t, cfg)
	log := filepath.Join(dir, "outcomes.log")
	info, err := os.Stat(log)
	require.NoError(t, err)
	require.NoError(t, os.Truncate(log, info.Size()-5))
	return dir
}

func TestAKillChangesNeitherResultNorDataset(t *testing.T) {
	for _, test := range []*league.SPRT{nil, {Elo1: 20, Alpha: 0.01, Beta: 0.01}} {
		for _, seats := range []int{1, 2} {
			for _, record := range []bool{false, true} {
				cfg := race(seats, 1000, t.TempDir(), "leap random")
				cfg.SPRT, cfg.Record, cfg.Workers = test, record, 1
				resumed := cfg
				resumed.Out, resumed.Workers = killed(t, cfg, 40), 5
				_, err := league.Load(resumed.Out)
				require.NoError(t, err)
				want, played := persistent(t, cfg)
				assert.Zero(t, played)
				got, played := persistent(t, resumed)
				assert.Equal(t, want, got)
				if record {
					assert.Equal(t, digest(t, cfg), digest(t, resumed))
				} else {
					assert.Less(t, played, got.Games)
				}
			}
		}
	}
}

func TestAnInterruptedLeagueKeepsItsGames(t *testing.T) {
	whole, cfg := race(2, 300, t.TempDir(), "leap random walk"), race(2, 300, t.TempDir(), "walk leap random")
	whole.Record, cfg.Record, cfg.Workers = true, true, 1 // many workers might finish first
	ctx, cancel := context.WithCancel(t.Context())
	kept := 0
	cfg.Progress = func(played, _ int) { kept = played; cancel() }
	_, err := league.Run(ctx, cfg)
	require.ErrorIs(t, err, context.Canceled)
	cfg.Progress, cfg.Record = nil, false
	_, played := persistent(t, cfg)
	assert.Equal(t, 900-kept, played)
	play(t, whole)
	assert.Equal(t, digest(t, whole), digest(t, cfg))
}

func TestTheLogAndTheDatasetMeetAgainAfterAPowerCut(t *testing.T) {
	for _, stale := range []string{"outcomes.log", "games"} {
		cfg := race(2, 20, t.TempDir(), "leap random")
		cfg.Record = true
		play(t, cfg)
		early := t.TempDir()
		require.NoError(t, os.CopyFS(early, os.DirFS(cfg.Out)))
		cfg.Games = 60
		want, _ := persistent(t, cfg)
		wantDigest := digest(t, cfg)
		for _, name := range []string{"league.json", stale} {
			require.NoError(t, os.RemoveAll(filepath.Join(cfg.Out, name)))
			require.NoError(t, os.Rename(filepath.Join(early, name), filepath.Join(cfg.Out, name)))
		}
		got, played := persistent(t, cfg)
		assert.Equal(t, []any{want, 40, wantDigest}, []any{got, played, digest(t, cfg)})
	}
}

func TestDeletingTheDatasetLosesNoOutcome(t *testing.T) {
	cfg := race(2, 20, t.TempDir(), "leap random")
	cfg.Record = true
	play(t, cfg)
	require.NoError(t, os.RemoveAll(filepath.Join(cfg.Out, "games")))
	cfg.Record = false
	assert.Zero(t, play(t, cfg).Played)
}

func TestAgentsAreKnownByContent(t *testing.T) {
	cfg := race(2, 10, t.TempDir(), "random")
	net := func(name, id string) league.Config {
		with := cfg
		with.Players = []selfplay.Player{cfg.Players[0], {Name: name, ID: id, Agent: racers[id]}}
		return with
	}
	play(t, net("net", "walk"))
	assert.Zero(t, play(t, net("moved", "walk")).Played)
	changed := play(t, net("moved", "leap"))
	assert.Equal(t, 10, changed.Played)
	assert.Equal(t, []string{"moved", "moved (version 1)"}, []string{changed.Pairs[0].B, changed.Pairs[1].B})
}

func TestEarlierAgentsAreRecalledOrSitOut(t *testing.T) {
	dir := t.TempDir()
	play(t, race(2, 10, dir, "random walk quit"))
	cfg, warnings := race(2, 10, dir, "leap"), ""
	cfg.Warn = func(message string) { warnings += message }
	cfg.Recall = func(_ context.Context, name string) (selfplay.Player, error) {
		if name == "quit" {
			return selfplay.Player{}, errors.New("gone")
		}
		return selfplay.Player{Agent: racers[name], ID: strings.Replace(name, "walk", "other", 1)}, nil
	}
	result := play(t, cfg)
	assert.Equal(t, []int{10, 4, 4}, []int{result.Played, len(result.Pairs), len(result.Ratings)})
	assert.Regexp(t, `"walk" .*changed.*"quit" .*gone`, warnings)
}

func TestAnotherLeagueOrADamagedOneIsRefusedUnchanged(t *testing.T) {
	edit := func(name, old, now string) func(*league.Config) {
		return func(cfg *league.Config) {
			path := filepath.Join(cfg.Out, name)
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(data), old, now, 1)), 0o600))
		}
	}
	for cause, change := range map[string]func(*league.Config){
		"the game race:players=2": func(cfg *league.Config) { cfg.Game = toy.Nim(20) },
		"the seed 9, not 1":       func(cfg *league.Config) { cfg.Seed = 1 },
		"an opening of 0, not 2":  func(cfg *league.Config) { cfg.Opening = 2 },
		"cannot record":           func(cfg *league.Config) { cfg.Record = true },
		"did you mean leap":       func(cfg *league.Config) { cfg.Anchor = "lep" },
		"up to 20000000 games":    func(cfg *league.Config) { *cfg = race(2, 10_000_000, cfg.Out, "walk") },
		"newer":                   edit("league.json", `"version": 1`, `"version": 99`),
		"checksum":                edit("league.json", `"seed": 9`, `"seed": 8`),
		"damaged at byte 0":       edit("outcomes.log", "leap", "leaf"),
	} {
		cfg := race(2, 10, t.TempDir(), "leap random")
		play(t, cfg)
		dir := cfg.Out
		change(&cfg)
		contents := func() (all string) {
			for _, name := range []string{"league.json", "outcomes.log", "result.json"} {
				data, err := os.ReadFile(filepath.Join(dir, name))
				require.NoError(t, err)
				all += string(data)
			}
			return all
		}
		before := contents()
		_, err := league.Run(t.Context(), cfg)
		require.ErrorContains(t, err, cause)
		assert.True(t, input.Caused(err), cause)
		assert.Equal(t, before, contents(), cause)
	}
}

func TestOneFolderTakesOneCommandAtATime(t *testing.T) {
	cfg := race(2, 2, t.TempDir(), "leap random")
	second := cfg
	var refusal error
	cfg.Progress = func(int, int) { _, refusal = league.Run(t.Context(), second) }
	play(t, cfg)
	assert.ErrorContains(t, refusal, "in use by a running command")
}

func TestCopiesOfAnAgentKeepTheirNames(t *testing.T) {
	cfg := race(2, 4, t.TempDir(), "")
	twin := func(name string) selfplay.Player {
		return selfplay.Player{Name: name, ID: "leap", Agent: racers["leap"]}
	}
	cfg.Players = []selfplay.Player{twin("a"), twin("b")}
	play(t, cfg)
	cfg.Players = cfg.Players[1:]
	pair := play(t, cfg).Pairs[0]
	assert.Equal(t, []string{"b", "a"}, []string{pair.A, pair.B})
}

func TestAnAnchorThatChangedIsPointedOut(t *testing.T) {
	cfg, warnings := race(2, 4, t.TempDir(), "random leap"), []string{}
	cfg.Anchor, cfg.Warn = "leap", func(message string) { warnings = append(warnings, message) }
	play(t, cfg)
	cfg.Players[1].ID = "retrained"
	play(t, cfg)
	play(t, cfg)
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], `anchor on "leap (version 1)"`)
}

func TestAnAgentThatStartsAProgramIsNeverRecalled(t *testing.T) {
	for _, name := range []string{"hub:cmd=engine", "HUB:time=1,CMD=engine"} {
		cfg, warning := race(2, 2, t.TempDir(), "walk"), ""
		cfg.Players = append(cfg.Players, selfplay.Player{Name: name, Agent: racers["leap"]})
		play(t, cfg)
		cfg.Players, cfg.Games, cfg.Warn = cfg.Players[:1], 4, func(message string) { warning = message }
		cfg.Recall = func(context.Context, string) (selfplay.Player, error) {
			return selfplay.Player{Agent: racers["leap"]}, nil
		}
		assert.Zero(t, play(t, cfg).Played)
		assert.Contains(t, warning, "starts a program")
	}
}

func TestAnUnfinishedLeagueSaysHowManyGamesAreMissing(t *testing.T) {
	cfg := race(2, 10, t.TempDir(), "leap random walk")
	assert.Zero(t, play(t, cfg).MissingGames)
	cfg.Games, cfg.Workers = 300, 1
	dir := killed(t, cfg, 100)
	result, err := league.Load(dir)
	require.NoError(t, err)
	assert.Equal(t, 900-result.Games, result.MissingGames)
	assert.Contains(t, result.Notes()[0], fmt.Sprintf("unfinished: it lacks %d of its 900 games", result.MissingGames))
	for name, want := range map[string]string{"report.html": "Games yet to be played: 870.", "result.json": `"missing_games": 870`} {
		left, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		assert.Contains(t, string(left), want)
		finished, err := os.ReadFile(filepath.Join(cfg.Out, name))
		require.NoError(t, err)
		assert.NotContains(t, string(finished), "Unfinished league")
	}

	cfg = race(2, 310, cfg.Out, "leap random")
	assert.Equal(t, 20, play(t, cfg).MissingGames, "walk sits out")
	cfg.Players[0].ID = "retrained"
	assert.Equal(t, 10+310, play(t, cfg).MissingGames, "the old leap will never play again")
}

func TestATestIsUnfinishedUntilItDecidesOrRunsOut(t *testing.T) {
	cfg := race(2, 5000, t.TempDir(), "leap random")
	cfg.SPRT = &league.SPRT{Elo1: 20, Alpha: 0.01, Beta: 0.01}
	result, err := league.Load(killed(t, cfg, 20))
	require.NoError(t, err)
	assert.Equal(t, 5000-result.Games, result.MissingGames)
	assert.Contains(t, result.Notes()[0], "The test is unfinished")
	assert.Zero(t, play(t, cfg).MissingGames)

	cfg.Games, cfg.Out = 4, ""
	result = play(t, cfg)
	assert.Equal(t, []any{"neither", 0}, []any{result.SPRT.Accepted, result.MissingGames})
}

// failing returns an error for every batch.
type failing string

func (f failing) Act([]*env.Decision) error { return errors.New(string(f)) }

func TestOnlyALastingCauseKeepsAnAgentUnmeasured(t *testing.T) {
	cfg := race(1, 2, t.TempDir(), "random walk")
	play(t, cfg)
	solved := 0
	cfg.Solve = func(ctx context.Context) (*solve.Solution, error) {
		solved++
		return solve.Solve(ctx, cfg.Game, solve.Options{})
	}
	rating := func(result *league.Result, agent string) league.Rating {
		return result.Ratings[slices.IndexFunc(result.Ratings, func(r league.Rating) bool { return r.Agent == agent })]
	}
	for _, broken := range []env.Agent{failing("out of order"), quitter("out of order")} {
		cfg.Players[0].Agent = broken
		assert.Contains(t, rating(play(t, cfg), "random").Unmeasured, "out of order")
		stored, err := league.Load(cfg.Out)
		require.NoError(t, err)
		assert.Empty(t, rating(stored, "random").Unmeasured)
	}
	cfg.Players[0].Agent = agents.Random()
	play(t, cfg)
	result := play(t, cfg)
	assert.Equal(t, 3, solved)
	assert.Positive(t, *rating(result, "random").Exploitability)
	assert.Contains(t, rating(result, "walk").Unmeasured, "does not state its action probabilities")
}
