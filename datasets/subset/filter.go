package subset

import (
	"math"
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
)

// Split is a side of the division into train and test.
type Split string

// The splits.
const (
	Train Split = "train"
	Test  Split = "test"
)

// Filter picks seats. A seat of an episode passes if it is in each list that is
// not empty, and an episode passes if one of its seats does.
type Filter struct {
	// Agents holds names as they were recorded.
	Agents  []string          `json:"agents,omitempty"`
	Seats   []int             `json:"seats,omitempty"`
	Results []datasets.Result `json:"results,omitempty"`
	// DropDuplicates lets only the first pass, of the episodes that would and
	// that have one [datasets.Fingerprint].
	DropDuplicates bool `json:"drop_duplicates,omitempty"`

	// TestFraction is each episode's chance of being in the Test split. The draw
	// depends only on Seed and on the episode's own seed and actions, but
	// duplicates all take the draw of the one with the lowest Index.
	TestFraction float64 `json:"test_fraction,omitempty"`
	Seed         uint64  `json:"seed,omitempty"`
	// Split, if set, lets only that split pass.
	Split Split `json:"split,omitempty"`
}

// Pick is an episode that passed.
type Pick struct {
	*datasets.Episode
	// Source is the place of its dataset in Sources.
	Source int
	// Number is its Index, counted on through the sources. No filter changes it.
	Number int
	Split  Split

	passed [env.MaxPlayers]bool
	replay *replayer
}

// Passed reports whether a seat of the episode passed.
func (p *Pick) Passed(seat int) bool { return p.passed[seat] }

// Splits returns those that can pass.
func (f Filter) Splits() []Split {
	switch {
	case f.Split != "":
		return []Split{f.Split}
	case f.TestFraction > 0:
		return []Split{Train, Test}
	}
	return []Split{Train}
}

func (f Filter) check(header datasets.Header) error {
	for _, seat := range f.Seats {
		if seat < 0 || seat >= header.Players {
			return input.Errorf("%s has seats 0 to %d, not %d", header.Game.Name, header.Players-1, seat)
		}
	}
	results := []string{string(datasets.Win), string(datasets.Draw), string(datasets.Loss), string(datasets.Undecided)}
	for _, result := range f.Results {
		if !slices.Contains(results, string(result)) {
			return input.Unknown("result", string(result), results)
		}
	}
	switch {
	case math.IsNaN(f.TestFraction) || f.TestFraction < 0 || f.TestFraction >= 1:
		return input.Errorf("the test fraction must be at least 0 and below 1, not %v", f.TestFraction)
	case f.Split != "" && f.Split != Train && f.Split != Test:
		return input.Unknown("split", string(f.Split), []string{string(Train), string(Test)})
	case f.Split != "" && f.TestFraction == 0:
		return input.Errorf("there is no %s split without a test fraction", f.Split)
	}
	return nil
}

func allows[T comparable](list []T, item T) bool {
	return len(list) == 0 || slices.Contains(list, item)
}

func (f Filter) allowsSplit(split Split) bool { return f.Split == "" || f.Split == split }

func (f Filter) passingSeats(e *datasets.Episode) (passed [env.MaxPlayers]bool, ok bool) {
	for seat := range e.Returns {
		passed[seat] = allows(f.Seats, seat) && allows(f.Agents, e.Agent(seat)) && allows(f.Results, e.Result(seat))
		ok = ok || passed[seat]
	}
	return passed, ok
}

// splitOf is an episode's own draw. The actions tell imported games apart, which share one seed.
func (f Filter) splitOf(e *datasets.Episode) Split { return f.draw(e.Seed, e.Steps) }

func (f Filter) draw(key uint64, steps []datasets.Step) Split {
	if f.TestFraction == 0 {
		return Train
	}
	draw := seed.Derive(f.Seed, key)
	for i := range steps {
		draw = seed.Derive(draw, uint64(steps[i].Action))
	}
	return splitFor(float64(draw>>11)/(1<<53) < f.TestFraction)
}

func splitFor(test bool) Split {
	if test {
		return Test
	}
	return Train
}
