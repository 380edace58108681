package throws

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

var (
	typedNumber = regexp.MustCompile(`-?\d+(?:[.,]\d+)?`)
	typedUnits  = regexp.MustCompile(`(?i)\b(throw|at|and|deg(rees)?)\b|m/s|°`)
	aimedName   = regexp.MustCompile(`^throw at .* m/s`)
)

var aimRange = fmt.Sprintf("an angle from %.0f to %.0f degrees, and a speed from %.1f to %.1f m/s", flattest/degree, steepest/degree, slowest, fastest)

// Spell turns a typed angle and speed, such as "50 7", into the name of the
// nearest throw, and keeps any other words.
func (s *Settings) Spell(_ env.State, text string) (string, error) {
	numbers := typedNumber.FindAllString(text, 3)
	if s.Style == Odds || len(numbers) == 0 {
		return text, nil
	}
	if len(numbers) == 2 {
		i, angleFits := nearest(numbers[0], flattest/degree, angleStep/degree)
		j, speedFits := nearest(numbers[1], slowest, speedStep)
		if angleFits && speedFits {
			rest := typedUnits.ReplaceAllString(typedNumber.ReplaceAllString(text, " "), " ")
			return s.Name(env.Action(i*gridSide+j)) + " " + rest, nil
		}
	}
	return "", input.Errorf("%s is no throw: give %s, as in 55 6.5", input.Quote(text), aimRange)
}

func nearest(number string, first, step float64) (index int, fits bool) {
	x, err := strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64)
	at := math.Round((x - first) / step)
	return int(at), err == nil && at >= 0 && at < gridSide
}

// Abridge replaces the names of all aimed throws by one pattern for each purpose.
func (s *Settings) Abridge(names []string) []string {
	short := make([]string, len(names))
	for i, name := range names {
		short[i] = aimedName.ReplaceAllString(name, "ANGLE SPEED")
	}
	short = slices.Compact(short)
	if len(short) < len(names) {
		short[0] += " (" + aimRange + ", as in 55 6.5)"
	}
	return short
}
