package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/datasets"
)

// openingsOf returns the distinct starts of a dataset's episodes, and the random steps of the last.
func openingsOf(t *testing.T, dir string) (starts []string, steps int) {
	succeed(t, "verify", dir)
	reader, err := datasets.Open(dir)
	require.NoError(t, err)
	seen := map[string]bool{}
	for e, err := range reader.Episodes() {
		require.NoError(t, err)
		if !seen[e.Start] {
			starts = append(starts, e.Start)
		}
		seen[e.Start], steps = true, e.Opening
	}
	return starts, steps
}

func TestAGeneratedSetOpensLeaguesRecordingsAndTraining(t *testing.T) {
	t.Chdir(t.TempDir())
	assert.InDelta(t, 3, succeed(t, "openings checkers --count 3 --out sets/a.fen")["openings"], 0)
	refuse(t, "openings checkers --out sets/a.fen", "already exists")
	refuse(t, "openings troniki --agent random --out b.fen", "draughts with fixed rules")
	text, err := os.ReadFile("sets/a.fen")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile("small.toml", []byte("openings = 'sets/a.fen'\n[alphazero]\ngames = 8\n[evaluation]\ngames = 0\nfinal_games = 0\nsample_games = 0\n"), 0o600))

	succeed(t, "selfplay checkers --agent random --episodes 3 --openings sets/a.fen --out data")
	succeed(t, "league checkers --agent random --agent scripted --games 2 --openings sets/a.fen --record --out league")
	succeed(t, "train checkers --algo alphazero --sims 2 --steps 3000 --record --config small.toml --out run")
	refuse(t, "train checkers --algo clone --data data --openings sets/a.fen", "no use for openings")
	refuse(t, "selfplay checkers --agent random --episodes 4 --out data --resume", "starts at another position")
	require.NoError(t, os.RemoveAll("sets"))
	assert.InDelta(t, 0, succeed(t, "league checkers --games 6 --out league")["opening"], 0)
	for _, dir := range []string{"data", "league/games", "run/selfplay"} {
		starts, _ := openingsOf(t, dir)
		assert.ElementsMatch(t, strings.Fields(string(text)), starts, dir)
	}
	refuse(t, "league checkers --agent random --agent scripted --openings sets/a.fen", "cannot read sets/a.fen")
	refuse(t, "openings krol --out sets/krol.fen", "draughts with fixed rules, which król is not")
}

func TestRandomOpeningsOfSelfPlayResumeInEveryGame(t *testing.T) {
	for _, game := range []string{"checkers", "troniki", "krol", "skarbunek"} {
		t.Chdir(t.TempDir())
		record := "selfplay " + game + " --agent scripted "
		succeed(t, record+"--opening 2 --episodes 10 --out whole")
		succeed(t, record+"--opening 2 --episodes 4 --out parts")
		refuse(t, record+"--episodes 10 --out parts --resume", "an opening of 2 random steps, not 0")
		succeed(t, record+"--opening 2 --episodes 10 --out parts --resume")
		assert.Equal(t, succeed(t, "verify whole")["digest"], succeed(t, "verify parts")["digest"])
		_, steps := openingsOf(t, "parts")
		assert.Equal(t, 2, steps)
		refuse(t, record+"--opening -1 --out bad", "cannot have -1 steps")
	}
}
