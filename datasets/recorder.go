package datasets

import (
	"fmt"
	"slices"

	"github.com/gry/gry/datasets/internal/position"
	"github.com/gry/gry/env"
)

// maxIdleRecorder is the most bytes of a recorder's steps, encoded or decoded,
// whose memory serves the next episode.
const maxIdleRecorder = 256 << 10

// Recorder steps an environment and notes all that happens. Call Reset, then
// Step for each action, then Episode or [Encoder.AddRecorded]. Until Episode is
// called, it holds the steps encoded.
type Recorder struct {
	// KeepReports makes Step keep each decision's [env.Report], with as much of
	// its line as is legal. A dataset that holds one has format version 2.
	KeepReports bool
	// Labelling says that the reports are a [Labeller]'s, so that a line is kept
	// whichever legal action it begins with.
	Labelling bool

	game  env.Game
	env   *env.Env
	start string

	log stepLog
	// observations holds each seat's last one for the log, and then a spare.
	observations [][]byte
	legal        []env.Action
	report       env.Report
	lines        lineChecker

	// decoder holds the episode. Once decoded, it has the steps of the log, and keeps up with it.
	decoder decoder
	decoded bool
}

// NewRecorder returns a recorder for game.
func NewRecorder(game env.Game) *Recorder {
	s := NewHeader(game, nil, 0).spaces()
	r := &Recorder{game: game, env: env.New(game), log: stepLog{columns: newColumns(s)}}
	r.decoder.spaces, r.decoder.blank = s, r.log.blank
	r.log.reset()
	for range s.players + 1 {
		r.observations = append(r.observations, make([]byte, s.observation))
	}
	return r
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
	r.log.reset()
	e := &r.decoder.episode
	if e.size() > maxIdleRecorder {
		r.decoder = decoder{spaces: r.log.spaces, previous: previous{blank: r.log.blank}}
	}
	e.reset()
	e.Seed, e.Start, e.Chance = episodeSeed, r.start, e.actions.copyOf(r.env.Drawn())
	r.decoded = false
}

// Step plays the answer in d, the environment's present Decision. After an
// error, the environment and the episode's steps are as they were. The error is
// [ErrEpisodeTooLarge] once no dataset could hold the episode.
func (r *Recorder) Step(d *env.Decision) error {
	if d == nil {
		return env.ErrEpisodeOver
	}
	// The legal actions and observation are not from d, which the agent may have overwritten.
	if err := r.noteLegal(); err != nil {
		return err
	}
	if err := checkAnswer(len(d.Policy), len(d.Values), len(r.legal), r.log.players); err != nil {
		return err
	}
	if !r.log.hasRoom(len(r.legal)) {
		return ErrEpisodeTooLarge
	}
	seat, spare, report := r.env.Seat(), &r.observations[r.log.players], r.reportOf(d)
	r.env.Observe(seat, *spare)
	result, err := r.env.Step(d.Action)
	if err != nil {
		return err
	}
	step := Step{
		Seat: seat, Observation: *spare, Legal: r.legal, Action: d.Action,
		Chance: r.env.Drawn(), Rewards: result.Rewards, Policy: d.Policy, Values: d.Values, Report: report,
	}
	r.log.put(&step)
	if r.decoded {
		r.decoder.episode.appendCopy(step)
	}
	r.observations[seat], *spare = *spare, r.observations[seat]
	return nil
}

// reportOf returns what is to be kept of d's report, or nil. It is valid until the next call.
func (r *Recorder) reportOf(d *env.Decision) *env.Report {
	given := &d.Report
	if !r.KeepReports || !given.Scored && len(given.Line) == 0 && given.Depth <= 0 && given.Nodes <= 0 {
		return nil
	}
	r.report = env.Report{Depth: max(given.Depth, 0), Nodes: max(given.Nodes, 0)}
	if given.Scored {
		r.report.Score, r.report.Scored = given.Score, true
	}
	if len(given.Line) > 0 && (r.Labelling || given.Line[0] == d.Action) && slices.Contains(r.legal, given.Line[0]) {
		r.report.Line = r.lines.legalPart(r.game, r.env, given.Line)
	}
	return &r.report
}

// noteLegal copies the legal actions, which the environment's next step overwrites.
func (r *Recorder) noteLegal() error {
	r.legal = append(r.legal[:0], r.env.Legal()...)
	return r.log.checkLegal(r.legal)
}

// Size returns about how many bytes of memory the episode so far takes.
func (r *Recorder) Size() int {
	const repeatBytes = 12
	return r.log.capacity() + repeatBytes*cap(r.log.repeats) + r.decoder.episode.size()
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

// Steps returns a copy of the steps so far. Unlike Episode, it leaves the recorder as small as it was.
func (r *Recorder) Steps() []Step {
	log, columns := r.log, *r.log.columns
	log.columns = &columns
	log.expand()
	d := &decoder{spaces: log.spaces, previous: previous{blank: log.blank}}
	log.decode(d)
	return d.episode.Steps
}

// Episode returns the episode so far, valid until the next Reset. It ends as
// Unfinished unless the environment is done. The caller adds Agents, Opening
// and Tags, and declares a result by setting End, Reason and Returns.
func (r *Recorder) Episode() *Episode {
	if !r.decoded {
		r.log.expand()
		r.log.decode(&r.decoder)
		r.decoded = true
	}
	return r.withEnd()
}

// withEnd returns the episode with all but its Steps up to date.
func (r *Recorder) withEnd() *Episode {
	e := &r.decoder.episode
	e.End, e.Reason, e.Rules = endOf(r.env), r.env.Truncation(), variantOf(r.env)
	e.Returns, e.FinalSeat = e.doubles.copyOf(r.env.Returns()), r.env.Seat()
	e.FinalObservations = e.FinalObservations[:0]
	for seat := range e.Returns {
		observation := e.bytes.take(r.log.observation)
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
