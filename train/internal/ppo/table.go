package ppo

import (
	"math/rand/v2"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/netio"
	"github.com/gry/gry/models"
)

// tableSize is fixed, so that a rollout does not depend on the number of workers.
const tableSize = 64

// table is a group of games that one thread plays in step, and their rollout.
type table struct {
	cfg   *Config
	spec  *env.Spec
	net   *models.Network
	games []*playing

	// The rollout has a row for each game, round after round.
	inputs           models.Batch
	steps            []step
	played, finished int // steps and episodes

	question      models.Batch
	answer        models.Output
	seen          []byte
	probabilities []float32
}

// playing is a game in progress.
type playing struct {
	*env.Env
	episode int
}

func newTable(game env.Game, net *models.Network, cfg *Config, firstEpisode int) (*table, error) {
	t := &table{cfg: cfg, spec: game.Spec(), net: net, seen: make([]byte, game.Spec().ObservationSize())}
	for episode := firstEpisode; episode < min(firstEpisode+tableSize, cfg.Games); episode++ {
		g := &playing{Env: env.New(game), episode: episode - cfg.Games}
		if err := t.nextEpisode(g); err != nil {
			return nil, err
		}
		t.games = append(t.games, g)
	}
	return t, nil
}

func (t *table) nextEpisode(g *playing) error {
	const tries = 1000
	for range tries {
		g.episode += t.cfg.Games
		if g.Reset(env.EpisodeSeed(t.cfg.Seed, g.episode)); !g.Done() {
			return nil
		}
	}
	return input.Errorf("%s is over before its first step", t.spec.Name)
}

func (t *table) observation(row int) []byte {
	return t.inputs.Observations[row*len(t.seen):][:len(t.seen)]
}

// rollOut plays Horizon steps of each game, and estimates their advantages.
func (t *table) rollOut(r *rand.Rand) error {
	t.inputs.Reset()
	t.steps, t.played, t.finished = t.steps[:0], 0, 0
	for range t.cfg.Horizon {
		if err := t.playRound(r); err != nil {
			return err
		}
	}
	if err := t.evaluate(t.games); err != nil {
		return err
	}
	for i, g := range t.games {
		estimateAdvantages(t.steps, i, len(t.games), t.values(i, g.Seat()), t.spec.Players, float32(t.cfg.Discount), float32(t.cfg.Lambda))
	}
	return nil
}

func (t *table) playRound(r *rand.Rand) error {
	if err := t.evaluate(t.games); err != nil {
		return err
	}
	first := len(t.steps)
	for i, g := range t.games {
		t.inputs.Append(t.question.Observations[i*len(t.seen):][:len(t.seen)], g.Legal())
		t.steps = append(t.steps, t.choose(i, g.Seat(), r))
	}
	for i, g := range t.games {
		if err := t.play(g, &t.steps[first+i]); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) choose(row, seat int, r *rand.Rand) step {
	from, to := t.question.Span(row)
	logProbs := t.answer.LogProbs[from:to]
	t.probabilities = t.probabilities[:0]
	for _, logProb := range logProbs {
		t.probabilities = append(t.probabilities, exp(logProb))
	}
	choice := netio.Sample(t.probabilities, r)
	return step{seat: int32(seat), choice: int32(choice), logProb: logProbs[choice], values: t.values(row, seat)}
}

func (t *table) play(g *playing, s *step) error {
	result, err := g.Step(g.Legal()[s.choice])
	if err != nil {
		return err
	}
	t.played++
	for seat, reward := range result.Rewards {
		s.rewards[seat] += float32(reward / t.spec.ReturnScale)
	}
	if s.last = g.Done(); !s.last {
		return nil
	}
	if g.Truncated() {
		if err := t.evaluate([]*playing{g}); err != nil {
			return err
		}
		s.beyond = t.values(0, observer(g))
	}
	t.finished++
	return t.nextEpisode(g)
}

// observer is the seat to act, or seat 0 if the game was interrupted.
func observer(g *playing) int { return max(g.Seat(), 0) }

// anyAction stands in for the legal actions of a truncated game, of which only the values are wanted.
var anyAction = []env.Action{0}

func (t *table) evaluate(games []*playing) error {
	t.question.Reset()
	for _, g := range games {
		g.Observe(observer(g), t.seen)
		legal := g.Legal()
		if len(legal) == 0 {
			legal = anyAction
		}
		t.question.Append(t.seen, legal)
	}
	return t.net.Evaluate(&t.question, &t.answer)
}

// values returns the last evaluation's values for a row, by seat.
func (t *table) values(row, observer int) (values bySeat) {
	players := t.spec.Players
	for seat := range players {
		values[seat] = t.answer.Values[row*players+netio.ValueIndex(seat, observer, players)]
	}
	return values
}
