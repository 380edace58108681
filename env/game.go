package env

import (
	"slices"

	"github.com/gry/gry/internal/input"
)

// MaxPlayers is the most seats that a game may have.
const MaxPlayers = 8

// Action indexes a game's action space. At a chance node it names an outcome.
type Action = int32

// What [State.Turn] returns when no seat is to act.
const (
	Chance = -1 // a chance node: an outcome comes next
	Nobody = -2 // a terminal state: the game is over
)

// Game is an immutable, validated rule set.
type Game interface {
	// Spec returns the declared facts. Callers must not change them.
	Spec() *Spec
	// NewState returns the state before any action or chance outcome.
	NewState() State
}

// State is a game in progress.
type State interface {
	// Turn returns the seat to act, Chance or Nobody.
	Turn() int
	// Legal appends the legal actions in ascending order: at least one on a
	// seat's turn, and none otherwise.
	Legal(dst []Action) []Action
	// Outcomes appends the possible outcomes on Chance's turn, and none otherwise.
	Outcomes(dst []Outcome) []Outcome
	// Apply plays a legal action or a possible outcome. It need not check it:
	// the environments do.
	Apply(a Action)
	// AddRewards adds to dst what each seat earned by the last Apply or, in a
	// new state, by a game that is over from the start.
	AddRewards(dst []float64)
	// Observe overwrites all of dst with what seat may know. It works for every
	// seat at any time.
	Observe(seat int, dst []byte)
	// Clone returns an independent copy.
	Clone() State
	// CopyFrom makes this state a copy of src, a state of the same game.
	CopyFrom(src State)
}

// Outcome is one thing that chance may do. Its probability is above zero.
type Outcome struct {
	Action      Action
	Probability float64
}

// Hidden is a game's information structure: how much of a state a seat cannot see.
type Hidden uint8

// The kinds of hidden information.
const (
	HiddenNothing      Hidden = iota // perfect information
	HiddenSimultaneous               // simultaneous moves, and nothing else; see [Concealer]
	HiddenMore                       // imperfect information; see [Resampler]
)

func (h Hidden) String() string {
	switch h {
	case HiddenNothing:
		return "none"
	case HiddenSimultaneous:
		return "simultaneous"
	default:
		return "more"
	}
}

// Identity is what a stored file keeps of a game, enough to build it again.
type Identity struct {
	// Name is canonical: equal rules have equal names.
	Name string `json:"name"`
	// Version starts at 1, and rises whenever the same name would play or be
	// observed differently.
	Version int `json:"version"`
	// Files holds the text of each file that the rules came from, under the
	// hash by which Name refers to it.
	Files map[string]string `json:"files,omitempty"`
}

// Spec holds the facts that a game declares.
type Spec struct {
	Identity
	Players int
	// Actions is the size of the action space.
	Actions int
	// Planes lie back to back in an observation.
	Planes []Plane
	// ReturnScale bounds each return of a game of several seats, on both
	// sides of zero. For a solo game it is the size of a typical return.
	ReturnScale float64
	// ZeroSum says that the returns of a terminated game sum to zero.
	ZeroSum bool
	// MaxSteps is the number of steps at which an episode is truncated.
	MaxSteps int
	Chance   bool
	Hidden   Hidden
}

// Plane is a named part of an observation, in row-major order. A shape of two
// dimensions is a board.
type Plane struct {
	Name  string `json:"name"`
	Shape []int  `json:"shape"`
	// Max is the largest value that a byte of the plane takes.
	Max  uint8  `json:"max"`
	Help string `json:"help,omitempty"`
}

// Size returns the number of bytes in the plane.
func (p Plane) Size() int {
	size := 1
	for _, n := range p.Shape {
		size *= n
	}
	return size
}

// ObservationSize returns the number of bytes in an observation.
func (s *Spec) ObservationSize() int {
	size := 0
	for _, p := range s.Planes {
		size += p.Size()
	}
	return size
}

// Validate returns an error that names the first fact that is missing or out of range.
func (s *Spec) Validate() error {
	switch {
	case s.Name == "" || s.Version < 1:
		return input.Errorf("a game's spec needs a Name, and a Version of 1 or more")
	case s.Players < 1 || s.Players > MaxPlayers:
		return input.Errorf("the spec of %s has %d Players; it may have 1 to %d", s.Name, s.Players, MaxPlayers)
	case s.Actions < 1 || s.MaxSteps < 1 || !(s.ReturnScale > 0) || len(s.Planes) == 0:
		return input.Errorf("the spec of %s needs Planes, and Actions, MaxSteps and ReturnScale above 0", s.Name)
	}
	names := map[string]bool{"": true}
	for _, plane := range s.Planes {
		if names[plane.Name] || len(plane.Shape) == 0 || slices.Min(plane.Shape) < 1 || plane.Max == 0 {
			return input.Errorf("plane %q of %s needs a Name of its own, a Shape and a Max", plane.Name, s.Name)
		}
		names[plane.Name] = true
	}
	return nil
}
