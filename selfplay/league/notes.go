package league

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/selfplay/internal/matchjob"
)

// Notes returns sentences on what the tables do not show: missing games, the test's
// verdict, what Elo is counted from, the seats' advantage, and caveats.
func (r *Result) Notes() (notes []string) {
	note := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if r.MissingGames > 0 && r.SPRT != nil {
		note("The test is unfinished: it may take up to %s. Run it again to go on.", decimal.Count(r.MissingGames, "more game"))
	} else if r.MissingGames > 0 {
		note("The league is unfinished: it lacks %d of its %s. Run it again to go on, naming any agent that sits out.", r.MissingGames, decimal.Count(r.Games+r.MissingGames, "game"))
	}
	if r.SPRT != nil {
		notes = append(notes, r.SPRT.sentence())
	}
	notes = slices.Concat(notes, r.timingNotes(), r.adjudicationNotes(), r.endgameNotes())
	if len(r.Pairs) > 0 {
		notes = append(notes, r.modelSentence())
		if r.Ratings[0].NashWeight == nil {
			note("There is no Nash average, because not every pair has played a whole round.")
		}
	}
	if groups := r.groups(); groups > 1 && len(r.places) > 0 {
		note("The agents fall into %d groups with no whole round between them, so Elo compares only agents of one group.", groups)
	}
	var repeats, truncated, leftOver int
	for _, pair := range r.Pairs {
		repeats, truncated, leftOver = repeats+pair.Repeats, truncated+pair.Truncated, leftOver+pair.games()%r.roundSize()
	}
	if leftOver > 0 {
		note("Games left over from whole rounds of %d, which count as wins, draws and losses but are not rated: %d.", r.roundSize(), leftOver)
	}
	if truncated > 0 {
		note("Truncated games, which score as draws: %d.", truncated)
	}
	if repeats > 0 {
		note("Games that only repeated earlier ones, which count as wins, draws and losses but in no score or rating: %d. A longer opening varies them.", repeats)
	}
	if slices.ContainsFunc(r.Ratings, func(rating Rating) bool { return rating.Exploitability != nil }) {
		note("Exploitability is for the game without its step limit.")
	}
	for _, rating := range r.Ratings {
		if rating.Truncated > 0 {
			note("Truncated episodes of %s, whose returns so far are in its mean: %d.", rating.Agent, rating.Truncated)
		}
		if rating.Unbounded {
			note("No agent below %s scored in a rated game against it or any above it, so that gap in Elo rests on the prior and may be far wider.", rating.Agent)
		}
		if rating.Unmeasured != "" {
			note("%s has no exploitability: %s.", rating.Agent, rating.Unmeasured)
		}
	}
	return notes
}

func (r *Result) roundSize() int { return matchjob.Format{Seats: r.Seats}.RoundSize() }

func (p Pair) games() int { return p.Wins + p.Draws + p.Losses + p.Truncated }

// groups counts the sets of agents that whole rounds connect.
func (r *Result) groups() int {
	groups, group := len(r.Ratings), make([]int, len(r.Ratings))
	for agent := range group {
		group[agent] = agent
	}
	for i, at := range r.places {
		if a, b := group[at.a], group[at.b]; a != b && r.Pairs[i].RatedGames > 0 {
			groups--
			for agent := range group {
				if group[agent] == b {
					group[agent] = a
				}
			}
		}
	}
	return groups
}

func (r *Result) modelSentence() string {
	text := "The agents' mean Elo is 0."
	references := slices.DeleteFunc(slices.Clone(r.Ratings), func(rating Rating) bool { return !rating.Reference })
	if r.Anchor != "" {
		text = "Elo is counted from " + r.Anchor + "."
	} else if n := len(references); 0 < n && n < len(r.Ratings) {
		text = fmt.Sprintf("The agents from %s down to %s have a mean Elo of 0.", references[0].Agent, references[n-1].Agent)
	}
	var seats []string
	for _, seat := range r.SeatAdvantage {
		seats = append(seats, fmt.Sprintf("%s ± %.0f", signed(seat.Value), seat.High-seat.Value))
	}
	if r.Seats == 2 {
		text += " The first seat is worth " + seats[0] + " Elo."
	} else if r.Seats > 2 {
		text += " The seats are worth " + strings.Join(seats, ", ") + " Elo."
	}
	if r.DrawRate > 0 {
		text += fmt.Sprintf(" Equals would draw %.0f%% of their games.", 100*r.DrawRate)
	}
	return text
}

func (v *Verdict) sentence() string {
	unit := "Elo"
	if v.Normalized {
		unit = "normalised Elo"
	}
	finding := fmt.Sprintf("cannot tell whether %s leads %s by %g %s or by %g", v.A, v.B, v.Elo1, unit, v.Elo0)
	switch v.Accepted {
	case "elo1":
		finding = fmt.Sprintf("accepts elo1: %s leads %s by more than %g %s, with an error rate of at most %g", v.A, v.B, v.Elo0, unit, v.Alpha)
	case "elo0":
		finding = fmt.Sprintf("accepts elo0: %s does not lead %s by %g %s, with an error rate of at most %g", v.A, v.B, v.Elo1, unit, v.Beta)
	}
	return decimal.Sprintf("After %s the SPRT %s (LLR %.2f, bounds %.2f and %.2f).", decimal.Count(v.Games, "game"), finding, v.LLR, v.Lower, v.Upper)
}
