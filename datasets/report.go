package datasets

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/gry/gry/env"
)

// How a report's score is stored, in the low bits of its number in colReported.
const (
	scoreNone = iota
	scoreHundredths
	scoreDouble
	scoreKinds
)

// maxHundredths bounds a score that is stored as a whole number of hundredths.
const maxHundredths = 1 << 30

// divergent is added to the stored length of a labeller's line that does not begin
// with the step's action. No line is as long.
const divergent = maxDecodedEpisode / actionCost

// reportIndex places an episode's reports among its steps.
type reportIndex struct {
	reports int
	skipped int // the steps since the last report
}

func checkReport(step *Step, labelled bool) error {
	switch r := step.Report; {
	case r.Depth < 0 || r.Nodes < 0:
		return errors.New("the report has a negative depth or number of nodes")
	case len(r.Line) == 0:
	case !labelled && r.Line[0] != step.Action:
		return errors.New("the report's line does not begin with the action")
	case !slices.Contains(step.Legal, r.Line[0]):
		return errors.New("the report's line does not begin with a legal action")
	}
	return nil
}

func reportCost(r *env.Report) int {
	if r == nil {
		return 0
	}
	return reportBytes + len(r.Line)*actionCost
}

func (c *columns) putReport(r *env.Report, action env.Action) {
	kind := scoreNone
	if hundredths := math.Round(100 * r.Score); r.Scored && math.Abs(hundredths) < maxHundredths && hundredths/100 == r.Score {
		kind, c.data[colScore] = scoreHundredths, binary.AppendVarint(c.data[colScore], int64(hundredths))
	} else if r.Scored {
		kind = scoreDouble
		c.putDoubles(colScore, []float64{r.Score})
	}
	c.putNumber(colReported, c.skipped*scoreKinds+kind)
	c.putNumber(colDepth, r.Depth)
	c.putNumber(colNodes, r.Nodes)
	length, stored := len(r.Line), r.Line
	if length > 0 && r.Line[0] == action {
		stored = stored[1:]
	} else if length > 0 {
		length += divergent
	}
	c.putNumber(colLineLength, length)
	for _, a := range stored {
		c.data[colLine] = binary.AppendUvarint(c.data[colLine], uint64(uint32(a)))
	}
	c.reportIndex = reportIndex{reports: c.reports + 1}
}

// readReports gives count reports to the steps, which have been read.
func (d *decoder) readReports(count int) {
	steps, reports := d.episode.Steps, d.episode.reports.take(count)
	for i := range reports {
		head := d.columns[colReported].number(len(steps)*scoreKinds - 1)
		if d.columns[colReported].failed {
			return
		}
		step, r := &steps[head/scoreKinds], &reports[i]
		steps, step.Report = steps[head/scoreKinds+1:], r
		*r = env.Report{Depth: d.columns[colDepth].number(math.MaxInt), Nodes: d.columns[colNodes].number(math.MaxInt)}
		switch scores := &d.columns[colScore]; head % scoreKinds {
		case scoreHundredths:
			zigzag := int64(scores.varint(2 * maxHundredths))
			r.Score, r.Scored = float64(zigzag>>1^-(zigzag&1))/100, true
		case scoreDouble:
			r.Score, r.Scored = math.Float64frombits(scores.uint64()), true
		}
		r.Line = d.readLine(step)
	}
}

func (d *decoder) readLine(step *Step) []env.Action {
	length := d.columns[colLineLength].number(2*divergent - 1)
	diverges := length >= divergent
	length %= divergent
	if length > d.columns[colLine].left()+1 {
		d.failed = true
		return nil
	}
	line := d.episode.actions.take(d.charge(length, actionCost))
	for at := range line {
		line[at] = step.Action
		if at > 0 || diverges {
			line[at] = env.Action(d.columns[colLine].varint(math.MaxUint32))
		}
	}
	if diverges && (len(line) == 0 || !slices.Contains(step.Legal, line[0])) {
		d.failed = true
	}
	return line
}

// lineChecker plays lines out. It reuses its memory.
type lineChecker struct {
	state    env.State
	legal    []env.Action
	outcomes []env.Outcome
}

// legalPart returns as much of a line as can be played in e, given that its first
// action can. Where the game hides something, a line rests on guesses, and all of it passes.
func (c *lineChecker) legalPart(game env.Game, e *env.Env, line []env.Action) []env.Action {
	if len(line) < 2 || game.Spec().Hidden != env.HiddenNothing {
		return line
	}
	if c.state == nil {
		c.state = e.State().Clone()
	} else {
		c.state.CopyFrom(e.State())
	}
	for i := 1; i < len(line); i++ {
		c.state.Apply(line[i-1])
		c.legal, c.outcomes = c.state.Legal(c.legal[:0]), c.state.Outcomes(c.outcomes[:0])
		drawn := func(o env.Outcome) bool { return o.Action == line[i] }
		if !slices.Contains(c.legal, line[i]) && !slices.ContainsFunc(c.outcomes, drawn) {
			return line[:i]
		}
	}
	return line
}
