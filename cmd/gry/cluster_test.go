package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/models"
)

const invitation = `gry worker --nats (\S+)\n`

func TestAlphaZeroOnAClusterIsTheLocalRunThoughItsCoordinatorIsKilled(t *testing.T) {
	t.Chdir(t.TempDir())
	const token = "s3cret-T0KEN"
	require.NoError(t, os.WriteFile("quick.toml", []byte(quickConfig), 0o600))
	elsewhere := filepath.Join(t.TempDir(), "token")
	require.NoError(t, os.WriteFile(elsewhere, []byte("\ufeff"+token+"\r\n"), 0o600))
	t.Setenv(tokenVariable, token)
	training := "train checkers --algo alphazero --sims 4 --record --steps 60000 --workers 1 --config quick.toml --out"
	succeed(t, training, "local")

	address := freeAddress(t)
	first := startGry(t, training, "shared", "--listen", address)
	url := first.await(invitation)
	t.Setenv(tokenVariable, "wrong-"+token)
	stranger := startGry(t, "worker --nats", url)
	assert.Equal(t, exitBadInput, stranger.status())
	stranger.await("another token")
	workers := []*process{
		startGry(t, "worker --workers 1 --nats", url, "--nats-token-file", elsewhere),
		startGry(t, "worker --workers 2 --nats", "nats://"+token+"@"+address),
	}
	require.Eventually(t, func() bool {
		meta := savedMeta("shared")
		return meta.Steps > 10_000
	}, patience, time.Millisecond)
	require.True(t, first.running())
	first.kill()
	second := startGry(t, "train checkers --resume --out shared --listen", address, "--nats-token-file", elsewhere)
	result := second.result()
	assert.Positive(t, result["weights_age"])
	assert.NotEmpty(t, result["workers"])

	var digests [2]string
	for i, run := range []string{"local", "shared"} {
		checkpoint, err := agentcatalog.LoadCheckpoint(run)
		require.NoError(t, err)
		digests[i] = checkpoint.Network.Digest() + succeed(t, "verify", filepath.Join(run, "selfplay"))["digest"].(string)
	}
	assert.Equal(t, digests[0], digests[1])

	for _, p := range append(workers, first, second, stranger) {
		assert.NotContains(t, p.stdout.String()+p.stderr.String(), token)
	}
	require.NoError(t, filepath.WalkDir("shared", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(path)
			assert.NotContains(t, string(data), token, path)
		}
		return err
	}))
}

// overflowingNetwork saves one whose weights are finite, and whose answers are not.
func overflowingNetwork(t *testing.T) string {
	game, err := catalog.Open("checkers")
	require.NoError(t, err)
	shape := agents.NetworkConfig(game.Spec())
	shape.Hidden = []int{8, 8}
	net, err := models.New(shape, 0)
	require.NoError(t, err)
	trainer, err := models.NewTrainer(net, models.TrainerConfig{Threads: 1, MaxGradNorm: 1})
	require.NoError(t, err)
	defer trainer.Close()
	var batch models.Batch
	d := env.New(game).Decision()
	batch.Append(d.Observation, d.Legal)
	_, err = trainer.Step(&batch, func(_, _ int, _, grad *models.Output) float64 {
		grad.Values[0] = -1
		return 0
	}, 1e30)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "network.gry")
	meta, err := json.Marshal(rundir.Meta{Game: game.Spec().Identity})
	require.NoError(t, err)
	require.NoError(t, (&models.Checkpoint{Network: net, Meta: meta}).Save(path))
	return path
}

func TestAJobThatAlwaysFailsEndsItsRunAndNotTheWorker(t *testing.T) {
	t.Parallel()
	url := startNATS(t, "").url
	worker := startGry(t, "worker --nats", url)
	doomed := startGry(t, "selfplay checkers --nats", url, "--agent", overflowingNetwork(t)+":sims=4", "--out", t.TempDir())
	assert.Equal(t, exitFailure, doomed.status())
	doomed.await(`episode 0: the evaluator's answer is not finite: .* \(on the worker ` + worker.await(`the worker (\S+);`))
	assert.Equal(t, 5.0, startGry(t, "selfplay checkers --agent random --episodes 5 --nats", url, "--out", t.TempDir()).result()["episodes"])
}

func TestASweepKeepsItsWorkersFromRunToRun(t *testing.T) {
	inProject(t)
	sweep := startGry(t, "train checkers --algo alphazero --sims 2 --steps 1 --config quick.toml --seeds 1,2 --listen 0 --out runs",
		"--set", "evaluation.games=0", "--set", "evaluation.final_games=0")
	startGry(t, "worker --nats", sweep.await(invitation))
	assert.Len(t, sweep.result()["runs"], 2)
}

func TestClusterFlagsAreCheckedAndNeverEchoASecret(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv(tokenVariable, "")
	require.NoError(t, os.WriteFile("empty", nil, 0o600))
	const record = "selfplay checkers --agent random --out data "
	for line, cause := range map[string]string{
		record + "--listen 0.0.0.0:0":                                 "needs a token",
		record + "--listen [::]:0":                                    "needs a token",
		record + "--listen 99999":                                     "PORT or HOST:PORT",
		record + "--listen nats://hunter2@127.0.0.1:0":                "PORT or HOST:PORT",
		record + "--listen 0 --deadline 1ms":                          "from 1s to 1h",
		record + "--listen 0 --nats-token-file empty":                 "token alone",
		record + "--listen 0 --nats-token-file hunter2":               "token's file",
		record + "--listen 0 --tls-cert empty":                        "go together",
		record + "--listen 0 --nats nats://127.0.0.1:0":               "none of the others",
		record + "--listen 0 --replicas 3":                            "gry's own is a single one",
		record + "--listen 0 --nats-domain hub":                       "gry's own is a single one",
		record + "--nats 127.0.0.1:0 --replicas 6":                    "from 1 to 5",
		record + "--replicas 1":                                       "--nats or --listen",
		"worker --nats 127.0.0.1:0 --nats-domain a.b":                 "one word",
		record + "--tls-ca empty":                                     "--nats or --listen",
		record + "--nats http://a:hunter2@127.0.0.1:0":                "nats://HOST:PORT",
		record + "--nats nats://a:1/hunter2@127.0.0.1:0":              "percent-encode",
		record + "--nats nats://a:1,hunter2@127.0.0.1:0":              "percent-encode",
		"worker nats://a:hunter2@127.0.0.1:0":                         "unexpected argument",
		"worker a:hunter2" + strings.Repeat("x", 60) + "@127.0.0.1:0": "unexpected argument",
		"worker --nats 127.0.0.1:0 --nats-creds empty":                "no NATS user's seed",
		"train checkers --listen 0":                                   "only the algorithms alphazero and nnue",
	} {
		_, stderr, _ := gry(t, strings.Fields(line)...)
		assert.NotContains(t, stderr, "hunter2")
		refuse(t, line, cause)
	}
	assert.NoDirExists(t, "data")
	assert.NoDirExists(t, "runs")
}
