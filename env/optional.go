package env

import "math/rand/v2"

// Spectator is the viewpoint of someone who holds no seat.
const Spectator = -1

// Renderer is a State that can be shown as text.
type Renderer interface {
	// Render shows what seat, or a Spectator, may know.
	Render(seat int) string
	// ActionName names an action that is legal now, or a possible outcome.
	// No two of them share a name.
	ActionName(a Action) string
}

// Concealer is a simultaneous-move State, whose moves are taken in seat order.
// Every game that declares HiddenSimultaneous has it.
type Concealer interface {
	// Concealed reports whether some play lies face down.
	Concealed() bool
}

// Concealed reports whether state is a [Concealer] in which some play lies face down.
func Concealed(state State) bool {
	concealer, ok := state.(Concealer)
	return ok && concealer.Concealed()
}

// Resampler is determinization: a State that samples another from a seat's
// information set. Every game that declares HiddenMore has it, so that envtest
// can show that no view leaks a secret.
type Resampler interface {
	// Resample returns a state that seat cannot tell from this one, with
	// whatever seat has not seen drawn afresh.
	Resample(seat int, r *rand.Rand) State
}

// Interrupter is truncation by the game itself: a State that may stop before its
// rules end the game, as at a limit on work. Turn is then Nobody.
type Interrupter interface {
	// Interruption returns the reason, or "" if the state has not stopped so.
	Interruption() string
}

// Varier is domain randomization: a State of a game that draws its rules for each episode.
type Varier interface {
	// Variant returns the canonical name of the rules drawn, or "" if the
	// game's rules are fixed or not drawn yet.
	Variant() string
}

// VariantSpeller is a Game of [Varier] states that can spell out the rules drawn.
type VariantSpeller interface {
	// DrawsRules reports whether, under the game's options, each episode draws its rules.
	DrawsRules() bool
	// VariantOptions returns the options of a Variant, in full. Every variant has the
	// same keys, and an option that has no effect has a standard value.
	VariantOptions(variant string) ([]Option, error)
}

// Positioner is a Game that can start from a position written as text.
type Positioner interface {
	// StateAt returns the state that starts at position.
	StateAt(position string) (State, error)
}

// PositionWriter is a State that can write its position as text, as a [Positioner] reads it.
type PositionWriter interface {
	// FEN shows the pieces where they stand, and the side to move.
	FEN() string
	// MidMove reports whether a move of several actions is under way, which FEN does not show.
	MidMove() bool
}

// Keyer is a compact state encoding: a State that packs into a number, which lets a solver hold millions.
type Keyer interface {
	// Key identifies a state at a seat's turn with no play face down. States
	// with one key have the same future, and look the same to every seat.
	Key() uint64
	// SetKey makes this the state that has key, whatever it was before.
	SetKey(key uint64)
}

// Sizer is a state-space estimate: a Game that can tell a solver early how large it is.
type Sizer interface {
	// Size estimates the states in which a seat is to act, erring high, and
	// names the options that would make the game smaller. It is +Inf if the
	// states do not fit a Keyer's keys.
	Size() (states float64, advice string)
}

// SolverAdviser is a Game that cannot be a [Sizer], but knows what to do if it is too large to solve.
type SolverAdviser interface {
	// SolverAdvice ends the solver's refusal.
	SolverAdvice() string
}

// Lottery is a game of pure chance: a Game that, under some options, leaves its
// players nothing to decide.
type Lottery interface {
	// PureChance reports whether no turn ever has two legal actions, and if so
	// names an option that would add a decision.
	PureChance() (pure bool, advice string)
}

// Coach is a scripted baseline: a Game that brings its own heuristic agent.
type Coach interface {
	Scripted() Agent
}

// Describer is a Game that can explain itself.
type Describer interface {
	// Describe returns the rules in force, in plain sentences.
	Describe() []string
	// Options returns every option, with its present value.
	Options() []Option
}

// Option describes one key of a game's or an agent's name.
type Option struct {
	Key string `json:"key"`
	// Kind is choice, list, bool, int, ints, number, numbers or text.
	Kind string `json:"kind"`
	// Choices holds the words that a choice or a list may take.
	Choices []string `json:"choices,omitempty"`
	Value   string   `json:"value"`
	Help    string   `json:"help"`
}

// Family is a group of games that one package builds from their names.
type Family struct {
	Name    string
	Presets []Preset
	// Claims, if set, reports whether the part of a name before its colon is
	// the family's although no preset has it.
	Claims func(base string) bool
	// Open builds a game. If files is nil, the name may refer to a path.
	// Otherwise no file is read, and files holds the texts, as in Identity.Files.
	Open func(name string, files map[string]string) (Game, error)
}

// Preset is a ready-made game of a family.
type Preset struct {
	Name    string   `json:"name"`
	Aliases []string `json:"aliases,omitempty"`
	Summary string   `json:"summary"`
}
