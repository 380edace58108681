package datasets

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/toy"
)

func TestARecorderKeepsWhatIsSoundOfAReport(t *testing.T) {
	nim := toy.Nim(3)
	take := nim.NewState().Legal(nil)[0] // one stone
	for name, c := range map[string]struct {
		keep  bool
		given env.Report
		want  *env.Report
	}{
		"not asked":         {false, env.Report{Depth: 1}, nil},
		"empty":             {true, env.Report{Score: 5, Nodes: -1}, nil},
		"an even score":     {true, env.Report{Scored: true}, &env.Report{Scored: true}},
		"another's line":    {true, env.Report{Depth: 2, Line: []env.Action{take + 1}}, &env.Report{Depth: 2}},
		"an illegal action": {true, env.Report{Line: []env.Action{take, take, -4, take}}, &env.Report{Line: []env.Action{take, take}}},
		"past the end":      {true, env.Report{Line: []env.Action{take, take, take, take}}, &env.Report{Line: []env.Action{take, take, take}}},
	} {
		r := NewRecorder(nim)
		r.KeepReports = c.keep
		r.Reset(1)
		d := r.Env().Decision()
		d.Action, d.Report = take, c.given
		require.NoError(t, r.Step(d), name)
		assert.Equal(t, c.want, r.Episode().Steps[0].Report, name)
	}
}

func TestVerifyPlaysLinesOut(t *testing.T) {
	header, e := NewHeader(race, nil, 1), play(t, race, 1)[0]
	first, report := &e.Steps[0], new(env.Report)
	first.Report = report
	for _, step := range e.Steps {
		report.Line = append(append(report.Line, step.Action), step.Chance...)
	}
	require.Greater(t, len(report.Line), len(e.Steps), "the line has chance outcomes")
	_, err := Verify(t.Context(), store(t, header, []*Episode{e}, 9), always(race))
	require.NoError(t, err)

	report.Line[2] = 99
	requireRefusal(t, store(t, header, []*Episode{e}, 9), "step 0: the report's line is illegal")
}

func TestTheDigestCoversReports(t *testing.T) {
	e, digests := play(t, race, 1)[0], map[string]bool{}
	for _, report := range []*env.Report{nil, {Depth: 1}, {Nodes: 1}, {Scored: true}, {Score: 0.01, Scored: true}} {
		e.Steps[0].Report = report
		digests[digestOf(t, race, []*Episode{e}, 9)] = true
	}
	assert.Len(t, digests, 5)
}

func TestALabellersLineMayBeginWithAnyLegalAction(t *testing.T) {
	header, episodes := NewHeader(race, nil, 1), play(t, race, 3)
	header.Labeller = &Labeller{Agent: "teacher"}
	first, second := &episodes[1].Steps[0], &episodes[1].Steps[1]
	first.Report = &env.Report{Line: []env.Action{1 - first.Action, 0}}
	second.Report = &env.Report{Line: []env.Action{second.Action, 1}}
	assert.Equal(t, episodes, load(t, store(t, header, episodes, 9)))

	encoder, err := NewEncoder(header)
	require.NoError(t, err)
	first.Report.Line[0] = 2
	assert.ErrorContains(t, encoder.Add(episodes[1]), "does not begin with a legal action")
}
