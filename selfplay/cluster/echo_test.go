package cluster_test

import (
	"context"
	"crypto/sha256"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/selfplay/cluster"
)

// In a run of the kind echo, a job's result is the job and the digest of the shared file.
func init() {
	remote.Register(remote.Kind{Name: "echo", Prepare: func(_ context.Context, a remote.Assignment) (func() remote.Player, error) {
		return func() remote.Player {
			return func(ctx context.Context, job []byte) ([]byte, int, error) {
				if game := a.Game.(echoGame); game.hook != nil {
					game.hook(ctx, job)
				}
				shared, err := a.File(ctx, "weights")
				return echoOf(job, shared), 1, err
			}
		}, nil
	}})
}

// echoGame carries what one worker does before each job.
type echoGame struct {
	env.Game
	hook func(ctx context.Context, job []byte)
}

func echoWorker(cfg cluster.WorkerConfig, hook func(context.Context, []byte)) cluster.WorkerConfig {
	cfg.Games = only(echoGame{toy.Nim(9), hook})
	return cfg
}

func echoOf(job, shared []byte) []byte {
	digest := sha256.Sum256(shared)
	return append(digest[:], job...)
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(data)
	return data
}

// beginEcho starts a run, and shares a file twice, as training does.
func beginEcho(t *testing.T, c *cluster.Cluster, shared []byte) (remote.Run, error) {
	run, err := remote.Begin(t.Context(), c, remote.Plan{Kind: "echo", Game: toy.Nim(9).Spec().Identity, Settings: 0})
	if err != nil {
		return nil, err
	}
	t.Cleanup(run.End)
	if err := run.Share(t.Context(), "weights", make([]byte, len(shared))); err != nil {
		return run, err
	}
	return run, run.Share(t.Context(), "weights", shared)
}

// echo has a job done, and checks any result.
func echo(t *testing.T, run remote.Run, job, shared []byte) error {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	result, err := run.Do(ctx, job)
	if err == nil {
		assert.Equal(t, sha256.Sum256(echoOf(job, shared)), sha256.Sum256(result))
	}
	return err
}
