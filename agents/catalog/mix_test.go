package catalog_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/models"
)

func openMix(t *testing.T, opener *catalog.Opener, text string) (id string, err error) {
	path := filepath.Join(t.TempDir(), "mix.toml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	_, id, err = opener.OpenIdentified(t.Context(), "mix:path="+path)
	return id, err
}

func TestAMixIsKnownByItsMembersAndWeights(t *testing.T) {
	id := func(text string) string {
		id, err := openMix(t, draughtsOpener(t, "checkers"), text)
		require.NoError(t, err)
		return id
	}
	want := id("[[agents]]\nname = 'random'\n[[agents]]\nname = 'alphabeta'\nweight = 2")
	assert.Equal(t, want, id("\ufeff[[Agents]]\r\nName = 'Random'\r\nweight = 1.0\r\n[[agents]]\r\nname = ' alphabeta:depth=4'\r\nweight = 2"))
	assert.NotEqual(t, want, id("[[agents]]\nname = 'random'\n[[agents]]\nname = 'alphabeta'\nweight = 3"))
	assert.NotEqual(t, want, id("[[agents]]\nname = 'random'\n[[agents]]\nname = 'scripted'\nweight = 2"))
}

func TestABadMixIsRefusedWithItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		"":                                       "needs a table [[agents]]",
		"version = 2\nnew = 1":                   "has version 2",
		"[[agents]":                              "line 1",
		"[[agents]]\nweight = 1":                 "needs a name",
		"[[agents]]\nname = 'random'\nwieght=1":  "did you mean weight",
		"agents = ['random']":                    "each written [[agents]]",
		"agents = [{name='random',weight='3'}]":  "line 1, column 26: weight must be a number",
		"[[agents]]\nname='random'\nNAME='mcts'": "line 3",
		"[[agents]]\nname = 'scriptd'":           "did you mean scripted",
		"[[agents]]\nname = 'mix.toml'":          "as mix:path=",
		"[[agents]]\nname = 'random'\nweight=0":  "above 0",
		"agents = [{name='random',weight=nan}]":  "not NaN",
		"[[agents]]\nname = 'runs/gone'":         "no run or checkpoint",
		"[[agents]]\nname = 'mix:path=x'":        "another mix",
		"[[agents]]\nname = 'Hub:cmd=absent'":    "starts a program",
	} {
		_, err := openMix(t, draughtsOpener(t, "checkers"), text)
		assert.ErrorContains(t, err, cause)
		assert.True(t, input.Caused(err), text)
	}
	confined := draughtsOpener(t, "checkers")
	confined.Confined, confined.Networks = true, func(string) (*models.Network, error) { return nil, os.ErrNotExist }
	_, err := openMix(t, confined, "[[agents]]\nname = 'random'")
	assert.ErrorContains(t, err, "not allowed here")
}
