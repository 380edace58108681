package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/agents/engine"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/mixfile"
	"github.com/gry/gry/internal/ort/orttest"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/models"
	"github.com/gry/gry/models/onnx"
	"github.com/gry/gry/selfplay/league"
)

// The games of testdata/format-2, which the second release wrote.
const (
	shortCheckers = "checkers:max_steps=100"
	smallDeck     = "troniki:deck=deck.toml,max_steps=40"
)

func TestDatasetsOfFormat2ReplayAndGrow(t *testing.T) {
	inGolden(t, "format-2")
	for dir, digest := range map[string]string{
		"datasets/deck":             "7e0469e582bb58eb25481b3ef7c6bb73c48573cdcd9f2b386d864fe7fe2a4aa5",
		"datasets/labelled":         "4ec66549f5f46eec2fd23f2f9551f883a513c4b119e949e5a43b817393441be9",
		"datasets/pool-list":        "f1643fce6175cd952c8638f9be90322eda846110c14e9fc1820140475db0e01e",
		"datasets/pool-options":     "7a55eacb0de24ae920a6c5e3be943180a334d738eb156bbe70f14caf8fd4c816",
		"datasets/reports":          "f3af6dfd5fdfa36e353ea1a3a64c3a75c65673a14e382afa4b20374da91927ee",
		"leagues/adjudicated/games": "77520eef9835b1007b280f7641e9ba86332be2a3b44a34260523dda5c2f1b9c8",
		"runs/alphazero/selfplay":   "aa061163bcd9a8b1fd8355f17fc145d2bb948e6db068d40afeda1f94aef41cdc",
		"runs/nnue/selfplay":        "9c220b258d4330401b7650c9a6299d68475e796a632e9da5a306416f641fbd29",
	} {
		assert.Equal(t, digest, succeed(t, "verify", dir)["digest"], dir)
	}
	assert.Equal(t, &env.Report{Scored: true, Line: []env.Action{103, 32}, Depth: 2, Nodes: 30}, firstEpisode(t, "datasets/reports").Steps[3].Report)
	adjudicated := firstEpisode(t, "leagues/adjudicated/games")
	assert.Equal(t, []any{datasets.Adjudicated, "a win by both sides' scores"}, []any{adjudicated.End, adjudicated.Reason})
	labelled, err := datasets.Open("datasets/labelled")
	require.NoError(t, err)
	assert.Equal(t, &datasets.Labeller{Agent: "alphabeta:depth=2", ID: "alphabeta:depth=2", Seed: 7}, labelled.Header().Labeller)

	// Recording them again shows that the deck, the pools and the openings mean what they did.
	for dir, record := range map[string]string{
		"datasets/deck":         smallDeck + " --agent scripted",
		"datasets/pool-list":    "warcaby:rules=pool-list.toml,max_steps=12 --agent random",
		"datasets/pool-options": "warcaby:rules=pool-options.toml,max_steps=12 --agent random",
		"datasets/reports":      shortCheckers + " --agent alphabeta:depth=2 --openings openings.fen --opening 1",
	} {
		assert.Positive(t, succeed(t, "selfplay "+record+" --episodes 5 --resume --out "+dir)["resumed"], dir)
		succeed(t, "selfplay "+record+" --episodes 5 --out "+dir+"-again")
		assert.Equal(t, fingerprints(t, dir+"-again"), fingerprints(t, dir), dir)
		assert.InDelta(t, 5, succeed(t, "verify", dir)["episodes"], 0, dir)
	}
}

func fingerprints(t *testing.T, dir string) (hashes []uint64) {
	for _, e := range episodesIn(t, dir) {
		hashes = append(hashes, e.Fingerprint().Hash)
	}
	return hashes
}

func TestCheckpointsOfFormat2GiveTheSameAnswers(t *testing.T) {
	inGolden(t, "format-2")
	for _, c := range []struct {
		path   string
		first  float32 // the first action's probability
		values []float32
	}{
		{"runs/ppo", 0.139266, []float32{0.037781, 0.067600}},
		{"runs/alphazero", 0.143922, []float32{-0.007886, 0.000602}},
		{"runs/nnue", 1, []float32{0.001429}},
		{"nnue-of-a-pool.gry", 1, []float32{-0.001388}},
	} {
		checkpoint, err := agentcatalog.LoadCheckpoint(c.path)
		require.NoError(t, err)
		game, err := catalog.Rebuild(rundir.ParseMeta(checkpoint.Meta).Game)
		require.NoError(t, err)
		d := env.New(game).Decision()
		if engine.IsNetwork(checkpoint.Network.Config()) {
			features, err := engine.NewFeatures(game)
			require.NoError(t, err)
			inputs := make([]byte, features.Size())
			features.Encode(inputs, d.Observation)
			d.Observation, d.Legal = inputs, []env.Action{0}
		}
		var in models.Batch
		var out models.Output
		in.Append(d.Observation, d.Legal)
		require.NoError(t, checkpoint.Network.Evaluate(&in, &out))
		assert.InDelta(t, c.first, out.Probs[0], 1e-5, c.path)
		assert.InDeltaSlice(t, c.values, out.Values, 1e-5, c.path)
	}
	for game, path := range map[string]string{shortCheckers: "runs/nnue", "warcaby:rules=pool-list.toml,max_steps=60": "nnue-of-a-pool.gry"} {
		assert.InDelta(t, 2, succeed(t, "league --games 2 --agent random --agent engine:depth=1,net="+path, game)["games"], 0)
	}
}

func TestStoppedRunsOfFormat2Resume(t *testing.T) {
	inGolden(t, "format-2")
	for _, c := range []struct {
		run, algorithm, metric string
		steps                  float64
	}{
		{"runs/ppo", "ppo", "clip_fraction", 204},
		{"runs/alphazero", "alphazero", "policy_loss", 288},
		{"runs/nnue", "nnue", "quiet_share", 288},
		{"runs/clone", "clone", "accuracy", 124},
	} {
		before := succeed(t, "info", c.run)
		assert.Equal(t, []any{c.algorithm, c.steps}, []any{before["algorithm"], before["steps"]})
		assert.Contains(t, before["metrics"], c.metric)
	}
	// This one has the first snapshot of runs/clone for an opponent, and holds a sample of endgames.
	longer := succeed(t, "train --resume --steps 96 --out runs/endgames")
	assert.Equal(t, []any{"runs/clone/snapshots/step-000000000000.gry"}, column(longer, "opponents", "agent"))
	assert.InDelta(t, 153, longer["endgames"].(map[string]any)["wins"].(map[string]any)["positions"], 0)

	for run, planned := range map[string]float64{"runs/ppo": 256, "runs/alphazero": 448, "runs/nnue": 448, "runs/clone": 160} {
		resumed := succeed(t, "train --resume --out", run)
		assert.GreaterOrEqual(t, resumed["steps"], planned, run)
		assert.InDelta(t, 1, resumed["done"], 0, run)
		if run == "runs/ppo" {
			assert.Equal(t, []any{"random", "scripted"}, column(resumed, "opponents", "agent"))
		}
	}
	for games, stored := range map[string]float64{"runs/alphazero/selfplay": 3, "runs/nnue/selfplay": 2} {
		verified := succeed(t, "verify", games)
		assert.Equal(t, false, verified["unfinished"], games)
		assert.Greater(t, verified["episodes"], stored, games)
	}
}

func TestASweepOfFormat2IsComparedAndGrows(t *testing.T) {
	inGolden(t, "format-2")
	compared := succeed(t, "compare sweep")
	assert.Equal(t, []any{"ppo.entropy=0.1", "ppo.entropy=0.3"}, column(compared, "groups", "name"))
	assert.InDelta(t, 0.462071, column(compared, "groups", "final")[0].(map[string]any)["entropy"].(map[string]any)["mean"], 1e-6)

	succeed(t, "train --resume --config sweep/ppo.entropy=0.1/seed-1/config.toml --seeds 1,2 --sweep ppo.entropy=0.1,0.3 --out sweep", "krol 3:target=10")
	assert.Equal(t, []any{[]any{1.0, 2.0}, []any{1.0, 2.0}}, column(succeed(t, "compare sweep"), "groups", "seeds"))
}

func TestLeaguesOfFormat2KeepTheirTermsAndGrow(t *testing.T) {
	inGolden(t, "format-2")
	load := func(dir string) *league.Result {
		result, err := league.Load(dir)
		require.NoError(t, err)
		return result
	}
	adjudicated := load("leagues/adjudicated")
	assert.Equal(t, &league.Adjudication{WinScore: 1.5, WinMoves: 2, DrawScore: 0.1, DrawMoves: 10, DrawAfter: 30}, adjudicated.Adjudication)
	assert.Equal(t, []league.Adjudicated{
		{Reason: "a win by both sides' scores", Games: 5}, {Reason: "a draw by the tablebase", Games: 4}, {Reason: "a draw by both sides' scores", Games: 1},
	}, adjudicated.Adjudicated)
	assert.Equal(t, &[5]int{2, 1, 4, 0, 0}, adjudicated.Pairs[0].Pentanomial)
	assert.Equal(t, []int{7, 2, 4}, []int{adjudicated.Openings, adjudicated.TablebasePieces, adjudicated.Ratings[0].Endgames.Draws.Kept})

	clock := load("leagues/clock")
	timing := clock.Timings[0]
	assert.Equal(t, []any{16, 0.05, "20+0.2", 170, 145, 3.0, 0.007493222},
		[]any{clock.MaxOpening, clock.TimeMargin, timing.TimeControl, timing.WholeMoves, timing.ScoredMoves, timing.MeanDepth, timing.MaxSeconds})
	assert.Equal(t, "2/move", load("leagues/move-time").Timings[0].TimeControl)
	test := load("leagues/sprt").SPRT
	assert.Equal(t, league.SPRT{Elo1: 5, Alpha: 0.05, Beta: 0.05, Normalized: true}, test.SPRT)
	assert.InDelta(t, -0.035831, test.LLR, 1e-6)

	for dir, flags := range map[string]string{
		"leagues/adjudicated": "--games 16 --tablebase tablebase",
		"leagues/clock":       "--games 6",
		"leagues/move-time":   "--games 6",
		"leagues/sprt":        "--games 8 --sprt --normalized --elo1 5",
	} {
		grown := succeed(t, "league "+shortCheckers+" --agent alphabeta:depth=1 --agent alphabeta:depth=3 "+flags+" --out "+dir)
		assert.InDelta(t, 2, grown["played"], 0, dir)
	}
	assert.InDelta(t, 16, succeed(t, "verify leagues/adjudicated")["episodes"], 0)
	assert.Equal(t, "20+0.2", load("leagues/clock").Timings[0].TimeControl)
}

func TestATablebaseOfFormat2IsProbedAndGrows(t *testing.T) {
	inGolden(t, "format-2")
	stored := succeed(t, "info tablebase")
	for key, count := range map[string]float64{"wins": 716, "draws": 2370, "losses": 402, "longest": 13} {
		assert.Equal(t, []any{count}, column(stored, "classes", key), key)
	}
	probed := succeed(t, "analyze checkers --agent alphabeta:depth=1 --tablebase tablebase --fen B:WK29:BK18")
	assert.Equal(t, []any{"win", "win", "win", "win"}, column(probed, "moves", "result"))
	assert.Equal(t, []any{3.0, 7.0, 7.0, 7.0}, column(probed, "moves", "distance"))

	grown := succeed(t, "tablebase checkers --pieces 3 --out tablebase")
	assert.Equal(t, column(succeed(t, "tablebase checkers --pieces 3 --out fresh"), "classes", "wins"), column(grown, "classes", "wins"))
}

func TestAPopulationOfFormat2GrowsAndItsMixesPlay(t *testing.T) {
	inGolden(t, "format-2")
	members, err := mixfile.Read("mix.toml")
	require.NoError(t, err)
	assert.Equal(t, []mixfile.Member{{Name: "runs/ppo/snapshots/step-000000000000.gry:temperature=0", Weight: 3}, {Name: "scripted", Weight: 1}}, members)
	assert.InDelta(t, 4, succeed(t, "league "+smallDeck+" --games 4 --agent mix:path=mix.toml --agent mix:path=psro/mix.toml")["games"], 0)

	grown := succeed(t, "psro "+smallDeck+" --responses 2 --out psro")
	assert.Equal(t, []any{"psro/responses/1:temperature=0", "psro/responses/2:temperature=0"}, column(grown, "responses", "response"))
	assert.InDelta(t, -0.98, column(grown, "responses", "gain")[0], 1e-9)
	assert.InDelta(t, 24, succeed(t, "info psro")["games"], 0)
}

func TestOpeningsOfFormat2AreReadInBothNotations(t *testing.T) {
	inGolden(t, "format-2")
	game, err := catalog.Open("checkers")
	require.NoError(t, err)
	for _, path := range []string{"openings.fen", "openings.pdn"} {
		positions, err := pdn.ReadOpenings(t.Context(), game, path)
		require.NoError(t, err)
		require.Len(t, positions, 3, path)
		assert.Equal(t, "W:W17,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,10,11,14,16", positions[1], path)
	}
}

func TestAnONNXModelOfFormat2NamesItsRunAndPlaysAsItDoes(t *testing.T) {
	inGolden(t, "format-2")
	model, err := onnx.Load("model.onnx")
	require.NoError(t, err)
	meta := rundir.ParseProperties(model.Metadata())
	assert.InDelta(t, 0.98, meta.Discount, 0)
	game, err := catalog.Rebuild(meta.Game)
	require.NoError(t, err)
	assert.True(t, strings.HasPrefix(game.Spec().Name, "troniki:deck=sha256-d5873f1f"), game.Spec().Name)
	require.NoError(t, model.Check(game.Spec()))

	orttest.Need(t)
	for _, agent := range []string{"model.onnx", "runs/ppo"} {
		succeed(t, "selfplay "+smallDeck+" --episodes 1 --agent "+agent+" --out games/"+agent)
	}
	assert.InDeltaSlice(t, firstEpisode(t, "games/runs/ppo").Steps[0].Policy, firstEpisode(t, "games/model.onnx").Steps[0].Policy, 1e-5)
}
