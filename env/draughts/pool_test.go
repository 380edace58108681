package draughts

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/envtest"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
)

const (
	weightedPool = "[rules]\ncheckers = 2\nenglish = 1\nitalian = 0.5\n'warcaby:king=short,superking=true' = 1.5\nthai = 0"
	optionsPool  = "base = 'russian'\n[options]\nking = {short = 3, flying = 1}\nsuperking = [false, true]\nquiet_limit = 20"
)

// tryPool opens a pool's text, with options beside it such as ",size=10".
func tryPool(text, beside string) (*Game, error) {
	return NewConfined("warcaby:rules=p.toml"+beside, map[string]string{"p.toml": text})
}

func openPool(t testing.TB, text, beside string) *Game {
	t.Helper()
	game, err := tryPool(text, beside)
	require.NoError(t, err)
	return game
}

// longPool lists rule sets that differ in quiet_limit and rows, with weights from 1 to 3.
func longPool(count int) string {
	text := "[rules]\n"
	for i := range count {
		text += fmt.Sprintf("'pool:quiet_limit=%d,rows=%d' = %d\n", i/3, 1+i%3, 1+i%3)
	}
	return text
}

// chances walks every draw, and returns each rule set's probability.
func chances(game *Game) map[string]float64 {
	found := map[string]float64{}
	var walk func(s *State, p float64)
	walk = func(s *State, p float64) {
		if s.Turn() != env.Chance {
			found[s.Variant()] += p
		}
		for _, o := range s.Outcomes(nil) {
			next := s.clone()
			next.Apply(o.Action)
			walk(next, p*o.Probability)
		}
	}
	walk(game.start, 1)
	return found
}

func TestPoolDrawsByItsWeights(t *testing.T) {
	for _, c := range []struct {
		text, beside string
		want         map[string]float64
	}{
		{`rules = ["checkers", "spanish"]`, "", map[string]float64{"checkers": 0.5, "spanish": 0.5}},
		{"version = '1'\nrules = 'international'", "", map[string]float64{"international": 1}},
		{weightedPool, "", map[string]float64{"checkers": 0.6, "italian": 0.1, "warcaby:king=short,superking=true": 0.3}},
		{`rules = ["checkers", "checkers:rows=1", "thai"]`, ",rows=2", map[string]float64{"checkers:rows=2": 2. / 3, "thai": 1. / 3}},
		{`rules = ["checkers", "international"]`, ",size=10", map[string]float64{"checkers:size=10": 0.5, "international": 0.5}},
		{`rules = ["checkers", "russian"]`, ",fen=W:Wc3:Bf6", map[string]float64{`checkers:fen="W:W22:B11"`: 0.5, `russian:fen="W:Wc3:Bf6"`: 0.5}},
		{"[options]\nking = ['short', 'flying', 'Short']", "", map[string]float64{"warcaby:king=short": 2. / 3, "warcaby": 1. / 3}},
		{optionsPool, "", map[string]float64{
			"russian:quiet_limit=20": 0.25, "russian:king=short,quiet_limit=20": 0.375, "russian:king=short,superking=true,quiet_limit=20": 0.375,
		}},
		{optionsPool, ",king=flying,quiet_limit=30", map[string]float64{"russian": 1}},
		{optionsPool, ",superking=true,quiet_limit=30", map[string]float64{"russian:king=short,superking=true": 1}},
	} {
		game, want := openPool(t, c.text, c.beside), map[string]float64{}
		for name, p := range c.want {
			want[open(t, name).Spec().Name] = p
		}
		assert.InDeltaMapValues(t, want, chances(game), 1e-12, c.text+c.beside)
		sampled, random := map[string]float64{}, seed.Rand(3, 0)
		for range 500 {
			sampled[game.SampleRules(random)] += 1. / 500
		}
		assert.InDeltaMapValues(t, want, sampled, 0.08, c.text+c.beside)

		again, err := NewConfined(game.Spec().Name, game.Spec().Files)
		require.NoError(t, err)
		assert.Equal(t, game.Spec(), again.Spec())
		assert.Equal(t, chances(game), chances(again))
		assert.Equal(t, game.Describe(), again.Describe())
	}
}

func TestLongListIsDrawnByGroups(t *testing.T) {
	game := openPool(t, longPool(150), "")
	want := map[string]float64{}
	for _, m := range game.Members() {
		want[m.Name] = m.Weight
	}
	require.Len(t, want, 150)
	assert.InDelta(t, 3./300, want["pool:quiet_limit=0"], 1e-12)
	assert.InDeltaMapValues(t, want, chances(game), 1e-12)
	assert.Equal(t, "rules=#129-150", game.start.ActionName(2))

	train, test := openPool(t, longPool(150), ",split=train").Members(), openPool(t, longPool(150), ",split=test").Members()
	assert.Len(t, train, 150-len(test))
	assert.InDelta(t, 15, len(test), 10)
}

func TestPoolsConform(t *testing.T) {
	random := open(t, "warcaby:rules=random").Spec()
	for _, game := range []*Game{openPool(t, weightedPool, ",max_steps=30"), openPool(t, optionsPool, ",max_steps=30"), openPool(t, longPool(70), ",max_steps=9")} {
		envtest.Run(t, game)
		assert.Equal(t, random.Planes, game.Spec().Planes)
	}
}

func TestPoolFileIsNamedByItsHash(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.toml")
	require.NoError(t, os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(weightedPool, "\n", "\r\n")), 0o600))
	game := open(t, "warcaby:rules="+path)
	assert.Regexp(t, `^warcaby:rules=sha256-[0-9a-f]{32}$`, game.Spec().Name)
	assert.Equal(t, openPool(t, weightedPool, "").Spec(), game.Spec())

	endless, err := game.WithoutDrawRules()
	require.NoError(t, err)
	assert.Equal(t, "warcaby:king=short", endless.Members()[0].Name)

	_, err = NewConfined("warcaby:rules="+path, nil)
	assert.ErrorContains(t, err, "lacks the text of its pool")
	_, err = New("warcaby:rules=randm")
	assert.ErrorContains(t, err, "did you mean random")
}

func TestBuiltInPoolsNeedNoFile(t *testing.T) {
	for _, name := range poolFiles.Names() {
		game, err := NewConfined("warcaby:rules="+name, nil)
		require.NoError(t, err)
		version := 2
		if strings.HasPrefix(name, "house-1-") {
			version = 1
		}
		assert.Equal(t, env.Identity{Name: "warcaby:rules=" + name, Version: version}, game.Spec().Identity)
	}
	var names []string
	for _, m := range open(t, "warcaby:rules=presets-8x8").Members() {
		names = append(names, m.Name)
	}
	assert.Equal(t, strings.Fields("warcaby checkers brazilian russian pool italian spanish czech thai"), names)
}

func TestBadPoolNamesTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"":                                                         "needs a list",
		"rules = [":                                                "line 1",
		"rules = []":                                               "weight above 0",
		"rules = {checkers = 0}":                                   "weight above 0",
		"rules = {checkers = -1}":                                  `"checkers" has weight -1`,
		"rules = {checkers = nan}":                                 "weight NaN",
		"rules = {checkers = inf}":                                 "weight +Inf",
		"rules = {checkers = '1'}":                                 "not a number",
		"rules = [{name = 'checkers'}]":                            "entry 1 is not a word",
		"rule = ['checkers']":                                      "did you mean rules",
		"version = 2\nrules = 'checkers'":                          "reads version 1",
		"rules = ['chekers']":                                      `entry "chekers": unknown draughts game`,
		"rules = ['checkers', 'turkish']":                          `entry "turkish" has size=8,lines=straight, but "checkers" has size=8,lines=diagonal`,
		"rules = ['checkers', 'polish']":                           `entry "polish" has size=10`,
		"rules = ['checkers:fen=W:W30:B1']":                        "fen holds for the whole game",
		"rules = ['checkers:max_steps=9']":                         "max_steps holds for the whole game",
		"rules = ['warcaby:rules=p.toml']":                         "only fixed rule sets",
		"rules = 'thai'\nbase = 'thai'":                            "not both",
		"base = 3\noptions.king = 'short'":                         "base: it must be a name",
		"options = 3":                                              "must be a table",
		"options.kng = ['short']":                                  "did you mean king",
		"options.king = ['shrt']":                                  "did you mean short",
		"options = {king = 'short', King = 'x'}":                   "given twice",
		"options.size = [8, 10]":                                   "give it in base",
		"options.rows = [2, 4]":                                    "rows=4 is too many",
		"options.repetition = [0, 1]":                              "repetition=1",
		"options.superking = [false, true]":                        "superking=true needs king=short",
		"options.king_weight = {1.5 = 2}":                          "in quotes",
		"rules = " + strings.Repeat("[", 30_000):                   "line 1",
		strings.Repeat("a.", 3_000) + "a = 1":                      `unknown key "a"`,
		"options = {superking = true, king = ['short', 'flying']}": "king=flying: superking=true needs king=short",
	} {
		_, err := tryPool(text, "")
		assert.ErrorContains(t, err, cause, "%.50s", text)
		assert.True(t, input.Caused(err), "%.50s", text)
	}
}

func TestRuleOptionsSpellEqualPlayAlike(t *testing.T) {
	values := func(name string) map[string]string {
		spelt, again := map[string]string{}, "warcaby:max_steps=2000"
		for _, o := range open(t, name).RuleOptions() {
			spelt[o.Key], again = o.Value, again+","+o.Key+"="+o.Value
		}
		require.Equal(t, name, open(t, again).Spec().Name)
		return spelt
	}
	checkers, house := values("checkers"), values("warcaby:king=short")
	house["repetition"], house["quiet_limit"] = "3", "80"
	assert.Equal(t, checkers, house)
	game, random := open(t, "warcaby:rules=random"), seed.Rand(4, 0)
	for range 50 {
		values(canonical(game.SampleRules(random)))
	}
}

func BenchmarkPoolReset(b *testing.B) {
	for name, game := range map[string]*Game{"list": openPool(b, longPool(1500), ""), "random": open(b, "warcaby:rules=random")} {
		b.Run(name, func(b *testing.B) {
			e := env.New(game)
			for n := 0; b.Loop(); n++ {
				e.Reset(uint64(n))
			}
		})
	}
}
