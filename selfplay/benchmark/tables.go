package benchmark

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/selfplay/league"
)

// Table is a part of a result, as people read it.
type Table struct {
	Title, Note string
	// Rows starts with the headings.
	Rows [][]string

	// labels is the number of leading columns that hold words.
	labels int
	// bars holds the intervals to draw, by row and column.
	bars map[[2]int]bar
}

// scale is how a kind of figure is written, and the range over which it is drawn.
type scale struct {
	format             string
	low, high, neutral float64
}

var (
	scoreScale = scale{"%.3f", 0, 1, 0.5}
	rateScale  = scale{"%.2f", 0, 1, 0}
	gapScale   = scale{"%+.3f", -0.5, 0.5, 0}
	leadScale  = scale{"%+.2f", -1, 1, 0}
)

// bar is an interval and its neutral value, in percent of a cell's width.
type bar struct{ Value, Low, Width, Neutral float64 }

func newTable(title, note string, labels int, headings ...string) *Table {
	return &Table{Title: title, Note: note, Rows: [][]string{headings}, labels: labels, bars: map[[2]int]bar{}}
}

func (t *Table) row(cells ...string) { t.Rows = append(t.Rows, cells) }

func (t *Table) text(cells ...string) {
	last := len(t.Rows) - 1
	t.Rows[last] = append(t.Rows[last], cells...)
}

func (t *Table) figure(e league.Estimate, s scale) {
	at := func(x float64) float64 { return 100 * min(max((x-s.low)/(s.high-s.low), 0), 1) }
	last := len(t.Rows) - 1
	t.bars[[2]int{last, len(t.Rows[last])}] = bar{at(e.Value), at(e.Low), at(e.High) - at(e.Low), at(s.neutral)}
	t.text(decimal.Sprintf(s.format+" ("+s.format+" to "+s.format+")", e.Value, e.Low, e.High))
}

const optionNote = "Each line is over all the rule sets in which the option has that value, and an effect. They may differ from the rest in other options too, so a difference need not be this option's effect."

// Tables returns the scores by tier, by option value and by rule set.
func (r *Result) Tables() []Table {
	tiers := newTable("By tier", "A win scores 1 and a draw ½.", 2, "Tier", "Baseline", "Rule sets", "Won", "Drawn", "Lost", "Score")
	gaps := slices.ContainsFunc(r.Tiers, func(s Score) bool { return s.Gap != nil })
	if gaps {
		tiers.text("Gap")
		tiers.Note += " The gap is the score on the training pool, less the tier's. The tiers' rules differ, so even an agent that never trained has gaps."
	}
	for _, baseline := range r.Baselines {
		for _, s := range r.Tiers {
			if s.Baseline != baseline {
				continue
			}
			tiers.row(s.Tier, s.Baseline, strconv.Itoa(s.RuleSets), strconv.Itoa(s.Wins), strconv.Itoa(s.Draws+s.Truncated), strconv.Itoa(s.Losses))
			tiers.figure(s.Score, scoreScale)
			if s.Gap != nil {
				tiers.figure(*s.Gap, gapScale)
			} else if gaps {
				tiers.text("")
			}
		}
	}
	options := newTable("By option value", optionNote, 1, append([]string{"Value", "Rule sets"}, r.Baselines...)...)
	for scores := range slices.Chunk(r.Options, len(r.Baselines)) {
		options.row(scores[0].Option+"="+scores[0].Value, strconv.Itoa(scores[0].RuleSets))
		options.scores(scores)
	}
	ruleSets := newTable("By rule set", "", 1, slices.Concat([]string{"Tier"}, r.Baselines, []string{rulesHeading})...)
	for scores := range slices.Chunk(r.RuleSets, len(r.Baselines)) {
		ruleSets.row(scores[0].Tier)
		ruleSets.scores(scores)
		ruleSets.text(scores[0].Rules)
	}
	return withRows(tiers, options, ruleSets)
}

// rulesHeading stands last, since names are long.
const rulesHeading = "Rules"

func (t *Table) scores(scores []Score) {
	for _, s := range scores {
		t.figure(s.Score, scoreScale)
	}
}

func withRows(all ...*Table) (tables []Table) {
	for _, t := range all {
		if len(t.Rows) > 1 {
			tables = append(tables, *t)
		}
	}
	return tables
}

// Tables returns the figures over all rule sets, by rule set and by option value.
func (r *SurveyResult) Tables() []Table {
	lengths := scale{format: "%.0f", high: 1}
	for _, b := range r.RuleSets {
		lengths.high = max(lengths.high, b.Length.High)
	}
	figures := func(t *Table, b Balance) {
		t.figure(b.DrawRate, rateScale)
		t.figure(b.FirstMoveAdvantage, leadScale)
		t.figure(b.Length, lengths)
	}
	headings := []string{"Draw rate", "First-move advantage", "Length in steps"}
	overall := newTable("Overall", "The first-move advantage is the share of games that the starting side wins, less the share that it loses.", 0,
		append([]string{"Rule sets"}, headings...)...)
	overall.row(strconv.Itoa(r.Overall.RuleSets))
	figures(overall, r.Overall)
	if len(r.RuleSets) == 1 {
		return withRows(overall)
	}
	options := newTable("By option value", optionNote, 1, append([]string{"Value", "Rule sets"}, headings...)...)
	for _, b := range r.Options {
		options.row(b.Option+"="+b.Value, strconv.Itoa(b.RuleSets))
		figures(options, b)
	}
	ruleSets := newTable("By rule set", "", 0, append(headings, "Truncated", rulesHeading)...)
	for _, b := range r.RuleSets {
		ruleSets.row()
		figures(ruleSets, b)
		ruleSets.text(strconv.Itoa(b.Truncated), b.Rules)
	}
	return withRows(overall, ruleSets, options)
}

// Notes returns sentences on how to read the tables.
func (r *Result) Notes() []string {
	var total Record
	for _, s := range r.Tiers {
		total.Truncated += s.Truncated
		total.Forfeits += s.Forfeits
		total.Repeats += s.Repeats
	}
	return r.notes(total, "rule set and baseline")
}

// Notes returns sentences on how to read the tables.
func (r *SurveyResult) Notes() []string { return r.notes(r.Overall.Record, "rule set") }

func (s Summary) notes(total Record, unit string) []string {
	notes := []string{
		fmt.Sprintf("Games: %d, with %d for each %s. Seed: %d. Seconds: %.1f.", s.Games, s.GamesPerRuleSet, unit, s.Seed, s.Seconds),
		"In brackets are 95% intervals: over the rule sets where a line has several, and otherwise over the games of one.",
	}
	note := func(count int, what string) {
		if count > 0 {
			notes = append(notes, fmt.Sprintf("%s: %d.", what, count))
		}
	}
	note(total.Truncated, "Truncated games, which count as draws")
	note(total.Forfeits, "Games that a side forfeited, and so lost")
	note(total.Repeats, "Games left out, as they only repeated earlier ones")
	return notes
}
