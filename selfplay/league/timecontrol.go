package league

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/selfplay/internal/actor"
)

// The bounds of a time that is not 0.
const (
	minTime = time.Millisecond
	maxTime = 24 * time.Hour
)

// TimeControl is a time for each whole move, or else a clock for the game: Base,
// and Increment before each move. A move that overruns MoveTime is counted, and
// one that overruns a clock loses.
type TimeControl struct {
	MoveTime        time.Duration
	Base, Increment time.Duration
}

// ParseTime reads a move time or a margin, in seconds or with a unit: "0.1" or "100ms".
func ParseTime(text string) (time.Duration, error) {
	parsed, ok := parseTime(text)
	if !ok || parsed == 0 || outOfRange(parsed) {
		return 0, input.Errorf("a time is a number from %g to %g seconds, such as 0.1, not %s", minTime.Seconds(), maxTime.Seconds(), input.Quote(text))
	}
	return parsed, nil
}

func outOfRange(d time.Duration) bool { return d != 0 && (d < minTime || d > maxTime) }

// ParseClock reads BASE+INCREMENT or BASE, in seconds or with units: "10+0.1" or "5m".
func ParseClock(text string) (TimeControl, error) {
	baseText, incrementText, found := strings.Cut(text, "+")
	if !found {
		incrementText = "0"
	}
	base, baseOK := parseTime(baseText)
	increment, incrementOK := parseTime(incrementText)
	if !baseOK || !incrementOK {
		return TimeControl{}, input.Errorf("a clock is BASE+INCREMENT or BASE, in seconds, such as 10+0.1, not %s", input.Quote(text))
	}
	c := TimeControl{Base: base, Increment: increment}
	if c.validate() != nil {
		return TimeControl{}, input.Errorf("the clock %s needs a base, an increment or both, from %g to %g seconds", input.Quote(text), minTime.Seconds(), maxTime.Seconds())
	}
	return c, nil
}

func parseTime(text string) (_ time.Duration, ok bool) {
	text = strings.TrimSpace(text)
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		return fromSeconds(seconds), !math.IsNaN(seconds)
	}
	parsed, err := time.ParseDuration(text)
	return parsed, err == nil
}

// fromSeconds keeps a time that is far too long from overflowing.
func fromSeconds(seconds float64) time.Duration {
	const forever = 1e9
	return time.Duration(math.Round(min(max(seconds, -forever), forever) * float64(time.Second)))
}

// String writes seconds: "10+0.1" for a clock, "0.1/move" for a move time, and "" for neither.
func (c TimeControl) String() string { return actor.TimeControl(c).String() }

func (c TimeControl) validate() error {
	switch {
	case c == TimeControl{} || slices.ContainsFunc([]time.Duration{c.MoveTime, c.Base, c.Increment}, outOfRange):
		return input.Errorf("a move time, a clock and its increment must each be from %g to %g seconds", minTime.Seconds(), maxTime.Seconds())
	case c.MoveTime != 0 && c.Base+c.Increment != 0:
		return input.Errorf("a time control is a move time or a clock, not both")
	}
	return nil
}

// Timed reports whether the league has a time control: in TimeControls or, from
// [Defaults], in its folder. Its agents are then to come from an Opener with Timed set.
func (cfg Config) Timed() bool { return len(cfg.TimeControls) > 0 || cfg.storedTimed }

func (cfg Config) validateTimeControls() error {
	if n := len(cfg.TimeControls); n > 1 && n != len(cfg.Players) {
		return input.Errorf("there are %d time controls for %d agents; give one for all, or one for each in the agents' order", n, len(cfg.Players))
	}
	if outOfRange(cfg.TimeMargin) {
		return input.Errorf("a time margin must be from %v to %v, not %v", minTime, maxTime, cfg.TimeMargin)
	}
	for _, control := range cfg.TimeControls {
		if err := control.validate(); err != nil {
			return err
		}
	}
	return nil
}
