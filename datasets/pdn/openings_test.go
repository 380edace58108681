package pdn

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
)

func readOpenings(t *testing.T, name, text string) ([]string, error) {
	game, err := catalog.Open(name)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "set.txt")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return ReadOpenings(t.Context(), game, path)
}

func TestEveryFormOfOpeningGivesItsPosition(t *testing.T) {
	const a, b = "B:W19,21,22,24-32:B1-10,12,15", "B:W17,22-32:B1-8,10-13"
	want := []string{
		"B:W19,21,22,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,12,15",
		"B:W17,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,10,11,12,13",
	}
	for _, text := range []string{
		a + "\n" + b,
		"\ufeff# Two openings\r\n\r\n  \"" + a + "\" # first\r\n" + strings.ToLower(b) + ". ; second\r\n",
		"\xff\xfe" + strings.Join(strings.Split(a+"\n"+b+"\n", ""), "\x00") + "\x00",
		`[FEN "` + a + `"] * [FEN "` + b + `"] *`,
		`[FEN "` + a + "\"]\n[FEN \"" + b + `"]`,
		"11-15 23-19\n9-13 21-17\n",
		"1. 11-15 23-19\n1. 9-13 21-17\n",
		"11-15 23-19 {no. 1. Old\n*}\n9-13 21-17 % 2. New *\n",
		"11-15 23-19 # 1. Old\n9-13 21-17 # {\n",
		"1. 11-15\n1... 23-19\n1. 9-13\n21-17 1/2-1/2\n",
		"[Event \"#1; {\"]\n1. 11-15\n23-19\n[Event \"100%\"]\n1. 9-13\n21-17\n",
		"11-15\n23-19 *\n9-13\n21-17 *\n",
		a + "\n1. 9-13 21-17\n",
		"1. Old 11-15 23-19 *\n[FEN \"?:W21-32:B1-8,10-13\"] 21-17 *",
		"fe5 ef4\nba5 ab4\n",
		"1. 11-15 23-19\n" + b,
		"[Event \"a\"]\n[GameType \"21\"]\n1. 11-15 {main} 23-19 1-0\n\n[FEN \"W:W21-32:B1-8,10-13\"]\n1... 21-17 *\n",
	} {
		got, err := readOpenings(t, "checkers", text)
		assert.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
}

func TestABadOpeningIsRefusedWithItsLine(t *testing.T) {
	const good = "W:W21-32:B1-10,12,15\n"
	for _, c := range []struct{ game, text, cause string }{
		{"checkers", good + "\n11-15 23-14\n", `set.txt, line 3: move "23-14"`},
		{"checkers", good + "W:W31-50:B1-20", "line 2: bad FEN"},
		{"checkers", good + "W:W:B1", "line 2: the game is already over"},
		{"checkers", good + "[FEN \"W:W18:B14\"]\n1. 18x9 *", "line 2: the game is already over"},
		{"checkers", good + "W:W1-12:B21-32", "line 2: the man on"},
		{"checkers", good + "Ballots\n" + good, "line 2: this is neither"},
		{"checkers", good + "X:W21:B1\n", "line 2"},
		{"checkers", good + "[Event \"a\"] *", "line 2: the opening has neither"},
		{"checkers", "[GameType \"20\"]\n[FEN \"W:W21:B1\"] *", "line 1: its tags say international"},
		{"checkers", "1. 11-15 23-19\n9-13 22-18\n", "set.txt, line 2: these moves may continue"},
		{"checkers", "1. 11-15 23-19\n9-13 22-18\n1. 10-14 *\n", "line 2: these moves may continue"},
		{"checkers", "10-14 *\n11-15 23-19\n9-13 22-18\n", "line 3: these moves may continue"},
		{"checkers", "11-15 23-19\n9-13 22-18\n[Event \"a\"] 1. 10-14 *\n", "line 2: these moves may continue"},
		{"checkers", "11-15 23-19 {old\n9-13 22-18\n", "line 1"},
		{"checkers", good + "?:W21:B1\n", "line 2: the turn in its FEN is unknown"},
		{"checkers", "1. 11-15 23-19 2. eight *", "line 1: the opening is doubtful"},
		{"international", "[GameType \"40\"] 1. 32-28 *", "is Frisian draughts"},
		{"checkers", "# nothing\n", "holds no opening"},
		{"checkers", strings.Repeat("W:W21:B1\n", MaxOpenings+1), "line 100001: there are more than the limit"},
		{"international", good, "line 1: the position looks like one of checkers"},
		{"turkish", good, "like one of checkers"},
		{"canadian", "W:W31-50:B1-20", "like one of international"},
		{"checkers:rules=random", "11-15", "moves need fixed rules"},
		{"troniki", good, "only draughts"},
	} {
		_, err := readOpenings(t, c.game, c.text)
		assert.ErrorContains(t, err, c.cause)
		assert.True(t, input.Caused(err), c.cause)
	}
	for game, text := range map[string]string{"international": "[GameType \"20\"][FEN \"W:W21-32:B1-12\"]", "canadian": "W:W21:B1", "checkers:rules=random": good} {
		_, err := readOpenings(t, game, text)
		assert.NoError(t, err, game)
	}
}

func FuzzOpenings(f *testing.F) {
	f.Add("# two\nW:W21-32:B1-8,10-13\n\"b:wk1:b9.\" ; king\n11-15 23-19\n")
	f.Add("[GameType \"21,B,8,8,N1,0\"]\n[FEN \"?:W21-32:B1-8,10-13\"]\n1... 21-17 {a} *\n1. fe5 ef4 1-0")
	// Opening the rules and syncing a file would each take far longer than the parser does.
	r, err := newOpeningReader(open(f, "checkers"))
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, text string) {
		positions, err := r.parse(t.Context(), "set.txt", text)
		if err != nil {
			require.True(t, input.Caused(err), err)
			return
		}
		for _, path := range []string{"set.txt", "set.pdn"} {
			again, err := r.parse(t.Context(), path, string(formatOpenings(path, positions)))
			require.NoError(t, err)
			require.Equal(t, positions, again)
		}
	})
}
