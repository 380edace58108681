package train_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/train"
)

func load(t *testing.T, text string) (train.Config, error) {
	path := filepath.Join(t.TempDir(), "config.toml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	cfg := train.DefaultConfig(toy.Nim(3), "ppo")
	return cfg, cfg.Load(path)
}

func TestAConfigFileChangesOnlyItsOwnKeys(t *testing.T) {
	want := train.DefaultConfig(toy.Nim(3), "ppo")
	want.For.Duration, want.PPO.Entropy, want.Network.Hidden = 90*time.Second, 1, []int{8}
	got, err := load(t, "\ufeffFor = '1m 30s'\r\nalgo = 'PPO'\r\n[PPO]\r\nentropy = 1\r\n[network]\r\nhidden = [8]\r\n")
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestABadConfigFileIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"[ppo]\nentrpy = 1":                `line 2.*"ppo.entrpy".*did you mean ppo.entropy`,
		"lambda = 1":                       "did you mean ppo.lambda",
		"[pop]\ngames = 1":                 `line 1.*"pop"`,
		"seed = 3\u00a0":                   "line 1.*U.00A0",
		"\n\u00a0seed = 3":                 "line 2.*U.00A0",
		"seed\u202f= 3":                    "line 1.*U.202F",
		"algo = “ppo”":                     "line 1.*U.201C",
		"steps = 1\u00a0000":               "line 1.*U.00A0",
		"ppo.entropy = −1":                 "line 1.*U.2212",
		"[network]\nhidden = [8,\u00a08]":  "line 2.*U.00A0",
		"[network]\nhidden = [8\u00a0, 8]": "line 2.*U.00A0",
		"[ppo\u00a0]":                      "line 1.*U.00A0",
		"steps = 'many'":                   "line 1",
		"for = 'long'":                     `"long" is not a time`,
		"for = 60":                         `time|Duration`,
	} {
		_, err := load(t, text)
		require.Error(t, err, text)
		assert.Regexp(t, "config.toml.*"+want, err.Error())
		assert.True(t, input.Caused(err), text)
	}
}

func TestSetTextReadsValuesByTheirKeysType(t *testing.T) {
	for setting, change := range map[[2]string]func(*train.Config){
		{"network.hidden", "512,256"}:     func(c *train.Config) { c.Network.Hidden = []int{512, 256} },
		{"Network.Hidden", "[512, 256]"}:  func(c *train.Config) { c.Network.Hidden = []int{512, 256} },
		{"network.hidden", "8"}:           func(c *train.Config) { c.Network.Hidden = []int{8} },
		{"steps", "2e6"}:                  func(c *train.Config) { c.Steps = 2_000_000 },
		{"seed", "010"}:                   func(c *train.Config) { c.Seed = 10 },
		{"ppo.entropy", "1"}:              func(c *train.Config) { c.PPO.Entropy = 1 },
		{"for", "90s"}:                    func(c *train.Config) { c.For.Duration = 90 * time.Second },
		{"full_precision", "True"}:        func(c *train.Config) { c.FullPrecision = true },
		{"init", "2024"}:                  func(c *train.Config) { c.Init = "2024" },
		{"data", `"a=b, c"`}:              func(c *train.Config) { c.Data = "a=b, c" },
		{"params.rate", ".5"}:             func(c *train.Config) { c.Params = map[string]float64{"rate": 0.5} },
		{"opponents", "a:b=1,c=2,d"}:      func(c *train.Config) { c.Opponents = []string{"a:b=1,c=2", "d"} },
		{"opponents", `["a,b", 'c:d=1']`}: func(c *train.Config) { c.Opponents = []string{"a,b", "c:d=1"} },
	} {
		got, want := train.DefaultConfig(toy.Nim(3), "ppo"), train.DefaultConfig(toy.Nim(3), "ppo")
		change(&want)
		require.NoError(t, got.SetText(setting[0], setting[1]), setting)
		assert.Equal(t, want, got, setting)
	}
	for setting, want := range map[[2]string]string{
		{"ppo.entrpy", "1"}:       "did you mean ppo.entropy",
		{"hidden", "1"}:           "did you mean network.hidden",
		{"ppo", "1"}:              "ppo is a table",
		{"steps", "1.5"}:          "steps takes a whole number",
		{"seed", "-1"}:            "seed takes a whole number",
		{"network.hidden", "8,x"}: "such as 512,256",
		{"sharpen", "maybe"}:      "true or false",
		{"learning_rate", ""}:     "takes a number",
		{"for", "60"}:             "not a time",
	} {
		err := new(train.Config).SetText(setting[0], setting[1])
		require.ErrorContains(t, err, want)
		assert.True(t, input.Caused(err), setting)
	}
}
