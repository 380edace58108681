package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestResumeDamageAndSalvage(t *testing.T) {
	t.Chdir(t.TempDir())
	const record = "selfplay checkers --agent random --seed 2 "
	succeed(t, record+"--episodes 30 --out whole")
	succeed(t, record+"--episodes 10 --out parts")
	assert.Equal(t, 10.0, succeed(t, record+"--episodes 30 --resume --out parts")["resumed"])
	assert.Equal(t, 30.0, succeed(t, record+"--resume --out parts")["episodes"], "the number last asked for")
	assert.Equal(t, succeed(t, "verify whole")["digest"], succeed(t, "verify parts")["digest"])

	require.NoError(t, os.Truncate("parts/shard-000000.gry", 500))
	refuse(t, "verify parts", "episodes; gry export --skip-damaged")
	refuse(t, record+"--episodes 40 --resume --out parts", "shard-000000.gry is damaged")
	refuse(t, "export whole parts --format jsonl --out rows", "add --skip-damaged")
	intact := succeed(t, "info parts")
	assert.Len(t, intact["damaged"], 1)
	for _, format := range []string{"parquet", "jsonl", "minari", "pdn"} {
		exported := succeed(t, "export whole parts --skip-damaged --format "+format+" --out "+format+"-v0")
		assert.Equal(t, 30+intact["episodes"].(float64), exported["episodes"], format)
		assert.Equal(t, intact["damaged"], exported["damaged"], format)
	}
}

func TestExportFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "selfplay checkers --agent random --agent scripted --episodes 20 --out games")
	wins := succeed(t, "info games")["by_seat"].([]any)[1].(map[string]any)["wins"]
	assert.Equal(t, wins, succeed(t, "export games --format PDN --agent scripted --seat 0,1 --result Win --out wins.pdn")["episodes"])
	splits := succeed(t, "export games --format parquet --test-fraction 0.5 --seed 1 --out table")["splits"].(map[string]any)
	test := succeed(t, "export games --format pdn --test-fraction 0.5 --seed 1 --split test --out test.pdn")
	assert.Equal(t, map[string]any{"test": splits["test"]}, test["splits"])

	for line, cause := range map[string]string{
		"--format minari --out cards":                          "like cards-v0",
		"--format parquet --out x.parquet --test-fraction 0.1": "cannot hold both splits",
		"--format pdn --out x.pdn --test-fraction 0.1":         "cannot hold both splits",
		"--format pdn --out x.pdn --agent random --seat 1":     "no episode passes",
		"--format parquet --out x.jsonl":                       "would be a folder of .parquet files",
		"--format parquet --out x --workers -1":                "workers",
		"--format jsonl --out x --agent scriptd":               "did you mean scripted",
		"--format jsonl --out x --result=":                     "cannot be empty",
		"--format onnx --out x --seat 0":                       "--seat is for datasets",
		"--format onnx --out x games":                          "one run, not 2",
	} {
		refuse(t, "export games "+line, cause)
	}
}

func TestExportWarnsOnlyOfWhatIsWrong(t *testing.T) {
	t.Chdir(t.TempDir())
	const record = "selfplay checkers --agent random --episodes 3 --out "
	for _, rest := range []string{"games", "same", "other --seed 1"} {
		succeed(t, record+rest)
	}
	_, warning, _ := gry(t, "export", "games", "other", "same", "--format", "jsonl", "--out", "all")
	assert.Contains(t, warning, "same has the agents and seed of games")
	assert.NotContains(t, warning, "other has")

	_, warning, _ = gry(t, "export", "games/shard-000000.gry", "--format", "jsonl", "--out", "part")
	assert.NotContains(t, warning, "unfinished")
	card, err := os.ReadFile("part/README.md")
	require.NoError(t, err)
	assert.Contains(t, string(card), "| one shard |")
}

func TestDuplicatesAreCountedKeptTogetherAndDropped(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "train checkers --steps 1000 --out run")
	for _, line := range []string{"selfplay checkers --agent run --episodes 20 --out greedy", "info greedy"} {
		text, warning, _ := gry(t, strings.Fields(line)...)
		assert.Regexp(t, `Distinct: +1\n`, text)
		assert.Regexp(t, "only 1 distinct among the 20 episodes.*temperature=1", warning)
	}
	assert.Equal(t, 1.0, succeed(t, "selfplay checkers --agent run --episodes 30 --resume --out greedy")["distinct_episodes"])
	varied := succeed(t, "selfplay checkers --agent run:temperature=1 --episodes 10 --seed 1 --out varied")
	assert.Equal(t, []any{10.0, false}, []any{varied["distinct_episodes"], varied["repetitive"]})
	tiny := succeed(t, "selfplay checkers:max_steps=2 --agent random --episodes 2000 --out tiny")
	assert.Equal(t, []any{49.0, false}, []any{tiny["distinct_episodes"], tiny["repetitive"]})

	split := succeed(t, "export greedy --format parquet --test-fraction 0.5 --out split")
	assert.Len(t, split["splits"], 1)
	assert.Positive(t, split["moved_duplicates"])
	for _, format := range []string{"parquet", "jsonl", "minari", "pdn"} {
		exported := succeed(t, "export greedy varied --drop-duplicates --format "+format+" --out "+format+"-v0")
		assert.Equal(t, []any{11.0, 29.0}, []any{exported["episodes"], exported["dropped_duplicates"]}, format)
		if format != "pdn" {
			card, err := os.ReadFile(format + "-v0/README.md")
			require.NoError(t, err)
			assert.Contains(t, string(card), "Duplicates dropped: 29.")
		}
	}
}

func TestInfoTellsGamesFromFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	trained := succeed(t, "train checkers --steps 1000 --out checkers")
	rules, warning, _ := gry(t, "info", "checkers")
	assert.Contains(t, rules, "Options")
	assert.Contains(t, warning, "write ./checkers")
	info := succeed(t, "info ./checkers")
	assert.Equal(t, []any{"run", trained["steps"]}, []any{info["kind"], info["steps"]})
	assert.Contains(t, info["metrics"], "entropy")
	assert.Equal(t, succeed(t, "info checkers/games"), info["recorded"])
	text, _, _ := gry(t, "info", "./checkers")
	assert.Contains(t, text, "A run of ppo on checkers")

	refuse(t, "info runs/gone", "cannot read runs/gone")
	refuse(t, "info checkers/checkpoint.gry", "is a file")
	refuse(t, "info .", "is not a dataset")
	refuse(t, "info chekers", "did you mean checkers")
}

func TestALeagueIsSummedUpAndItsGamesExport(t *testing.T) {
	t.Chdir(t.TempDir())
	const play = "league checkers --agent random --agent scripted --games 4 "
	played := succeed(t, play+"--record --out cup")
	info := succeed(t, "info cup")
	assert.Equal(t, []any{"league", played["ratings"]}, []any{info["kind"], info["ratings"]})
	assert.Equal(t, 4.0, info["recorded"].(map[string]any)["episodes"])
	assert.Equal(t, 2.0, succeed(t, "export cup --format jsonl --agent scripted --seat 0 --out cup.jsonl")["episodes"])
	assert.Equal(t, []any{"random", "scripted"}, info["recorded"].(map[string]any)["agents"])
	succeed(t, "export cup --format minari --out cup-v0")
	for path, want := range map[string]string{"cup-v0/README.md": "| random, scripted |", "cup-v0/data/metadata.json": `"algorithm_name": "random, scripted"`} {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Contains(t, string(text), want)
	}
	refuse(t, "selfplay checkers --agent random --resume --out cup/games", "its agents are unnamed")

	succeed(t, play+"--out bare")
	assert.Nil(t, succeed(t, "info bare")["recorded"])
	refuse(t, "verify bare", "only with --record")
	refuse(t, "export bare --format jsonl --out x", "only with --record")
}

func TestResumeFollowsACheckpointsContent(t *testing.T) {
	t.Chdir(t.TempDir())
	const record = "selfplay checkers --resume --out games --episodes "
	succeed(t, "train checkers --steps 1000 --out run")
	succeed(t, record+"1 --agent run")
	require.NoError(t, os.Rename("run", "moved"))
	succeed(t, record+"2 --agent moved")
	succeed(t, "train checkers --steps 1000 --seed 1 --out run")
	refuse(t, record+"3 --agent run", `the agent "run" has changed`)
}

func TestFENIsExportedOnlyWhereItExists(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "selfplay checkers:fen=W:W18:B14 --agent random --episodes 1 --out boards")
	succeed(t, "export boards --fen --format jsonl --out boards.jsonl")
	rows, err := os.ReadFile("boards.jsonl")
	require.NoError(t, err)
	assert.Contains(t, string(rows), `"fen":"W:W18:B14","mid_move":false}`)

	succeed(t, "selfplay troniki --agent random --episodes 1 --out cards")
	refuse(t, "export cards --fen --format parquet --out table", "troniki has no written positions")
	refuse(t, "export boards --fen --format pdn --out table", "--fen is for")
	assert.NoDirExists(t, "table")
}

func TestOutputsTakeNamesOfAnyLegalLength(t *testing.T) {
	t.Chdir(t.TempDir())
	long := func(end string) string { return strings.Repeat("a", 255-len(end)) + end }
	succeed(t, "selfplay checkers:max_steps=4 --agent random --episodes 2 --out", long(""))
	for _, format := range []string{"pdn", "jsonl", "parquet"} {
		succeed(t, "export --format "+format+" --out "+long("."+format), long(""))
		assert.FileExists(t, long("."+format))
		_, stderr, status := gry(t, "export", long(""), "--format", format, "--out", "a"+long("."+format))
		assert.Equal(t, exitBadInput, status, stderr)
	}
	succeed(t, "render checkers --out", long(".svg"))
	succeed(t, "perft checkers --depth 1 --memprofile", long(".pprof"))
}
