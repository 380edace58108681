package datasets

import (
	"fmt"
	"slices"

	"github.com/gry/gry/env"
)

// Episode is one recorded game.
type Episode struct {
	// Index is the episode's number in its dataset.
	Index int
	// Seed is what the environment was reset with.
	Seed uint64
	// Agents names the player in each seat. It is empty if they are unknown.
	Agents []string
	// Rules is the name that an [env.Varier] gave the rules it drew, if any.
	Rules string
	// Start is the text of the start position, if it is not the game's own.
	Start string
	// Opening is the number of first steps that were forced on the players.
	Opening int
	// Chance holds the chance outcomes before the first step.
	Chance []env.Action
	Steps  []Step

	End End
	// Reason is the [env.Env.Truncation] of a truncated episode, and free text
	// for a declared end.
	Reason string
	// Returns holds the sum of each seat's rewards, with any paid before the
	// first step. After a declared end it holds the declared result instead.
	Returns []float64
	// FinalSeat is the last [env.Env.Seat]: who would have acted next, or env.Nobody.
	FinalSeat int
	// FinalObservations holds every seat's view after the last step.
	FinalObservations [][]byte
	Tags              []Tag
}

// Step is one seat's action, with what led to it and what it brought.
type Step struct {
	Seat        int
	Observation []byte
	// Legal holds the legal actions in ascending order.
	Legal  []env.Action
	Action env.Action
	// Chance holds the chance outcomes after the action.
	Chance []env.Action
	// Rewards holds each seat's reward, for the action and those outcomes.
	Rewards []float64
	// Policy, Values and Report are the player's, or those of the header's Labeller.
	//
	// Policy is empty, or holds the agent's probability for each action of Legal.
	Policy []float32
	// Values is empty, or holds what the agent expected each seat still to earn.
	Values []float32
	// Report is nil, or holds what the agent's search found. Its Score, Scored,
	// Line, Depth and Nodes are stored.
	Report *env.Report
}

// Mask overwrites dst, which has a byte for each action, with 1 where it is legal and 0 elsewhere.
func (s *Step) Mask(dst []byte) {
	clear(dst)
	for _, a := range s.Legal {
		dst[a] = 1
	}
}

// Tag is a piece of free text about an episode. Keys may repeat.
type Tag struct{ Key, Value string }

// End says how an episode ended.
type End uint8

// The ends. Their numbers are stored.
const (
	Terminated End = iota + 1 // by the rules
	Truncated                 // by a limit
	Resigned
	Agreed
	Forfeited
	Unfinished  // broken off with no result
	Recorded    // a result is known, but not how it came about
	Adjudicated // by a referee, as from the players' scores or a tablebase
)

var endNames = [...]string{"", "terminated", "truncated", "resigned", "agreed", "forfeited", "unfinished", "recorded", "adjudicated"}

func (e End) String() string {
	if !e.valid() {
		return fmt.Sprintf("End(%d)", uint8(e))
	}
	return endNames[e]
}

// Declared reports whether the end came from outside the environment.
func (e End) Declared() bool { return e.valid() && e > Truncated }

func (e End) valid() bool { return e >= Terminated && e <= Adjudicated }

// version returns the first version of the format that has e.
func (e End) version() int {
	if e > Recorded {
		return 2
	}
	return 1
}

// Clone returns a copy that shares no memory with e.
func (e *Episode) Clone() *Episode {
	c := *e
	c.Agents, c.Chance, c.Steps = clone(e.Agents), clone(e.Chance), clone(e.Steps)
	c.Returns, c.FinalObservations, c.Tags = clone(e.Returns), clone(e.FinalObservations), clone(e.Tags)
	for i := range c.Steps {
		s := &c.Steps[i]
		s.Observation, s.Legal, s.Chance = clone(s.Observation), clone(s.Legal), clone(s.Chance)
		s.Rewards, s.Policy, s.Values = clone(s.Rewards), clone(s.Policy), clone(s.Values)
		if s.Report != nil {
			report := *s.Report
			report.Line, s.Report = clone(report.Line), &report
		}
	}
	for seat, observation := range c.FinalObservations {
		c.FinalObservations[seat] = clone(observation)
	}
	return &c
}

// clone makes every empty slice nil, so that clones of equal episodes are deeply equal.
func clone[T any](s []T) []T {
	if len(s) == 0 {
		return nil
	}
	return slices.Clone(s)
}
