package datasets

import (
	"fmt"

	"github.com/gry/gry/datasets/internal/position"
	"github.com/gry/gry/env"
)

// Recorder steps an environment and notes all that happens. Call Reset, then
// Step for each action, then Episode.
type Recorder struct {
	game            env.Game
	env             *env.Env
	start           string
	observationSize int
	episode         reusable
}

// NewRecorder returns a recorder for game.
func NewRecorder(game env.Game) *Recorder {
	return &Recorder{game: game, env: env.New(game), observationSize: game.Spec().ObservationSize()}
}

// StartAt makes the episodes from the next Reset on start at a position of an
// [env.Positioner], or at the game's own start if text is empty.
func (r *Recorder) StartAt(text string) error {
	if text == r.start {
		return nil
	}
	environment, err := position.Env(r.game, text)
	if err != nil {
		return err
	}
	r.env, r.start = environment, text
	return nil
}

// Env returns the environment, which StartAt replaces. What is done to it
// directly is not recorded.
func (r *Recorder) Env() *env.Env { return r.env }

// Reset starts an episode.
func (r *Recorder) Reset(episodeSeed uint64) {
	r.env.Reset(episodeSeed)
	e := &r.episode
	e.reset()
	e.Seed, e.Start, e.Chance = episodeSeed, r.start, e.actions.copyOf(r.env.Drawn())
}

// Step plays the answer in d, the environment's present Decision. After an
// error, the environment and the episode's steps are as they were.
func (r *Recorder) Step(d *env.Decision) error {
	if d == nil {
		return env.ErrEpisodeOver
	}
	if err := checkAnswer(len(d.Policy), len(d.Values), len(r.env.Legal()), len(r.env.Returns())); err != nil {
		return err
	}
	e := &r.episode
	seat, legal := r.env.Seat(), e.actions.copyOf(r.env.Legal())
	observation := e.bytes.take(r.observationSize)
	r.env.Observe(seat, observation) // not from d, which the agent may have scribbled on
	result, err := r.env.Step(d.Action)
	if err != nil {
		return err
	}
	e.Steps = append(e.Steps, Step{
		Seat:        seat,
		Observation: observation,
		Legal:       legal,
		Action:      d.Action,
		Chance:      e.actions.copyOf(r.env.Drawn()),
		Rewards:     e.doubles.copyOf(result.Rewards),
		Policy:      e.singles.copyOf(d.Policy),
		Values:      e.singles.copyOf(d.Values),
	})
	return nil
}

func checkAnswer(policy, values, legal, players int) error {
	if policy != 0 && policy != legal {
		return fmt.Errorf("the policy has %d probabilities for %d legal actions", policy, legal)
	}
	if values != 0 && values != players {
		return fmt.Errorf("there are %d values for %d seats", values, players)
	}
	return nil
}

// Episode returns the episode so far, valid until the next Reset. It ends as
// Unfinished unless the environment is done. The caller adds Agents, Opening
// and Tags, and declares a result by setting End, Reason and Returns.
func (r *Recorder) Episode() *Episode {
	e := &r.episode
	e.End, e.Reason, e.Rules = endOf(r.env), r.env.Truncation(), variantOf(r.env)
	e.Returns, e.FinalSeat = e.doubles.copyOf(r.env.Returns()), r.env.Seat()
	e.FinalObservations = e.FinalObservations[:0]
	for seat := range e.Returns {
		observation := e.bytes.take(r.observationSize)
		r.env.Observe(seat, observation)
		e.FinalObservations = append(e.FinalObservations, observation)
	}
	return &e.Episode
}

func endOf(environment *env.Env) End {
	switch {
	case environment.Terminated():
		return Terminated
	case environment.Truncated():
		return Truncated
	default:
		return Unfinished
	}
}

func variantOf(environment *env.Env) string {
	if state, ok := environment.State().(env.Varier); ok {
		return state.Variant()
	}
	return ""
}
