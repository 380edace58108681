package league

import (
	"fmt"
	"slices"
	"strings"
)

// Notes returns sentences on what the tables do not show: the test's verdict,
// what Elo is counted from, the seats' worth, and reasons for doubt.
func (r *Result) Notes() (notes []string) {
	note := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if r.SPRT != nil {
		notes = append(notes, r.SPRT.sentence())
	}
	if len(r.Pairs) > 0 {
		notes = append(notes, r.modelSentence())
		if r.Ratings[0].NashWeight == nil {
			note("There is no Nash average, because not every pair has played a whole round.")
		}
	}
	var repeats, truncated int
	for _, pair := range r.Pairs {
		repeats, truncated = repeats+pair.Repeats, truncated+pair.Truncated
	}
	if truncated > 0 {
		note("Truncated games, which score as draws: %d.", truncated)
	}
	if repeats > 0 {
		note("Games that only repeated earlier ones, and count in no rating or interval: %d. A longer opening varies them.", repeats)
	}
	for _, rating := range r.Ratings {
		if rating.Unbounded {
			note("No agent below %s scored against it or any above it, so that gap in Elo rests on the prior and may be far wider.", rating.Agent)
		}
		if rating.Unmeasured != "" {
			note("%s has no exploitability: %s.", rating.Agent, rating.Unmeasured)
		}
	}
	return notes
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
	finding := fmt.Sprintf("cannot tell whether %s leads %s by %g Elo or by %g", v.A, v.B, v.Elo1, v.Elo0)
	switch v.Accepted {
	case "elo1":
		finding = fmt.Sprintf("accepts elo1: %s leads %s by more than %g Elo, with an error rate of at most %g", v.A, v.B, v.Elo0, v.Alpha)
	case "elo0":
		finding = fmt.Sprintf("accepts elo0: %s does not lead %s by %g Elo, with an error rate of at most %g", v.A, v.B, v.Elo1, v.Beta)
	}
	return fmt.Sprintf("After %d games the SPRT %s (LLR %.2f, bounds %.2f and %.2f).", v.Games, finding, v.LLR, v.Lower, v.Upper)
}
