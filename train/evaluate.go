package train

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
)

// evaluation says how much one evaluation plays.
type evaluation struct {
	games int // against each baseline
	// An opponent may be slow, so it has a number of its own and, in a timed run, a deadline.
	opponentGames int
	deadline      time.Time
	final         bool
}

// evaluateInPassing gives a point of the learning curve. A timed run leaves it
// out if such points would take much more than a tenth of its time.
func (r *run) evaluateInPassing(ctx context.Context) error {
	const episodesPerOpponentGame = 20
	games := r.Config.Evaluation.Games
	plan := evaluation{games: games, opponentGames: min(games, r.episodesPerOpponent()/episodesPerOpponentGame)}
	if !r.timed() {
		return r.evaluate(ctx, plan)
	}
	allowance := time.Second + r.elapsed()/10 - r.evaluating
	if allowance <= 0 {
		return nil
	}
	start := time.Now()
	hurried, cancel := context.WithTimeout(ctx, min(allowance+time.Second, r.timeLeft()))
	defer cancel()
	plan.deadline = start.Add(min(allowance, r.timeLeft()) / 2)
	err := r.evaluate(hurried, plan)
	r.evaluating += time.Since(start)
	if errors.Is(err, hurried.Err()) {
		return ctx.Err()
	}
	return err
}

// episodesPerOpponent shares the run's episodes out, so that a large population costs no more to evaluate than one opponent.
func (r *run) episodesPerOpponent() int { return r.Now.Episodes / max(len(r.otherOpponents()), 1) }

// evaluateFinally plays no more games against the opponents than training did or,
// in a timed run, than fit its overtime.
func (r *run) evaluateFinally(ctx context.Context) error {
	games := r.Config.Evaluation.FinalGames
	plan := evaluation{games: games, opponentGames: min(games, max(r.episodesPerOpponent(), roundSize(r.Game))), final: true}
	if r.timed() {
		plan.opponentGames, plan.deadline = games, time.Now().Add(opponentsOvertime+max(r.timeLeft(), -lastUpdateOvertime))
	}
	if err := r.evaluate(ctx, plan); err != nil || games == 0 {
		return err
	}
	r.Final = true
	for _, opponent := range r.otherOpponents() {
		if !slices.ContainsFunc(r.Now.Baselines, func(pair league.Pair) bool { return pair.B == opponent.Name }) {
			r.Warn(fmt.Sprintf("no time was left to play the opponent %s; gry league gives the score against it", input.Quote(opponent.Name)))
		}
	}
	return nil
}

// evaluate plays the baselines and the opponents, on deals that neither training
// nor an earlier evaluation has seen, and measures the distance from perfect play.
func (r *run) evaluate(ctx context.Context, plan evaluation) error {
	if plan.games == 0 {
		return nil
	}
	agent, err := r.agent()
	if err != nil {
		return err
	}
	pairs, err := r.challenge(ctx, agent, r.baselines, plan.games)
	if err != nil {
		return err
	}
	opposed, err := r.challengeOpponents(ctx, agent, plan)
	if err != nil {
		return err
	}
	if plan.final {
		yardstick, err := r.challengeEngine(ctx, agent, plan.games)
		if err != nil {
			return err
		}
		pairs = append(pairs, yardstick...)
	}
	exploitability, err := r.exact.exploitability(ctx, agent)
	if err != nil {
		return err
	}
	endgames, err := r.Endgames.Measure(ctx, r.Game, selfplay.Player{Name: r.Out, Agent: agent}, r.Config.Workers)
	if err != nil {
		return err
	}
	r.Now.Baselines, r.Now.Exploitability, r.Now.Endgames = append(pairs, opposed...), exploitability, endgames
	r.Evaluations = append(r.Evaluations, r.Now)

	values := map[string]float64{}
	for _, pair := range r.Now.Baselines {
		values["score/"+pair.B] = pair.Score
		values["return/"+pair.B] = pair.ReturnA
	}
	if exploitability != nil {
		values["exploitability"] = *exploitability
	}
	for results, share := range endgames.All {
		values["kept/"+results] = share.Value
	}
	r.record(values)
	return nil
}

func (r *run) challenge(ctx context.Context, agent env.Agent, others []selfplay.Player, games int) ([]league.Pair, error) {
	result, err := league.Run(ctx, league.Config{
		Game: r.Game, Players: append([]selfplay.Player{{Name: r.Out, Agent: agent}}, others...),
		Games: games, Challenger: true, Opening: league.DefaultOpening(r.Game),
		Seed: seed.Derive(r.Config.Seed+1, uint64(r.Now.Steps)), Workers: r.Config.Workers,
	})
	if err != nil {
		return nil, err
	}
	return result.Pairs, nil
}

// otherOpponents returns each opponent that is not also a baseline, once.
func (r *run) otherOpponents() (others []selfplay.Player) {
	for _, opponent := range r.opponents {
		same := func(p selfplay.Player) bool { return p.Name == opponent.Name }
		if !slices.ContainsFunc(r.baselines, same) && !slices.ContainsFunc(others, same) {
			others = append(others, opponent)
		}
	}
	return others
}

// roundSize is the number of games in which a league's pair takes every seating.
func roundSize(game env.Game) int {
	if seats := game.Spec().Players; seats > 2 {
		return 2 * seats
	}
	return 2
}

func (r *run) challengeOpponents(ctx context.Context, agent env.Agent, plan evaluation) (pairs []league.Pair, err error) {
	opponents := r.otherOpponents()
	for i := range opponents {
		var played []league.Pair
		switch {
		case plan.opponentGames < min(roundSize(r.Game), plan.games):
		case plan.deadline.IsZero():
			played, err = r.challenge(ctx, agent, opponents[i:i+1], plan.opponentGames)
		default:
			played, err = r.challengeWithin(ctx, agent, opponents[i], plan.opponentGames, time.Until(plan.deadline)/time.Duration(len(opponents)-i))
		}
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, played...)
	}
	return pairs, nil
}

// challengeWithin plays ever longer matches, and returns the longest that ended
// in time. Cutting one match short would favour short games.
func (r *run) challengeWithin(ctx context.Context, agent env.Agent, opponent selfplay.Player, maxGames int, limit time.Duration) (pairs []league.Pair, _ error) {
	const maxGrowth, margin = 16, 0.7
	deadline, round := time.Now().Add(limit), roundSize(r.Game)
	hurried, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for games, last := min(round, maxGames), 0; games > last; {
		start := time.Now()
		played, err := r.challenge(hurried, agent, []selfplay.Player{opponent}, games)
		if err != nil && errors.Is(err, hurried.Err()) {
			return pairs, ctx.Err()
		} else if err != nil {
			return nil, err
		}
		growth := min(maxGrowth, margin*float64(time.Until(deadline))/float64(time.Since(start)+1))
		pairs, last, games = played, games, min(maxGames, int(growth*float64(games))/round*round)
	}
	return pairs, nil
}
