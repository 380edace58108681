package pdn

import (
	"math"
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/pdn/internal/syntax"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
)

// maxLineMoves bounds the principal variation in a comment.
const maxLineMoves = 100

// searchComment sums up the reports of the steps of one move from state, or
// returns "" if they have none. The last step with a choice speaks for the move.
func searchComment(state *draughts.State, move draughts.Move, steps []datasets.Step) string {
	at, nodes := -1, 0
	for i, step := range steps {
		if step.Report == nil {
			continue
		}
		nodes += min(step.Report.Nodes, math.MaxInt-nodes)
		if at < 0 || len(step.Legal) > 1 {
			at = i
		}
	}
	if at < 0 {
		return ""
	}
	r := steps[at].Report
	search := syntax.Search{Score: r.Score, Scored: r.Scored, Depth: r.Depth, Nodes: nodes}
	line := slices.Concat(move.Actions[:at], r.Line)
	if n := len(move.Actions); len(line) >= n && slices.Equal(line[:n], move.Actions) {
		search.Line = writeLine(state.Clone().(*draughts.State), line)
	}
	return search.String()
}

// writeLine plays the whole moves of a line on state, and returns their texts.
func writeLine(state *draughts.State, line []env.Action) (texts []string) {
	for len(line) > 0 && len(texts) < maxLineMoves {
		move, err := state.MoveOf(line)
		if err != nil {
			break
		}
		apply(state, move)
		texts, line = append(texts, move.Text), line[len(move.Actions):]
	}
	return texts
}

// readReport is the reverse of searchComment. It takes a line as far as it is legal.
func readReport(state *draughts.State, comment string) env.Report {
	search := syntax.ParseSearch(comment)
	report := env.Report{Score: search.Score, Scored: search.Scored, Depth: search.Depth, Nodes: search.Nodes}
	if len(search.Line) > 0 {
		state = state.Clone().(*draughts.State)
	}
	for _, text := range search.Line[:min(len(search.Line), maxLineMoves)] {
		line, err := state.ParseActions(report.Line, text)
		if err != nil {
			break
		}
		apply(state, draughts.Move{Actions: line[len(report.Line):]})
		report.Line = line
	}
	return report
}

func apply(state *draughts.State, move draughts.Move) {
	for _, a := range move.Actions {
		state.Apply(a)
	}
}
