package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/subset"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/cluster"
	"github.com/gry/gry/selfplay/league"
	"github.com/gry/gry/train"
)

// inRules1 works in a copy of what the first release wrote under version 1 of
// italian, which drew at a position's third occurrence, and of pool, which had no quiet_limit.
func inRules1(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "rules-1"))))
	t.Chdir(dir)
}

func warnings(t *testing.T, line string) string {
	t.Helper()
	_, stderr, status := gry(t, strings.Fields(line)...)
	require.Zero(t, status, stderr)
	return stderr
}

func printed(t *testing.T, line string) string {
	t.Helper()
	stdout, stderr, status := gry(t, strings.Fields(line)...)
	require.Zero(t, status, stderr)
	return stdout
}

const goesOn = "was begun under version 1 of the rules of italian"

func TestDatasetsOfEarlierRulesVerifyAndGrowUnderThem(t *testing.T) {
	inRules1(t)
	const record = " --agent alphabeta:depth=2,epsilon=0.02 --episodes 8 --out "
	const steps = 1111.0 // as the release played all 8 episodes
	assert.Contains(t, warnings(t, "selfplay italian --resume"+record+"fixed"), goesOn)
	assert.InDelta(t, steps, succeed(t, "verify fixed")["steps"], 0)
	assert.InDelta(t, steps, succeed(t, "selfplay italian:repetition=3"+record+"same")["steps"], 0)
	assert.NotEqual(t, steps, succeed(t, "selfplay italian"+record+"corrected")["steps"])
	refuse(t, "selfplay italian:repetition=5 --resume"+record+"fixed", "its game is italian")

	succeed(t, "export fixed same --format jsonl --out joined")
	refuse(t, "export fixed corrected --format jsonl --out apart", "versions 1 and 2")
	refuse(t, "export same corrected --format jsonl --out apart", "their games are")

	succeed(t, "export fixed --format pdn --out fixed.pdn")
	assert.Equal(t, "italian:repetition=3", succeed(t, "import italian fixed.pdn --out imported")["game"])
	assert.InDelta(t, steps, succeed(t, "verify imported")["steps"], 0)
	succeed(t, "label fixed --agent alphabeta:depth=1 --out labelled")
	succeed(t, "verify labelled")
}

func TestRulesDrawnUnderAnEarlierVersionVerifyAndGrow(t *testing.T) {
	inRules1(t)
	assert.Equal(t, "italian:back_move=true", firstEpisode(t, "drawn-warcaby").Rules, "which is spelt otherwise today")
	for _, dir := range []string{"drawn-italian", "drawn-warcaby"} {
		game := succeed(t, "info", dir)["game"].(string)
		succeed(t, "selfplay --agent random --seed 1 --episodes 9 --resume --out "+dir, game)
		assert.InDelta(t, 9, succeed(t, "verify", dir)["episodes"], 0)
		succeed(t, "export --format pdn --out "+dir+".pdn", dir)
		assert.InDelta(t, 9, succeed(t, "import warcaby "+dir+".pdn --out "+dir+"-again")["episodes"], 0)
	}
	assert.InDelta(t, 6, succeed(t, "import warcaby drawn.pdn --out imported")["episodes"], 0)
	assert.Equal(t, "italian:back_move=true", firstEpisode(t, "imported").Rules)
}

func TestPDNKeepsTheVersionOfItsRules(t *testing.T) {
	inRules1(t)
	const steps = 113.0 // by kings alone, so past today's limit
	assert.InDelta(t, steps, succeed(t, "verify kings")["steps"], 0)
	succeed(t, "import pool kings.pdn --out imported")
	assert.InDelta(t, steps, succeed(t, "verify imported")["steps"], 0)
	assert.Contains(t, printed(t, "info imported"), "(rules version 1)")

	succeed(t, "selfplay pool --agent random --episodes 1 --out new")
	succeed(t, "export new --format pdn --out new.pdn")
	assert.Equal(t, "pool", succeed(t, "import pool new.pdn --out again")["game"])
	assert.Contains(t, printed(t, "info again"), "pool (rules version 2)")

	for version, reason := range map[string]string{"3": "this program has version 2", "0": "not a number from 1", "new": "not a number from 1"} {
		require.NoError(t, os.WriteFile("bad.pdn", []byte(`[GryGame "pool"][GryVersion "`+version+`"] 1. 11-15 *`), 0o600))
		refuse(t, "import pool bad.pdn --out bad", reason)
	}
}

func TestATablebaseOfEarlierRulesGrowsUnderThem(t *testing.T) {
	t.Chdir(t.TempDir())
	old, err := catalog.Rebuild(env.Identity{Name: "pool", Version: 1})
	require.NoError(t, err)
	_, err = tablebase.Build(t.Context(), tablebase.Config{Game: old, Pieces: 2, Dir: "tables"})
	require.NoError(t, err)
	assert.Contains(t, warnings(t, "tablebase pool --pieces 3 --out tables"), "was begun under version 1 of the rules of pool")
	assert.InDelta(t, 3, succeed(t, "info tables")["pieces"], 0)
	repaired, err := tablebase.Build(t.Context(), tablebase.Config{Game: today(t, "pool"), Pieces: 3, Dir: "tables"})
	require.NoError(t, err)
	assert.Equal(t, old.Spec(), repaired.Game().Spec())

	_, err = league.Run(t.Context(), league.Config{Game: today(t, "pool"), Players: playersOf(t, old, "random", "scripted"), Games: 2, Tablebase: repaired})
	assert.ErrorContains(t, err, "has the draw counters of pool:quiet_limit=0, not those of pool")
}

func TestARunAndALeagueOfEarlierRulesGoOnUnderThem(t *testing.T) {
	inRules1(t)
	assert.Contains(t, warnings(t, "selfplay italian --agent run --episodes 1 --out new"), "under version 1 of its rules, and is to play version 2")
	assert.NotContains(t, warnings(t, "selfplay italian:repetition=3 --agent run --episodes 1 --out old"), "was trained on")

	assert.Contains(t, warnings(t, "train italian --resume --steps 128 --out run"), goesOn)
	succeed(t, "train --resume --steps 192 --out run")
	assert.Contains(t, warnings(t, "league italian --agent run --agent engine:depth=2 --out league"), goesOn)
	for _, dir := range []string{"run/games", "league/games"} {
		succeed(t, "verify", dir)
		assert.Contains(t, printed(t, "info "+dir), "italian (rules version 1)")
	}
}

func today(t *testing.T, name string) env.Game {
	game, err := catalog.Open(name)
	require.NoError(t, err)
	return game
}

func playersOf(t *testing.T, game env.Game, names ...string) []selfplay.Player {
	players, err := task.OpenPlayers(t.Context(), &agentcatalog.Opener{Game: game}, names)
	require.NoError(t, err)
	return players
}

// The kings of this dataset play on past today's quiet_limit.
const oldKings = `pool:fen="W:WK29,K30:BK2"`

func TestAGoProgramResumesADatasetOfEarlierRulesWithTodaysGame(t *testing.T) {
	game := today(t, oldKings)
	byName := func(id env.Identity) (env.Game, error) { return catalog.Open(id.Name) }
	for name, worker := range map[string]*cluster.WorkerConfig{"here": nil, "on a worker": {}, "on a worker that opens names": {Games: byName}} {
		t.Run(name, func(t *testing.T) {
			inRules1(t)
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			var working sync.WaitGroup
			defer working.Wait()
			defer cancel()
			cfg := selfplay.Config{Game: game, Players: playersOf(t, game, "alphabeta:depth=3,epsilon=0.02"), Episodes: 8, Seed: 2, Out: "kings", Resume: true}
			if worker != nil {
				c, err := cluster.Open(ctx, cluster.Config{Listen: "0"})
				require.NoError(t, err)
				t.Cleanup(c.Close)
				cfg.Cluster, worker.URL = c, c.URL()
				working.Go(func() {
					_, err := cluster.Work(ctx, *worker)
					assert.NoError(t, err)
				})
			}
			result, err := selfplay.Record(ctx, cfg)
			require.NoError(t, err)
			assert.Equal(t, 1102, result.Steps, "as the release played all 8 episodes")
			_, err = datasets.Verify(ctx, "kings", byName)
			require.NoError(t, err)

			_, err = selfplay.Label(ctx, selfplay.LabelConfig{Dataset: "kings", Game: game, Labeller: playersOf(t, game, "random")[0], Out: "labelled"})
			require.NoError(t, err)
			picked, err := subset.Open(ctx, subset.Config{Dirs: []string{"labelled"}})
			require.NoError(t, err)
			assert.NoError(t, picked.AddFEN(byName))
		})
	}
}

func TestAGoProgramGrowsALeagueOfEarlierRulesWithTodaysGame(t *testing.T) {
	inRules1(t)
	game, warned := today(t, "italian"), ""
	warn := func(message string) { warned += message }
	cfg, err := league.Defaults(game, "league", nil)
	require.NoError(t, err)
	cfg.Players, cfg.Warn = playersOf(t, game, "random", "scripted", "mcts:sims=4"), warn
	result, err := league.Run(t.Context(), cfg)
	require.NoError(t, err)
	assert.Equal(t, 4, result.Played)
	assert.Equal(t, 1, strings.Count(warned, goesOn))
	assert.InDelta(t, 6, succeed(t, "verify league/games")["episodes"], 0)

	job := train.PSROJob{Job: train.Job{Game: game, Out: "league", Warn: warn}, Responses: 1}
	job.Config, err = train.PSROConfig(game, "league")
	require.NoError(t, err)
	job.Config.Steps, job.Config.For.Duration, job.Config.Workers = 64, 0, 1
	_, err = train.PSRO(t.Context(), job)
	require.NoError(t, err)
	assert.Equal(t, 2, strings.Count(warned, goesOn))
	trained, err := task.RunGame(filepath.Join("league", "responses", "1"))
	require.NoError(t, err)
	assert.Equal(t, env.Identity{Name: "italian", Version: 1}, trained.Spec().Identity)
}
