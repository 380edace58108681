package train_test

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/train"
)

// biasedHands is rock-paper-scissors in which a game with paper is worth half.
// Its equilibrium plays paper half the time, so an entropy bonus does not find it.
type biasedHands struct{ env.Game }

func (g biasedHands) NewState() env.State { return &biasedState{State: g.Game.NewState(), stake: 1} }

type biasedState struct {
	env.State
	stake float64
}

func (s *biasedState) Apply(a env.Action) {
	if s.State.Apply(a); a == toy.Paper {
		s.stake = 0.5
	}
}

func (s *biasedState) AddRewards(dst []float64) {
	var rewards [2]float64
	s.State.AddRewards(rewards[:])
	dst[0], dst[1] = dst[0]+s.stake*rewards[0], dst[1]+s.stake*rewards[1]
}

func (s *biasedState) Concealed() bool  { return s.State.(env.Concealer).Concealed() }
func (s *biasedState) Clone() env.State { return &biasedState{s.State.Clone(), s.stake} }
func (s *biasedState) CopyFrom(src env.State) {
	s.State.CopyFrom(src.(*biasedState).State)
	s.stake = src.(*biasedState).stake
}

// stated plays by these probabilities, as far as the solver is concerned.
type stated []float32

func (policy stated) Act(batch []*env.Decision) error {
	for _, d := range batch {
		d.Action, d.Policy = d.Legal[0], append(d.Policy, policy...)
	}
	return nil
}

// meanPolicy returns an agent that equals a mix in a game of one decision.
func meanPolicy(t *testing.T, game env.Game, mix []train.Weighted) env.Agent {
	mean := make(stated, game.Spec().Actions)
	for _, member := range mix {
		agent, err := (&catalog.Opener{Game: game}).Open(t.Context(), member.Agent)
		require.NoError(t, err)
		d := env.New(game).Decision()
		require.NoError(t, agent.Act([]*env.Decision{d}))
		for action, p := range d.Policy {
			mean[action] += float32(member.Weight) * p
		}
	}
	return mean
}

func shortPSRO(t *testing.T, game env.Game, responses, steps int) train.PSROJob {
	job := train.PSROJob{Job: shortResponse(game, steps), Responses: responses}
	job.Out = filepath.Join(t.TempDir(), "league")
	return job
}

func grow(t *testing.T, job train.PSROJob) *train.Population {
	t.Helper()
	population, err := train.PSRO(t.Context(), job)
	require.NoError(t, err)
	return population
}

func TestPSROIsLessExploitableThanSelfPlayInAGameThatCycles(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	// The observation is empty, so only biases learn, and they need a high rate.
	const responses, steps, rate = 3, 8000, 0.05
	game := biasedHands{toy.RockPaperScissors()}
	for seed := range uint64(3) {
		job := shortPSRO(t, game, responses, steps)
		job.Config.Seed, job.Config.LearningRate = seed, rate
		mixed := exactExploitability(t, game, meanPolicy(t, game, grow(t, job).Mix))

		plain := train.Job{Game: game, Config: job.Config, Out: t.TempDir()}
		plain.Config.Steps, plain.Config.Evaluation = responses*steps, train.EvaluationConfig{Snapshots: 1, FinalGames: 2, ExactStates: 100}
		alone := *run(t, plain).Exploitability
		t.Logf("seed %d: the Nash mix %.3f, self-play %.3f", seed, mixed, alone)
		assert.Less(t, mixed, 0.05)
		assert.Less(t, mixed, alone/2)
	}
}

func TestPSROGoesOnExactlyWhereverItWasStopped(t *testing.T) {
	whole := shortPSRO(t, toy.Race(2, 30), 3, 2500)
	whole.Games = 40
	want := grow(t, whole)

	broken := whole
	broken.Out, broken.Config.Workers = filepath.Join(t.TempDir(), "league"), 1
	stops := 0
	for ; ; stops++ {
		ctx, cancel := context.WithCancel(t.Context())
		broken.Progress = func(train.Progress) { cancel() }
		broken.Playing = func(played, _ int) {
			if played >= 20 && stops%2 == 0 {
				cancel()
			}
		}
		_, err := train.PSRO(ctx, broken)
		if cancel(); err == nil {
			break
		}
		require.ErrorIs(t, err, context.Canceled)
	}
	assert.Greater(t, stops, 6)

	moved := filepath.Join(t.TempDir(), "moved")
	require.NoError(t, os.Rename(broken.Out, moved))
	broken.Out, broken.Progress, broken.Playing = moved, nil, nil
	got := grow(t, broken)
	require.Len(t, got.Responses, 3)
	for i, response := range want.Responses {
		assert.Equal(t, response.Gain, got.Responses[i].Gain)
		assert.Equal(t, weights(t, response.Out), weights(t, got.Responses[i].Out))
	}
	var ids [2]string
	for i, mix := range []string{want.Agent, got.Agent} {
		var err error
		_, ids[i], err = (&catalog.Opener{Game: whole.Game}).OpenIdentified(t.Context(), mix)
		require.NoError(t, err)
	}
	assert.Equal(t, ids[0], ids[1])
}

func TestPSROPlaysAWholeRoundAndWarnsOfAMixThatNoFileCanGive(t *testing.T) {
	job := shortPSRO(t, toy.RockPaperScissors(), 1, 1)
	job.Agents = map[string]env.Agent{"rock": always(toy.Rock), "paper": always(toy.Paper), "scissors": always(toy.Scissors)}
	job.Members, job.Games = []string{"rock", "paper", "scissors"}, 1
	var warnings string
	job.Warn = func(message string) { warnings += message }
	grow(t, job)
	assert.Contains(t, warnings, "cannot play from its file")

	job.Game = toy.Nim(9)
	_, err := train.PSRO(t.Context(), job)
	assert.ErrorContains(t, err, "has the game")
}

func againstHands(t *testing.T) train.Job {
	job := short(t, toy.RockPaperScissors(), 20_000)
	job.Agents = map[string]env.Agent{"rock": always(toy.Rock), "paper": always(toy.Paper), "scissors": always(toy.Scissors)}
	job.Config.Opponents, job.Config.OpponentWeights = []string{"rock", "paper", "scissors"}, []float64{0, 1, 3}
	job.Config.Evaluation = train.EvaluationConfig{Snapshots: 1}
	return job
}

func TestOpponentsAreDrawnByTheirWeights(t *testing.T) {
	result := run(t, againstHands(t))
	for i, share := range []float64{0, 0.25, 0.75} {
		assert.Equal(t, share, result.Opponents[i].Weight)
		assert.InDelta(t, share*float64(result.Episodes), result.Opponents[i].Episodes, 600*share)
	}
}

func TestPFSPDrawsTheOpponentThatBeatsTheLearner(t *testing.T) {
	job := short(t, toy.Nim(9), 20_000)
	job.Config.Opponents, job.Config.PFSP = []string{"random", "optimal"}, 2
	opponents := run(t, job).Opponents
	weak, strong := opponents[0], opponents[1]
	assert.Greater(t, weak.Score, strong.Score+0.2)
	assert.Greater(t, strong.Episodes, 2*weak.Episodes)
	assert.InDelta(t, (1-strong.Score)/max(1-weak.Score, 0.05), math.Sqrt(strong.Weight/weak.Weight), 1e-9)
}
