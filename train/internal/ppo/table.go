package ppo

import (
	"math/rand/v2"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/netio"
	"github.com/gry/gry/models"
)

// tableSize is fixed, so that a rollout does not depend on the number of workers.
const tableSize = 32

// table is a group of games that one thread plays in step, and their rollout.
// Between rounds, the learner is to act in every game.
type table struct {
	*Learner
	spec  *env.Spec
	games []*playing
	past  env.Agent // the past self of this rollout

	// The rollout has a row for each game, round after round.
	inputs           models.Batch
	steps            []step
	anchored         models.Output // the latest snapshot's answer to inputs
	played, finished int           // steps and episodes

	question  models.Batch
	answer    models.Output
	seen      []byte
	waiting   []*playing
	decisions []*env.Decision
}

// playing is a game in progress.
type playing struct {
	*env.Env
	episode int
	roles   [env.MaxPlayers]role
	actions []env.Action
	// row is the learner's last step in this episode, to which rewards go, or -1.
	row int
	// idle counts the episodes in a row in which the learner has not acted.
	idle int
}

func newTable(l *Learner, firstEpisode int) *table {
	spec := l.Game.Spec()
	t := &table{Learner: l, spec: spec, seen: make([]byte, spec.ObservationSize()), past: l.rivals.Past()[0]}
	for episode := firstEpisode; episode < min(firstEpisode+tableSize, l.cfg.Games); episode++ {
		g := &playing{Env: env.New(l.Game)}
		t.start(g, episode)
		t.games = append(t.games, g)
	}
	return t
}

func (t *table) start(g *playing, episode int) {
	episodeSeed := env.EpisodeSeed(t.Seed, episode)
	g.Reset(episodeSeed)
	g.episode, g.roles, g.actions, g.row = episode, t.cast(episodeSeed), g.actions[:0], -1
}

// renew starts the game's next episode if this one is over.
func (t *table) renew(g *playing) error {
	const mostIdle = 1000
	for g.Done() {
		if g.idle++; g.idle > mostIdle {
			return input.Errorf("%s is over before its first step, or the learner's", t.spec.Name)
		}
		t.finished++
		t.start(g, g.episode+t.cfg.Games)
	}
	return nil
}

func (t *table) observation(row int) []byte {
	return t.inputs.Observations[row*len(t.seen):][:len(t.seen)]
}

// rollOut takes Horizon steps of the learner in each game, and estimates their advantages.
func (t *table) rollOut(r *rand.Rand) error {
	t.inputs.Reset()
	t.steps, t.played, t.finished = t.steps[:0], 0, 0
	past := t.rivals.Past()
	t.past = past[r.IntN(len(past))]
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
	if t.cfg.Anchor == 0 {
		return nil
	}
	return t.rivals.Latest().Evaluate(&t.inputs, &t.anchored)
}

func (t *table) playRound(r *rand.Rand) error {
	if err := t.evaluate(t.games); err != nil {
		return err
	}
	for i, g := range t.games {
		t.inputs.Append(t.question.Observations[i*len(t.seen):][:len(t.seen)], g.Legal())
		from, to := t.question.Span(i)
		choice := netio.Sample(t.answer.Probs[from:to], r)
		g.row, g.idle = len(t.steps), 0
		t.steps = append(t.steps, step{
			seat: int32(g.Seat()), choice: int32(choice), logProb: t.answer.LogProbs[from+choice], values: t.values(i, g.Seat()),
		})
	}
	for _, g := range t.games {
		if err := t.play(g, g.Legal()[t.steps[g.row].choice]); err != nil {
			return err
		}
	}
	return t.advance()
}

// play takes anyone's step, and credits what it brings to the learner's last.
func (t *table) play(g *playing, action env.Action) error {
	result, err := g.Step(action)
	if err != nil {
		return err
	}
	t.played++
	g.actions = append(g.actions, action)
	if g.row < 0 {
		return nil
	}
	s := &t.steps[g.row]
	for seat, reward := range result.Rewards {
		s.rewards[seat] += float32(reward / t.spec.ReturnScale)
	}
	if s.last = g.Done(); g.Truncated() {
		if err := t.evaluate([]*playing{g}); err != nil {
			return err
		}
		s.beyond = t.values(0, observer(g))
	}
	return nil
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
	return t.Net.Evaluate(&t.question, &t.answer)
}

// values returns the last evaluation's values for a row, by seat.
func (t *table) values(row, observer int) (values bySeat) {
	players := t.spec.Players
	for seat := range players {
		values[seat] = t.answer.Values[row*players+netio.ValueIndex(seat, observer, players)]
	}
	return values
}
