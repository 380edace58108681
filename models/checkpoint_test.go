package models

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/internal/input"
)

func TestTrainingResumesBitForBit(t *testing.T) {
	for _, shape := range []Config{odd, oddResnet} {
		t.Run(shape.kind(), func(t *testing.T) { requireExactResume(t, shape) })
	}
}

func requireExactResume(t *testing.T, shape Config) {
	path := filepath.Join(t.TempDir(), "model")
	cfg := TrainerConfig{Threads: 3, MaxGradNorm: 0.5, WeightDecay: 0.01}
	train := func(trainer *Trainer) {
		for i, w := range densities(shape) {
			step(t, trainer, w.batch(10+200*i, 1), 0.01)
		}
	}
	n := newNetwork(t, shape)
	unbroken := newTrainer(t, n, cfg)
	train(unbroken)
	saved := Checkpoint{n.Clone(), unbroken.Optimizer(), json.RawMessage(`{ "game": "król <2>" }`)}
	train(unbroken)
	require.NoError(t, saved.Save(path))

	loaded, err := Load(path)
	require.NoError(t, err)
	assert.Equal(t, saved.Meta, loaded.Meta)
	assert.Equal(t, shape, loaded.Network.Config())
	resumed := newTrainer(t, loaded.Network, cfg)
	require.NoError(t, resumed.Restore(loaded.Optimizer))
	train(resumed)
	assert.Equal(t, n.params, loaded.Network.params)
	assert.Equal(t, unbroken.Optimizer(), resumed.Optimizer())
}

func TestACheckpointNeedsOnlyANetwork(t *testing.T) {
	path, n := filepath.Join(t.TempDir(), "model"), shaken(t, odd)
	require.NoError(t, (&Checkpoint{Network: n}).Save(path))
	loaded, err := Load(path)
	require.NoError(t, err)
	assert.Equal(t, n.params, loaded.Network.params)
	assert.Nil(t, loaded.Optimizer)
	assert.Nil(t, loaded.Meta)
}

func small(t *testing.T) *Checkpoint {
	n := newNetwork(t, mlp(2, 2, 1, 2))
	return &Checkpoint{n, newTrainer(t, n, TrainerConfig{}).Optimizer(), json.RawMessage(`[1]`)}
}

func requireRefused(t *testing.T, path, cause string) {
	t.Helper()
	_, err := Load(path)
	require.ErrorContains(t, err, cause)
	require.ErrorContains(t, err, path)
	require.True(t, input.Caused(err))
}

func TestEveryCutAndFlipIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model")
	require.NoError(t, small(t).Save(path))
	whole, err := os.ReadFile(path)
	require.NoError(t, err)
	refused := func(data []byte, cause string) {
		t.Helper()
		require.NoError(t, os.Remove(path)) // truncating waits for the disk on some file systems
		require.NoError(t, os.WriteFile(path, data, 0o600))
		requireRefused(t, path, cause)
	}
	for at := range whole {
		refused(whole[:at], "is cut short")
		cause := "is damaged"
		if at < len(magic) {
			cause = "is not a gry checkpoint"
		}
		for bit := range 8 {
			flipped := slices.Clone(whole)
			flipped[at] ^= 1 << bit
			refused(flipped, cause)
		}
	}
	refused(append(whole, 0), "bytes after its end")
	refused([]byte("{}"), "is not a gry checkpoint")
	start := [len(magic)]byte([]byte(magic))
	refused(prelude{Magic: start, Version: 1, Numbers: 1 << 30}.sealed(), "is cut short")
	refused(prelude{Magic: start, Version: 1, Header: 1 << 63, Meta: 1 << 63}.sealed(), "impossible")
	requireRefused(t, filepath.Dir(path), "not a file")
	requireRefused(t, path+"x", "cannot read")
}

func TestWrongContentsWithRightChecksumsAreRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model")
	good, err := small(t).encode()
	require.NoError(t, err)
	require.NoError(t, good.write(path, formatVersion+1))
	requireRefused(t, path, "version 2, which needs a newer gry")

	edited := func(from, to string) sections {
		return sections{bytes.Replace(good.header, []byte(from), []byte(to), 1), good.meta, good.numbers}
	}
	for cause, s := range map[string]sections{
		`kind "other", which needs a newer gry`: edited(kindMLP, "other"),
		"do not fit its header":                 edited(`"actions":2`, `"actions":60000`),
		"1 to 65536 actions":                    edited(`"actions":2`, `"actions":2000000000`),
		"kind does not fit":                     edited(kindMLP, kindResnet),
		"does not parse":                        edited("{", ""),
		"not finite":                            {good.header, nil, bytes.Repeat([]byte{0xff}, len(good.numbers))},
	} {
		require.NoError(t, s.write(path, formatVersion))
		requireRefused(t, path, cause)
	}
}

func TestAFailedSaveKeepsTheOldFile(t *testing.T) {
	path, good := filepath.Join(t.TempDir(), "model"), small(t)
	require.NoError(t, good.Save(path))
	broken := good.Network.Clone()
	broken.params[0][0] = float32(math.Inf(1))
	for cause, c := range map[string]Checkpoint{
		"no network":    {},
		"not finite":    {Network: broken},
		"not JSON":      {Network: good.Network, Meta: []byte("{")},
		"another shape": {Network: newNetwork(t, odd), Optimizer: good.Optimizer},
	} {
		assert.ErrorContains(t, c.Save(path), cause)
	}
	loaded, err := Load(path)
	require.NoError(t, err)
	assert.Equal(t, good.Network.params, loaded.Network.params)
}
