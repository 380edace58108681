package pdn

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
)

func TestSearchesAndOpeningsRoundTrip(t *testing.T) {
	for _, name := range []string{"checkers:max_steps=90", "international:max_steps=90", "warcaby:capture=huff,huff=opponent-choice,max_steps=90"} {
		text := roundTrip(t, name, name, 5, func(e *datasets.Episode) {
			state := open(t, name).NewState().(*draughts.State)
			var starts []int // of the moves
			for i, step := range e.Steps {
				if !state.MidMove() {
					starts = append(starts, i)
				}
				state.Apply(step.Action)
			}
			e.Opening = starts[2]
			for n := 2; n+3 < len(starts); n++ {
				report := &env.Report{Score: float64(n-9) / 100, Scored: n%5 > 0, Depth: n % 3, Nodes: n % 4}
				for _, step := range e.Steps[starts[n]:starts[n+3]] {
					report.Line = append(report.Line, step.Action)
				}
				e.Steps[starts[n]].Report = report
			}
		})
		assert.Equal(t, 10, strings.Count(text, "{book}"))
		assert.Regexp(t, `\s\{-0\.07/2, n=2, pv="\S+ \S+ \S+"\}\s`, text)
	}
}

func TestAMoveOfSeveralStepsGetsOneComment(t *testing.T) {
	// The man on 1 takes 6, and then has a choice of 14 and 15.
	const name = "checkers:fen=B:W6,14,15,32:B1"
	for want, reports := range map[string][2]*env.Report{
		`{+1.25/4, n=30}`: {{Score: 9, Scored: true, Depth: 2, Nodes: 10}, {Score: 1.254, Scored: true, Depth: 4, Nodes: 20}},
		`{+0.00/0}`:       {{Score: -0.001, Scored: true}, nil},
		`{/7}`:            {nil, {Score: math.NaN(), Scored: true, Depth: 7}},
	} {
		text := export(t, record(t, name, 1, func(e *datasets.Episode) {
			require.Len(t, e.Steps[1].Legal, 2)
			e.Steps[0].Report, e.Steps[1].Report = reports[0], reports[1]
		}))
		assert.Contains(t, text, want)
		assert.Equal(t, 1, strings.Count(text[strings.Index(text, "\n\n"):], "{"))
	}
	text := export(t, record(t, name, 1, func(e *datasets.Episode) {
		e.Steps[1].Report = &env.Report{Line: []env.Action{e.Steps[1].Action, e.Steps[2].Action}}
	}))
	assert.Regexp(t, `\{/0, pv="1x1[79] \S+"\}`, text)
}

func TestOnlyAnExportsCommentsAreRead(t *testing.T) {
	const moves = ` 1. 11-15 {book} 23-19 {+0.10/3, pv="23-19 8-11 9-99 22-17"} 2. 8-11 {book} 22-17 {+1/2} *`
	got := load(t, "checkers", `[GryGame "checkers"]`+moves+"\n\n"+`[Event "Other"]`+moves)
	own, other := got.episodes[0], got.episodes[1]
	assert.Equal(t, []int{1, 0}, []int{own.Opening, other.Opening})
	assert.Equal(t, &env.Report{Score: 0.1, Scored: true, Depth: 3, Line: []env.Action{own.Steps[1].Action, own.Steps[2].Action}}, own.Steps[1].Report)
	assert.Nil(t, own.Steps[3].Report)
	assert.Nil(t, other.Steps[1].Report)
}

func TestTerminationFollowsTheEndUnlessItIsTagged(t *testing.T) {
	for want, edit := range map[string]func(*datasets.Episode){
		"adjudication": func(e *datasets.Episode) { e.End = datasets.Adjudicated },
		"abandoned":    func(e *datasets.Episode) { e.End = datasets.Forfeited },
		"time forfeit": func(e *datasets.Episode) {
			e.End, e.Tags = datasets.Forfeited, []datasets.Tag{{Key: "termination", Value: "time forfeit"}}
		},
	} {
		text := roundTrip(t, "checkers:max_steps=4", "checkers", 1, func(e *datasets.Episode) {
			e.Reason, e.Returns = "a {b}\n\"c\"", []float64{-1, 1}
			edit(e)
		})
		assert.Contains(t, text, `[Termination "`+want+"\"]\n")
		assert.Equal(t, 1, strings.Count(text, "[Termination"))
	}
}
