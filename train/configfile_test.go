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
		"[ppo]\nentrpy = 1": `line 2.*"ppo.entrpy".*did you mean ppo.entropy`,
		"lambda = 1":        "did you mean ppo.lambda",
		"[pop]\ngames = 1":  `line 1.*"pop"`,
		"steps = 'many'":    "line 1",
		"for = 'long'":      `"long" is not a time`,
		"for = 60":          `time|Duration`,
	} {
		_, err := load(t, text)
		require.Error(t, err, text)
		assert.Regexp(t, "config.toml.*"+want, err.Error())
		assert.True(t, input.Caused(err), text)
	}
}
