package benchmark

import (
	"math"
	"slices"

	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/internal/rating"
	"github.com/gry/gry/selfplay/league"
)

// Record counts games, for the agent or, in a survey, for the side that starts.
// Wins, Draws, Losses and Truncated sum to Games.
type Record struct {
	RuleSets int `json:"rule_sets"`
	Games    int `json:"games"`
	Wins     int `json:"wins"`
	Draws    int `json:"draws"`
	Losses   int `json:"losses"`
	// Truncated games count as draws in every figure.
	Truncated int `json:"truncated"`
	// Forfeits counts the wins and losses that came of a side's giving up.
	Forfeits int `json:"forfeits"`
	// Repeats counts further games, left out because their round only repeated an earlier one.
	Repeats int `json:"repeats"`
}

// tally sums up one matchup, or several.
type tally struct {
	Record
	score, draws, length measure
	maxSteps             int
}

// measure holds the mean of each round, and of each rule set.
type measure struct{ rounds, ruleSets rating.Sample }

func tallyOf(matchups []*matchup) (t tally) {
	for _, m := range matchups {
		t.add(m)
	}
	return t
}

func (t *tally) add(m *matchup) {
	measures := [...]*measure{&t.score, &t.draws, &t.length}
	var own [len(measures)]rating.Sample
	seen := map[[2]uint64]bool{}
	for round := range slices.Chunk(m.outcomes, m.roundSize()) {
		paths := [2]uint64{round[0].Path, round[len(round)-1].Path}
		if seen[paths] && !slices.ContainsFunc(round, func(o actor.Outcome) bool { return o.Drew }) {
			t.Repeats += len(round)
			continue
		}
		seen[paths] = true
		for i, sum := range t.addRound(round) {
			own[i].Add(sum / float64(len(round)))
			measures[i].rounds.Add(sum / float64(len(round)))
		}
	}
	for i, sample := range own {
		measures[i].ruleSets.Add(sample.Average())
	}
	t.RuleSets++
	t.maxSteps = max(t.maxSteps, m.rules.game.Spec().MaxSteps)
}

// addRound returns the round's points, draws and steps.
func (r *Record) addRound(round []actor.Outcome) [3]float64 {
	var points, draws, steps float64
	for seat, o := range round {
		switch lead := o.Returns[seat]; {
		case lead > 0:
			r.Wins++
			points++
		case lead < 0:
			r.Losses++
		case o.Truncated:
			r.Truncated++
			draws++
		default:
			r.Draws++
			draws++
		}
		if o.Forfeit != nil {
			r.Forfeits++
		}
		r.Games++
		steps += float64(o.Steps)
	}
	return [...]float64{points + draws/2, draws, steps}
}

// share estimates a mean from 0 to 1. Over several rule sets it has Student's
// interval of their means, but at least that of all their rounds, which keeps
// a width where they all score alike.
func (m measure) share() league.Estimate {
	e := league.Estimate(m.rounds.Score())
	if m.ruleSets.Count() > 1 {
		between := m.ruleSets.Mean(0)
		e = league.Estimate{Value: between.Value, Low: max(0, min(e.Low, between.Low)), High: min(1, max(e.High, between.High))}
	}
	return e
}

// steps estimates a mean length.
func (m measure) steps(maxSteps int) league.Estimate {
	sample := m.rounds
	if m.ruleSets.Count() > 1 {
		sample = m.ruleSets
	}
	e := sample.Mean(float64(maxSteps))
	return league.Estimate{Value: e.Value, Low: max(0, e.Low), High: min(float64(maxSteps), e.High)}
}

// difference estimates a − b for independent samples, from their own intervals (Newcombe's method).
func difference(a, b league.Estimate) league.Estimate {
	d := a.Value - b.Value
	return league.Estimate{Value: d, Low: d - math.Hypot(a.Value-a.Low, b.High-b.Value), High: d + math.Hypot(a.High-a.Value, b.Value-b.Low)}
}
