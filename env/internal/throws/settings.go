package throws

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
)

// Style is a way of throwing.
type Style uint8

// The values of the option throw.
const (
	Odds Style = iota
	Aim
)

// Settings say who throws, and how well.
type Settings struct {
	Players int
	Style   Style
	Skill   []float64 // by seat, in log-odds; nil if all are zero
	Hit     [layoutCount][]float64
	Rebound float64
}

// Defaults returns the settings of a name without options.
func Defaults(style Style) Settings {
	s := Settings{Players: 2, Style: style, Rebound: 0.5}
	for l := range s.Hit {
		s.Hit[l] = slices.Clone(layouts[l].chances[:])
	}
	return s
}

// Options declares players, throw, skill and the chances of the given layouts.
func (s *Settings) Options(minPlayers int, offered ...Layout) option.Set {
	set := option.Set{
		option.Int("players", "The number of seats.", &s.Players, minPlayers, env.MaxPlayers),
		option.Choice("throw", "odds: a throw scores with its spot's chance. aim: the player picks its angle and speed.", &s.Style, "odds", "aim"),
		option.Numbers("skill", "A number for each seat, which shifts its chances to score in log-odds.", &s.Skill, -10, 10),
	}
	for _, l := range offered {
		help := fmt.Sprintf("The chances to score from the spots %s of the layout %s.", strings.Join(strings.Split(layouts[l].letters, ""), ", "), layouts[l].name)
		set = append(set, option.Numbers("hit_"+layouts[l].name, help, &s.Hit[l], 0, 1))
	}
	return set
}

// Normalize checks the settings, and resets those that a game on the used
// spots does not depend on, so that equal rules get equal names.
func (s *Settings) Normalize(used []Spot) error {
	if s.Skill != nil && len(s.Skill) != s.Players {
		return input.Errorf("option skill: give one number for each seat: %d, not %d", s.Players, len(s.Skill))
	}
	if !slices.ContainsFunc(s.Skill, func(skill float64) bool { return skill != 0 }) {
		s.Skill = nil
	}
	for l := range layoutCount {
		if len(s.Hit[l]) != 4 {
			return input.Errorf("option hit_%s: give four chances joined by /, not %d", layouts[l].name, len(s.Hit[l]))
		}
		for i, chance := range layouts[l].chances {
			if !slices.Contains(used, l.Spot(i)) {
				s.Hit[l][i] = chance
			}
		}
	}
	return nil
}

// Width returns the number of actions that make a throw.
func (s *Settings) Width() int {
	if s.Style == Aim {
		return gridSize
	}
	return 1
}

// Chance returns the chance that seat's best throw from spot scores.
func (s *Settings) Chance(seat int, spot Spot) float64 {
	if s.Skill == nil || s.Skill[seat] == 0 {
		return s.plainChance(spot)
	}
	return scaleOdds(s.plainChance(spot), math.Exp(s.Skill[seat]))
}

func (s *Settings) plainChance(spot Spot) float64 {
	if spot == Rebound {
		return s.Rebound
	}
	return s.Hit[spot.Layout()][spot.Index()]
}

func scaleOdds(chance, factor float64) float64 {
	return chance * factor / (chance*factor + (1 - chance))
}

// Describe says in sentences how throws from spots are decided.
func (s *Settings) Describe(spots []Spot) []string {
	parts := make([]string, len(spots))
	for i, spot := range spots {
		parts[i] = fmt.Sprintf("%s (%g)", spot, s.plainChance(spot))
		if s.Style == Aim {
			parts[i] = fmt.Sprintf("%s (%g, %g m)", spot, s.plainChance(spot), spot.distance())
		}
	}
	lines := []string{"The spots in order, with their chances to score: " + strings.Join(parts, ", ") + "."}
	if s.Style == Aim {
		lines = append(lines, "A player picks each throw's angle and speed. The best throw scores with the spot's chance, and a random one seldom does.")
	} else {
		lines = append(lines, "A throw scores with its spot's chance.")
	}
	if s.Skill != nil {
		lines = append(lines, fmt.Sprintf("Skill shifts the seats' chances by %v in log-odds.", s.Skill))
	}
	return lines
}

// StepLimit returns a default max_steps for a game that sensible players end
// in about the given number of steps.
func StepLimit(steps float64) int {
	const margin, unit, limit = 30, 1000, 1_000_000
	return unit * int(math.Ceil(min(max(margin*steps, unit), limit)/unit))
}
