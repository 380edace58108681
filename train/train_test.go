package train_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/train"
)

// short returns a job that takes a fraction of a second.
func short(t *testing.T, game env.Game, steps int) train.Job {
	cfg := train.DefaultConfig(game, "ppo")
	cfg.Steps, cfg.Workers, cfg.Network.Hidden = steps, 2, []int{32}
	cfg.PPO.Games, cfg.PPO.Horizon, cfg.PPO.Minibatch, cfg.Clone.Window = 64, 16, 128, 1000
	cfg.Evaluation.Snapshots, cfg.Evaluation.Games, cfg.Evaluation.FinalGames, cfg.Evaluation.SampleGames = 4, 2, 300, 2
	return train.Job{Game: game, Config: cfg, Out: t.TempDir()}
}

func run(t *testing.T, job train.Job) *train.Result {
	t.Helper()
	result, err := train.Run(t.Context(), job)
	require.NoError(t, err)
	return result
}

func open(t *testing.T, name string) env.Game {
	game, err := catalog.Open(name)
	require.NoError(t, err)
	return game
}

func record(t *testing.T, game env.Game, agent env.Agent, episodes int) string {
	dir := t.TempDir()
	_, err := selfplay.Record(t.Context(), selfplay.Config{Game: game, Players: []selfplay.Player{{Name: "expert", Agent: agent}}, Episodes: episodes, Out: dir})
	require.NoError(t, err)
	return dir
}

// always plays one action and states no policy.
type always env.Action

func (a always) Act(batch []*env.Decision) error {
	for _, d := range batch {
		d.Action = env.Action(a)
	}
	return nil
}

func TestPPOComesCloseToPerfectPlay(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	for _, game := range []env.Game{toy.Nim(20), toy.Race(1, 100), toy.Race(2, 100), toy.RockPaperScissors()} {
		result := run(t, short(t, game, 60_000))
		require.NotNil(t, result.Exploitability, game.Spec().Name)
		assert.Less(t, *result.Exploitability, 0.05, game.Spec().Name)
	}
}

func TestPPOLearnsWithThreeSeats(t *testing.T) {
	job := short(t, toy.Race(3, 100), 30_000)
	job.Config.Evaluation.FinalGames = 3000
	assert.Greater(t, run(t, job).Baselines[0].ScoreLow, 0.51)
}

func TestPPOLearnsCheckers(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	assert.Greater(t, run(t, short(t, open(t, "checkers"), 100_000)).Baselines[0].ScoreLow, 0.7)
}

// firstPolicy returns what the run's network does at the start of a game.
func firstPolicy(t *testing.T, job train.Job) *env.Decision {
	net, err := agentcatalog.LoadNetwork(job.Out, job.Game, nil)
	require.NoError(t, err)
	agent, err := agents.Network(job.Game, net, 1)
	require.NoError(t, err)
	d := env.New(job.Game).Decision()
	require.NoError(t, agent.Act([]*env.Decision{d}))
	return d
}

func TestPPOExploitsAFixedOpponent(t *testing.T) {
	job := short(t, toy.RockPaperScissors(), 40_000)
	job.Config.LearningRate = 0.05 // the observation is all zeros, so only biases can learn
	job.Config.Opponents, job.Agents = []string{"rock"}, map[string]env.Agent{"rock": always(toy.Rock)}
	run(t, job)
	assert.Greater(t, firstPolicy(t, job).Policy[toy.Paper], float32(0.95))
}

func TestCloneLearnsActionsPoliciesAndValues(t *testing.T) {
	job := short(t, toy.Nim(3), 40_000)
	job.Config.Algorithm, job.Config.Data = "clone", record(t, job.Game, always(0), 500)
	run(t, job)
	d := firstPolicy(t, job)
	assert.Greater(t, d.Policy[0], float32(0.95))
	assert.InDeltaSlice(t, []float32{1, -1}, d.Values, 0.05)

	job.Out, job.Config.Data = t.TempDir(), record(t, job.Game, agents.Random(), 3)
	job.Config.Steps = 1000
	run(t, job)
	assert.InDeltaSlice(t, []float32{0.333, 0.333, 0.333}, firstPolicy(t, job).Policy, 0.01)
}

func TestCloneRefusesADatasetOfAnotherGame(t *testing.T) {
	job := short(t, toy.Nim(3), 1)
	job.Config.Algorithm, job.Config.Data = "clone", record(t, toy.Nim(4), agents.Random(), 1)
	_, err := train.Run(t.Context(), job)
	assert.ErrorContains(t, err, "does not fit nim:stones=3")
}

// interruptAt runs a job until it has made so many steps.
func interruptAt(t *testing.T, job train.Job, steps int) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	job.Progress = func(p train.Progress) {
		if p.Steps >= steps {
			cancel()
		}
	}
	_, err := train.Run(ctx, job)
	require.ErrorIs(t, err, context.Canceled)
}

func weights(t *testing.T, path string) []byte {
	checkpoint, err := agentcatalog.LoadCheckpoint(path)
	require.NoError(t, err)
	copied := filepath.Join(t.TempDir(), "weights")
	require.NoError(t, (&models.Checkpoint{Network: checkpoint.Network}).Save(copied))
	data, err := os.ReadFile(copied)
	require.NoError(t, err)
	return data
}

func TestTheSavedConfigRepeatsTheRun(t *testing.T) {
	first := short(t, toy.Race(2, 100), 4000)
	run(t, first)
	again := train.Job{Game: first.Game, Out: t.TempDir()}
	require.NoError(t, again.Config.Load(rundir.Dir(first.Out).Config()))
	run(t, again)
	assert.Equal(t, weights(t, first.Out), weights(t, again.Out))

	again.Out, again.Config.Seed = t.TempDir(), 1
	run(t, again)
	assert.NotEqual(t, weights(t, first.Out), weights(t, again.Out))
}

func TestInitStartsFromTheGivenNetwork(t *testing.T) {
	first, second := short(t, toy.Nim(9), 2000), short(t, toy.Nim(9), 1)
	run(t, first)
	second.Config.Init = first.Out
	run(t, second)
	assert.Equal(t, weights(t, first.Out), weights(t, rundir.Dir(second.Out).Snapshot(0)))
}

// counter keeps a memory and draws at random, both of which a resumed run must bring back.
type counter struct{}

func (counter) Act(batch []*env.Decision) error {
	for _, d := range batch {
		turns, _ := d.Memory.(int)
		d.Memory, d.Action = turns+1, d.Legal[(turns+d.Rand.IntN(3)/2)%len(d.Legal)]
	}
	return nil
}

func TestAResumedRunEndsWithTheSameWeights(t *testing.T) {
	game := toy.Race(3, 12)
	data := record(t, game, agents.Random(), 250)
	for name, adjust := range map[string]func(*train.Config){
		"ppo": func(c *train.Config) {
			c.Opponents, c.PPO.OpponentShare, c.PPO.PastShare, c.PPO.PastSelves = []string{"counter"}, 0.3, 0.5, 2
			c.PPO.Anchor = 0.5
		},
		"pfsp": func(c *train.Config) {
			c.Opponents, c.OpponentWeights, c.PFSP = []string{"counter", "random", "random"}, []float64{1, 2, 0.5}, 8
			c.PPO.Horizon = 4
		},
		"clone": func(c *train.Config) { c.Algorithm, c.Data = "clone", data },
	} {
		whole := short(t, game, 12_000)
		whole.Agents = map[string]env.Agent{"counter": counter{}}
		adjust(&whole.Config)
		want := run(t, whole)

		broken := whole
		broken.Out = t.TempDir()
		for range 6 {
			ctx, cancel := context.WithCancel(t.Context())
			broken.Progress = func(train.Progress) { cancel() }
			_, err := train.Run(ctx, broken)
			require.ErrorIs(t, err, context.Canceled)
			broken.Resume = true
		}
		got := run(t, broken)
		assert.Equal(t, weights(t, whole.Out), weights(t, broken.Out), name)
		assert.Equal(t, []int{want.Steps, want.Episodes}, []int{got.Steps, got.Episodes}, name)
	}
}

func TestResumeTakesANewLengthAndNoOtherChange(t *testing.T) {
	job := short(t, toy.Nim(9), 1000)
	run(t, job)
	job.Resume, job.Config.Steps = true, 3000
	assert.GreaterOrEqual(t, run(t, job).Steps, 3000)

	job.Config.PPO.Lambda = 0.125
	_, err := train.Run(t.Context(), job)
	assert.ErrorContains(t, err, "cannot resume with ppo.lambda = 0.125")
	job.Game = toy.Nim(8)
	_, err = train.Run(t.Context(), job)
	assert.ErrorContains(t, err, "trains nim:stones=9")
}

func TestANonFiniteLossKeepsTheLastGoodCheckpoint(t *testing.T) {
	// With one gradient step an iteration, the loss is fine and only the weights after it are not.
	for _, minibatch := range []int{128, 1024} {
		job := short(t, toy.Nim(9), 4000)
		job.Config.LearningRate, job.Config.PPO.Epochs, job.Config.PPO.Minibatch = 1e25, 1, minibatch
		_, err := train.Run(t.Context(), job)
		require.ErrorIs(t, err, models.ErrNotFinite)
		assert.Contains(t, err.Error(), "last good network")
		assert.InDeltaSlice(t, []float32{0.333, 0.333, 0.333}, firstPolicy(t, job).Policy, 0.05)
	}
}

// titled is a game under another name.
type titled struct {
	env.Game
	spec env.Spec
}

func (g *titled) Spec() *env.Spec { return &g.spec }

func TestARunLeavesMetricsAndAReport(t *testing.T) {
	game := &titled{toy.Nim(9), *toy.Nim(9).Spec()}
	game.spec.Name = "<script>\n"
	job := short(t, game, 4000)
	result := run(t, job)

	lines, err := os.ReadFile(rundir.Dir(job.Out).Metrics())
	require.NoError(t, err)
	latest := map[string]float64{}
	for line := range strings.Lines(string(lines)) {
		require.NoError(t, json.Unmarshal([]byte(line), &latest))
	}
	assert.Equal(t, []float64{float64(result.Steps), result.Baselines[0].Score, *result.Exploitability},
		[]float64{latest["steps"], latest["score/random"], latest["exploitability"]})
	assert.Positive(t, latest["entropy"])
	for _, key := range []string{"policy_loss", "value_loss", "kl", "clip_fraction", "explained_variance", "learning_rate", "grad_norm", "steps_per_second", "episodic_return", "episode_length"} {
		assert.Contains(t, latest, key)
	}

	page, err := os.ReadFile(result.Report)
	require.NoError(t, err)
	assert.Contains(t, string(page), "&lt;script&gt;")
	assert.NotRegexp(t, `<script|https?://`, string(page))
	assert.NoError(t, new(train.Config).Load(rundir.Dir(job.Out).Config()))
}

func TestAGameWithoutDecisionsIsRefused(t *testing.T) {
	_, err := train.Run(t.Context(), short(t, open(t, "krol:throw=odds"), 1))
	assert.ErrorContains(t, err, "throw=aim")
}

func TestSharpeningLowersExploitabilityAndIsUndoneToTrainOn(t *testing.T) {
	// As a game that hides a play, Nim is played at temperature 1, where sharper is better.
	game := &titled{toy.Nim(9), *toy.Nim(9).Spec()}
	game.spec.Hidden = env.HiddenSimultaneous
	game.Game = faceUp{game.Game}
	plain, sharp := short(t, game, 6000), short(t, game, 6000)
	plain.Config.Sharpen, sharp.Config.Sharpen = false, true
	before, after := run(t, plain), run(t, sharp)
	assert.Greater(t, after.Sharpness, 1.0)
	assert.Less(t, *after.Exploitability, *before.Exploitability/2)

	for _, job := range []*train.Job{&plain, &sharp} {
		job.Resume, job.Config.Steps = true, 8000
		after = run(t, *job)
	}
	assert.Equal(t, weights(t, rundir.Dir(plain.Out).Snapshot(after.Steps)), weights(t, rundir.Dir(sharp.Out).Snapshot(after.Steps)))
}

type faceUp struct{ env.Game }

func (g faceUp) NewState() env.State { return faceUpState{g.Game.NewState()} }

type faceUpState struct{ env.State }

func (faceUpState) Concealed() bool          { return false }
func (s faceUpState) Clone() env.State       { return faceUpState{s.State.Clone()} }
func (s faceUpState) CopyFrom(src env.State) { s.State.CopyFrom(src.(faceUpState).State) }

func TestAnEarlierEvaluationIsNotReportedAsFinal(t *testing.T) {
	job := short(t, toy.Nim(9), 4000)
	job.Config.Evaluation.FinalGames = 0
	result := run(t, job)
	assert.Empty(t, result.Baselines)
	assert.Nil(t, result.Exploitability)
}

func TestARunThatIsMadeShorterStillGetsItsFinalEvaluation(t *testing.T) {
	job := short(t, toy.Nim(9), 4096)
	killed := t.TempDir()
	job.Progress = func(p train.Progress) {
		if p.Steps == 3072 { // the checkpoint is from the evaluation at 2,048
			require.NoError(t, os.CopyFS(killed, os.DirFS(job.Out)))
		}
	}
	run(t, job)
	job.Out, job.Resume, job.Progress, job.Config.Steps = killed, true, nil, 2048
	pair := run(t, job).Baselines[0]
	assert.Equal(t, job.Config.Evaluation.FinalGames, pair.Wins+pair.Draws+pair.Losses)
}
