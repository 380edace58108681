package league_test

import (
	"html"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
)

// always plays one action, or the highest legal one below it.
type always env.Action

func (a always) Act(batch []*env.Decision) error {
	for _, d := range batch {
		d.Action = min(env.Action(a), d.Legal[len(d.Legal)-1])
	}
	return nil
}

func play(t *testing.T, cfg league.Config, players ...env.Agent) *league.Result {
	for i, agent := range players {
		cfg.Players = append(cfg.Players, selfplay.Player{Name: string(rune('a' + i)), Agent: agent})
	}
	result, err := league.Run(t.Context(), cfg)
	require.NoError(t, err)
	result.Timings = nil
	return result
}

func TestSwappedSeatsCancelTheSeatsAdvantage(t *testing.T) {
	// The first seat takes the one stone.
	pair := play(t, league.Config{Game: toy.Nim(1), Games: 10}, agents.Random(), agents.Random()).Pairs[0]
	assert.Equal(t, []int{5, 0, 5}, []int{pair.Wins, pair.Draws, pair.Losses})
	assert.InDelta(t, 0.5, pair.Score, 0)
}

func TestRepeatsOfAFixedGameAreNoEvidence(t *testing.T) {
	once := play(t, league.Config{Game: toy.Nim(20), Games: 2}, always(2), always(0))
	often := play(t, league.Config{Game: toy.Nim(20), Games: 1000}, always(2), always(0))
	assert.Equal(t, 998, often.Pairs[0].Repeats)
	assert.Equal(t, once.Ratings, often.Ratings)
	assert.Less(t, often.Pairs[0].ScoreLow, 0.5)

	varied := play(t, league.Config{Game: toy.Nim(20), Games: 1000, Opening: 4}, always(2), always(0))
	assert.Greater(t, varied.Pairs[0].ScoreLow, 0.9)
}

func TestRepeatsAndLeftOverGamesMoveNoFigure(t *testing.T) {
	figures := func(p league.Pair) []any {
		return []any{p.RatedGames, p.Score, p.ScoreLow, p.ScoreHigh, p.ReturnA, p.ReturnB}
	}
	// Two random steps have nine outcomes, which these leagues meet in different proportions.
	cfg := league.Config{Game: toy.Nim(20), Games: 200, Opening: 2}
	few := play(t, cfg, always(2), always(1), always(0))
	cfg.Games = 2001
	many := play(t, cfg, always(2), always(1), always(0))
	for i, pair := range many.Pairs {
		assert.InDeltaSlice(t, figures(few.Pairs[i]), figures(pair), 1e-12)
		assert.Equal(t, []int{18, 1982}, []int{pair.RatedGames, pair.Repeats})
		assert.InDelta(t, 2*pair.Score-1, pair.ReturnA, 1e-12)
	}
	assert.Equal(t, few.Ratings, many.Ratings)

	for seats, whole := range map[int]int{2: 2, 3: 12} {
		want, got := play(t, race(seats, whole, "", "leap walk")), play(t, race(seats, whole+1, "", "leap walk"))
		assert.Equal(t, figures(want.Pairs[0]), figures(got.Pairs[0]))
		assert.Equal(t, want.Ratings, got.Ratings)
	}
	partial := play(t, league.Config{Game: toy.Nim(1), Games: 1}, always(0), always(0)).Pairs[0]
	assert.Equal(t, []any{0, 1.0, 0.0, 1.0, 1.0, -1.0}, figures(partial))
}

func TestResultsDoNotDependOnWorkers(t *testing.T) {
	cfg := league.Config{Game: toy.Race(3, 100), Games: 301, Seed: 5, Workers: 1}
	one := play(t, cfg, agents.Random(), always(toy.Leap), always(toy.Walk))
	cfg.Workers = 7
	assert.Equal(t, one, play(t, cfg, agents.Random(), always(toy.Leap), always(toy.Walk)))
	for _, pair := range one.Pairs {
		assert.Equal(t, 301, pair.Wins+pair.Draws+pair.Losses+pair.Truncated)
	}
	assert.Equal(t, "b", one.Ratings[0].Agent)
}

func TestTruncatedGamesScoreAsDrawsAndStandApart(t *testing.T) {
	pair := play(t, league.Config{Game: toy.Race(2, 2), Games: 20}, agents.Random(), agents.Random()).Pairs[0]
	assert.Equal(t, []any{20, 0, 0.5}, []any{pair.Truncated, pair.Draws, pair.Score})
}

func TestASoloGameComparesReturnsOnOneSeed(t *testing.T) {
	pair := play(t, league.Config{Game: toy.Race(1, 100), Games: 400}, always(toy.Leap), always(toy.Walk)).Pairs[0]
	assert.Equal(t, 400, pair.Wins+pair.Draws+pair.Losses)
	assert.InDelta(t, -3, pair.ReturnA, 0.3)
	assert.InDelta(t, -5, pair.ReturnB, 1e-9)
	assert.Greater(t, pair.ScoreLow, 0.5)
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	// Against rock, this player wins 0.6 of its games and loses 0.2.
	const score, leagues = 0.7, 300
	elo := 200 * math.Log10(score/(1-score))
	var scores, elos float64
	for seed := range uint64(leagues) {
		result := play(t, league.Config{Game: toy.RockPaperScissors(), Games: 200, Seed: seed}, agents.Epsilon(always(toy.Paper), 0.6), always(toy.Rock))
		if pair := result.Pairs[0]; pair.ScoreLow <= score && score <= pair.ScoreHigh {
			scores++
		}
		if rating := result.Ratings[0]; rating.Low <= elo && elo <= rating.High {
			elos++
		}
	}
	assert.InDelta(t, 0.95, scores/leagues, 0.035)
	assert.InDelta(t, 0.95, elos/leagues, 0.035)
}

func TestAPerfectScoreHasAFiniteRating(t *testing.T) {
	top := play(t, league.Config{Game: toy.RockPaperScissors(), Games: 100}, agents.Epsilon(always(toy.Paper), 1e-12), always(toy.Rock)).Ratings[0]
	assert.InDelta(t, 200*math.Log10(50.25/0.25), top.Elo, 1e-3)
	assert.Greater(t, top.Low, 0.0)
}

func TestAPartialRoundMovesNoRating(t *testing.T) {
	result := play(t, league.Config{Game: toy.Nim(2), Games: 3}, agents.Epsilon(always(1), 1e-12), agents.Epsilon(always(1), 1e-12))
	assert.Equal(t, 2, result.Pairs[0].Wins)
	assert.InDelta(t, 0, result.Ratings[0].Elo, 1e-9)
}

func TestAnOpeningLeavesTheGameToTheAgents(t *testing.T) {
	assert.Equal(t, []int{0, 4}, []int{league.DefaultOpening(toy.Nim(3)), league.DefaultOpening(toy.Nim(99))})
	_, err := league.Run(t.Context(), league.Config{Game: toy.Nim(9), Games: 2, Opening: 9, Players: make([]selfplay.Player, 2)})
	assert.ErrorContains(t, err, "nothing to play")
}

func TestABadSpecIsNamed(t *testing.T) {
	_, err := league.Run(t.Context(), league.Config{Game: toy.Race(2, 0), Games: 2, Players: make([]selfplay.Player, 2)})
	assert.ErrorContains(t, err, "MaxSteps")
}

// quitter forfeits every game.
type quitter string

func (q quitter) Act(batch []*env.Decision) error {
	for _, d := range batch {
		d.Forfeit = string(q)
	}
	return nil
}

func TestForfeitsAreLossesWithAReason(t *testing.T) {
	for _, seats := range []int{1, 2, 4} {
		result := play(t, league.Config{Game: toy.Race(seats, 100), Games: 16}, quitter("it died"), always(toy.Walk))
		assert.Equal(t, []int{16, 16, 0}, []int{result.Pairs[0].Losses, result.Pairs[0].ForfeitsA, result.Pairs[0].ForfeitsB})
		assert.Equal(t, []league.Forfeit{{Agent: "a", Reason: "it died", Games: 16}}, result.Forfeits)
	}
}

// wavering draws nothing from its stream, yet varies, as an outside engine may.
type wavering struct{ *rand.Rand }

func (w wavering) Act(batch []*env.Decision) error {
	for _, d := range batch {
		d.Action = d.Legal[w.IntN(len(d.Legal))]
	}
	return nil
}

func TestARepeatMustTakeTheSamePath(t *testing.T) {
	result := play(t, league.Config{Game: toy.Nim(99), Games: 40, Workers: 1}, wavering{rand.New(rand.NewPCG(1, 1))}, always(0))
	assert.Zero(t, result.Pairs[0].Repeats)
}

func TestRockPaperScissorsAgentsGetEqualNashWeights(t *testing.T) {
	cfg := league.Config{Game: toy.RockPaperScissors(), Games: 20}
	for _, rating := range play(t, cfg, always(toy.Rock), always(toy.Paper), always(toy.Scissors)).Ratings {
		assert.InDeltaSlice(t, []float64{0, 1. / 3, 0.5}, []float64{rating.Elo, *rating.NashWeight, *rating.NashAverage}, 1e-6)
	}
	// A second rock lifts paper's Elo, but not its Nash weight.
	top := play(t, cfg, always(toy.Rock), always(toy.Paper), always(toy.Scissors), always(toy.Rock)).Ratings[0]
	assert.Equal(t, "b", top.Agent)
	assert.InDelta(t, 1./3, *top.NashWeight, 1e-6)
}

func TestAnAnchorShiftsEveryRatingAlike(t *testing.T) {
	cfg := race(2, 200, "", "leap random walk")
	free := play(t, cfg).Ratings
	cfg.Anchor = "walk"
	anchored := play(t, cfg).Ratings
	assert.Equal(t, []any{"walk", 0.0, 0.0, 0.0}, []any{anchored[2].Agent, anchored[2].Elo, anchored[2].Low, anchored[2].High})
	assert.InDelta(t, free[0].Elo-free[2].Elo, anchored[0].Elo, 1e-9)
	assert.Equal(t, free[0].Superiority, anchored[0].Superiority)
}

func TestAHopelessAgentWidensNoOtherInterval(t *testing.T) {
	without := play(t, race(2, 400, "", "leap random walk")).Ratings
	with := play(t, race(2, 400, "", "leap random walk quit")).Ratings
	assert.Equal(t, []bool{true, true, false}, []bool{with[2].Unbounded, with[2].Reference, with[3].Reference})
	assert.InDeltaSlice(t, []float64{without[0].Low, without[0].High}, []float64{with[0].Low, with[0].High}, 2)
}

func TestTheSeatsAdvantageIsRatedApart(t *testing.T) {
	// With two stones, the first seat wins when it takes both: here in 3 games of 4.
	agent := agents.Epsilon(always(1), 0.5)
	result := play(t, league.Config{Game: toy.Nim(2), Games: 4000}, agent, agent)
	assert.InDelta(t, 400*math.Log10(3), result.SeatAdvantage[0].Value, 25)
	assert.InDelta(t, 0, result.Ratings[0].Elo, 1e-6)
}

func TestASoloAgentHasAMeanReturnWithAnInterval(t *testing.T) {
	covered := 0.0
	for seed := range uint64(400) {
		// Three leaps must succeed, and as many fail on average.
		e := play(t, league.Config{Game: toy.Race(1, 100), Games: 100, Seed: seed}, always(toy.Leap)).Ratings[0].Return
		if e.Low <= -3 && -3 <= e.High {
			covered++
		}
	}
	assert.InDelta(t, 0.95, covered/400, 0.03)
}

func TestASequentialTestStopsOnceItCanTell(t *testing.T) {
	for names, want := range map[string]string{"leap walk": "elo1", "walk leap": "elo0"} {
		cfg := race(2, 100_000, "", names)
		cfg.SPRT = &league.SPRT{Elo1: 20, Alpha: 0.05, Beta: 0.05}
		result := play(t, cfg)
		assert.Equal(t, []any{want, result.Games}, []any{result.SPRT.Accepted, result.SPRT.Games})
		assert.Less(t, result.Games, 400)
		cfg.Games = result.Games - 2
		assert.Equal(t, "neither", play(t, cfg).SPRT.Accepted)
	}
	fixed := play(t, league.Config{Game: toy.Nim(20), Games: 100_000, SPRT: &league.SPRT{Elo1: 20, Alpha: 0.05, Beta: 0.05}}, always(2), always(0))
	assert.Equal(t, []any{"neither", 402}, []any{fixed.SPRT.Accepted, fixed.Games})
}

func TestGamePairsAreCountedForTheAgentNamedFirst(t *testing.T) {
	pair, turned := play(t, race(2, 401, "", "leap walk")).Pairs[0], play(t, race(2, 401, "", "walk leap")).Pairs[0]
	rounds, points := 0, 0
	for halves, count := range pair.Pentanomial {
		rounds, points = rounds+count, points+halves*count
		assert.Equal(t, count, turned.Pentanomial[4-halves])
	}
	assert.Equal(t, 200, rounds)
	assert.InDelta(t, pair.Score, float64(points)/800, 1e-12)
	assert.InDelta(t, 400*math.Log10(pair.Score/(1-pair.Score)), *pair.Elo, 1e-9)
	assert.InDeltaSlice(t, []float64{-*pair.Elo, *pair.EloError, -*pair.NElo, *pair.NEloError},
		[]float64{*turned.Elo, *turned.EloError, *turned.NElo, *turned.NEloError}, 1e-9)

	assert.Equal(t, []string{"walk", "quit", "n/a", "n/a", "[0, 0, 0, 0, 5]"}, play(t, race(2, 10, "", "walk quit")).PentanomialTable()[1])
	assert.Nil(t, play(t, race(3, 12, "", "leap walk")).PentanomialTable())
}

func TestNamesStayTextInTheReport(t *testing.T) {
	const name = `</script><img src=x onerror="alert('x')">`
	for _, count := range []int{2, 25} {
		cfg := race(2, 2, "", "quit")
		cfg.Checkpoints, cfg.Anchor = map[string]league.Checkpoint{name: {Run: name, Seconds: 1}}, name
		for range count {
			cfg.Players = append(cfg.Players, selfplay.Player{Name: name, Agent: quitter(name)})
		}
		result, err := league.Run(t.Context(), cfg)
		require.NoError(t, err)
		var page strings.Builder
		require.NoError(t, result.WriteHTML(&page))
		assert.Contains(t, page.String(), html.EscapeString(name))
		for _, markup := range []string{"<img src=x", "<b>tired", "ZgotmplZ", "NaN", "http"} {
			assert.NotContains(t, page.String(), markup)
		}
		assert.Equal(t, 1, strings.Count(page.String(), "</script>"))
	}
}

func TestTruncatedSoloEpisodesAreShown(t *testing.T) {
	result := play(t, league.Config{Game: toy.Race(1, 2), Games: 7}, always(toy.Walk))
	assert.Equal(t, 7, result.Ratings[0].Truncated)
	assert.Equal(t, []string{"Truncated episodes of a, whose returns so far are in its mean: 7."}, result.Notes())
}

func TestGamesThatNoRatingRestsOnAreExplained(t *testing.T) {
	notes := func(cfg league.Config) string { return strings.Join(play(t, cfg).Notes(), " ") }
	assert.Regexp(t, "2 groups.*whole rounds of 6.*: 5", notes(race(3, 5, "", "leap walk")))
	assert.NotRegexp(t, "groups|left over", notes(race(3, 6, "", "leap walk random")))

	dir := t.TempDir()
	notes(race(2, 4, dir, "leap walk"))
	assert.Contains(t, notes(race(2, 4, dir, "random quit")), "2 groups")
	assert.NotContains(t, notes(race(2, 4, dir, "random walk")), "groups")
}

// slow plays as always(0) does, after a sleep for each action.
type slow time.Duration

func (s slow) Act(batch []*env.Decision) error {
	time.Sleep(time.Duration(s) * time.Duration(len(batch)))
	return always(0).Act(batch)
}

func TestEachAgentIsChargedItsOwnMovesAndTime(t *testing.T) {
	// Of three stones, the hasty one takes all at once, or the two that the other leaves.
	players := []selfplay.Player{{Name: "pensive", Agent: slow(time.Millisecond)}, {Name: "hasty", Agent: always(2)}}
	result, err := league.Run(t.Context(), league.Config{Game: toy.Nim(3), Players: players, Games: 20})
	require.NoError(t, err)
	hasty, pensive := result.Timings[0], result.Timings[1]
	assert.Equal(t, []any{"hasty", 20, "pensive", 10}, []any{hasty.Agent, hasty.Moves, pensive.Agent, pensive.Moves})
	assert.GreaterOrEqual(t, pensive.SecondsPerMove, 0.001)
}
