package option

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/internal/input"
)

func TestParse(t *testing.T) {
	fen := []Pair{{"fen", "W:W21,22:B9"}, {"size", "8"}}
	for text, want := range map[string]Name{
		"checkers":                        {Base: "checkers"},
		"kkruk,2nknur 2: Max-Steps = 5 ,": {"kkruk,2nknur 2", []Pair{{"max_steps", "5"}}},
		`a:fen="W:W21,22:B9",size=8`:      {"a", fen},
		`a:fen=W:W21,22:B9,size=8`:        {"a", fen},
		`a:path="C:\a ""b"",c=d"`:         {"a", []Pair{{"path", `C:\a "b",c=d`}}},
		`a:b=""`:                          {"a", []Pair{{"b", ""}}},
	} {
		name, err := Parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, name, text)
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"a:size":                  "has no value",
		"a:size,b=1":              `"size" in`,
		"a:b=1,B=2":               "given twice",
		`a:b="c`:                  "must end with a quote",
		`a:b="c"d`:                "must end with a quote",
		"a\xff":                   "UTF-8",
		strings.Repeat("a", 5000): "limit of 4096",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want)
		assert.True(t, input.Caused(err))
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`a:fen="W:W21,22:B9",size=8`)
	f.Add(`a:b=c"d, e`)
	f.Fuzz(func(t *testing.T, text string) {
		name, err := Parse(text)
		if err != nil || len(name.String()) > MaxNameLength {
			return
		}
		again, err := Parse(name.String())
		require.NoError(t, err)
		require.Len(t, again.Pairs, len(name.Pairs))
		for i, pair := range name.Pairs {
			require.Equal(t, pair.Value, again.Pairs[i].Value)
		}
	})
}

type settings struct {
	colour, kinds uint8
	order         []uint8
	fair          bool
	size          int
	skill         []float64
}

func (s *settings) options() Set {
	return Set{
		Choice("colour", "", &s.colour, "dark", "off-white"),
		Flags("kinds", "", &s.kinds, "a", "b"),
		List("order", "", &s.order, "a", "b"),
		Bool("fair", "", &s.fair),
		Int("size", "", &s.size, 0, 9),
		Numbers("skill", "", &s.skill, -1, 1),
	}
}

func canonical(text string) (string, error) {
	name, err := Parse(text)
	if err != nil {
		return "", err
	}
	set := new(settings).options()
	err = set.Apply(name.Pairs)
	return Name{name.Base, set.Changes(new(settings).options())}.String(), err
}

func TestEqualSettingsHaveOneName(t *testing.T) {
	name, err := canonical("g:skill=-0/0.50,size=0,FAIR=Yes,order=b/a,kinds=b/a,colour=OFF_WHITE")
	require.NoError(t, err)
	assert.Equal(t, "g:colour=off-white,kinds=a/b,order=b/a,fair=true,skill=0/0.5", name)
}

func TestBadSettingsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"g:color=dark":  `unknown option "color"; did you mean colour?`,
		"g:colour=drak": `option colour: unknown value "drak"; did you mean dark?`,
		"g:order=a/a":   "option order: a is listed twice",
		"g:size=10":     `option size: "10" is not a whole number from 0 to 9`,
		"g:skill=NaN":   `option skill: "NaN" is not a number from -1 to 1`,
	} {
		_, err := canonical(text)
		assert.EqualError(t, err, want)
	}
}

func TestCutPathTakesTheLongestPathThatExists(t *testing.T) {
	exists := func(path string) bool { return path == "a" || path == "a:b" }
	for text, want := range map[string][]any{
		"a":          {"a", "", true},
		"a:sims=8":   {"a", ":sims=8", true},
		"a:b:sims=8": {"a:b", ":sims=8", true},
		"c:sims=8":   {"", "", false},
		"":           {"", "", false},
	} {
		path, options, found := CutPath(text, exists)
		assert.Equal(t, want, []any{path, options, found}, text)
	}
}
