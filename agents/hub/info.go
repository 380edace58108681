package hub

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/decimal"
)

const (
	// fallbackNotice is the info message of a Server that has replaced its agent for a move.
	fallbackNotice = "the agent had not finished, so scripted chose this move"
	// maxLineMoves bounds what is read of a principal variation.
	maxLineMoves = 64
)

// formatInfo returns the arguments of the info line for a move from start.
func formatInfo(start *draughts.State, r env.Report, elapsed time.Duration) (args []string) {
	if r.Depth > 0 {
		args = append(args, "depth", strconv.Itoa(r.Depth))
	}
	if r.Scored {
		args = append(args, "score", decimal.Sprintf("%.2f", r.Score))
	}
	if r.Nodes > 0 {
		args = append(args, "nodes", strconv.Itoa(r.Nodes))
	}
	var moves []string
	for state, line := start, r.Line; len(line) > 0; {
		move, err := state.MoveOf(line)
		if err != nil {
			break // a line may end in the middle of a move
		}
		moves = append(moves, formatMove(state, move))
		state, line = after(state, move), line[len(move.Actions):]
	}
	return append(args, "time", fmt.Sprintf("%.3f", elapsed.Seconds()), "pv", strings.Join(moves, " "))
}

// searchInfo holds the latest that an engine has said of one search. What cannot be read is passed over.
type searchInfo struct {
	report env.Report
	pv     string
}

func (s *searchInfo) read(m message) {
	if m.command != "info" {
		return
	}
	if score, err := strconv.ParseFloat(m.args["score"], 64); err == nil && !math.IsNaN(score) && !math.IsInf(score, 0) {
		s.report.Score, s.report.Scored = score, true
	}
	if depth, err := strconv.Atoi(m.args["depth"]); err == nil && depth >= 0 {
		s.report.Depth = depth
	}
	if nodes, err := strconv.Atoi(m.args["nodes"]); err == nil && nodes >= 0 {
		s.report.Nodes = nodes
	}
	if m.has("pv") {
		s.pv = m.args["pv"]
	}
	s.report.Fallback = s.report.Fallback || m.args["message"] == fallbackNotice
}

// reportOf has the engine's line as far as it is legal, if it begins with the move played.
func (s *searchInfo) reportOf(state *draughts.State, played draughts.Move) env.Report {
	r := s.report
	r.Line = slices.Clone(played.Actions)
	texts := strings.Fields(s.pv)
	for i, text := range texts[:min(len(texts), maxLineMoves)] {
		move, err := parseMove(state, text)
		if err != nil || i == 0 && move.FEN != played.FEN {
			break
		}
		if i > 0 {
			r.Line = append(r.Line, move.Actions...)
		}
		state = after(state, move)
	}
	return r
}
