package pdn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/pdn/internal/syntax"
	"github.com/gry/gry/internal/input"
)

// declaredEnds are the ends that a result alone does not tell.
var declaredEnds = []datasets.End{datasets.Resigned, datasets.Agreed, datasets.Forfeited, datasets.Adjudicated}

// returnsOf reads a result as the returns of the side named first and of the other.
// If both sides score, it is a draw, with an advantage or without.
func returnsOf(result string) (returns [2]float64, known bool) {
	first, second, known := syntax.Score(result)
	switch {
	case !known, first > 0 && second > 0:
		return returns, known
	case first == second:
		return [2]float64{-1, -1}, true
	}
	return [2]float64{float64(cmp.Compare(first, second)), float64(cmp.Compare(second, first))}, true
}

// resultOf returns the Result tag if that can be read, and otherwise what follows the moves.
func resultOf(g *syntax.Game) string {
	if _, _, ok := syntax.Score(g.Tag(syntax.Result)); ok {
		return g.Tag(syntax.Result)
	}
	return g.Ending
}

// declare gives e the recorded result, unless play has reached the same. The result names seat first.
func declare(e *datasets.Episode, g *syntax.Game, seat int) {
	scores, known := returnsOf(resultOf(g))
	returns := []float64{scores[seat], scores[1-seat]}
	end := datasets.Recorded
	for _, how := range declaredEnds {
		if g.Tag(syntax.GryEnd) == how.String() {
			end = how
		}
	}
	reason := g.Tag(syntax.GryReason)
	switch {
	case !known && e.End == datasets.Truncated && reason == "":
		return
	case !known:
		end = datasets.Unfinished
	case end == datasets.Recorded && reason == "" && e.End == datasets.Terminated && slices.Equal(returns, e.Returns):
		return
	}
	e.End, e.Reason, e.Returns = end, reason, returns
}

// firstScorer returns the colour that g's result names first.
func (im *importer) firstScorer(g *syntax.Game) string {
	if im.firstScore == "" || g.Tag(syntax.GryGame) != "" {
		return im.replayer.rules.first
	}
	return im.firstScore
}

// warnOfResult warns if the result of g, which was just replayed, is doubtful.
func (im *importer) warnOfResult(at Skip, g *syntax.Game) {
	result, tag := resultOf(g), g.Tag(syntax.Result)
	first, second, known := syntax.Score(result)
	if (result != tag || !known) && tag != "" && tag != "*" && tag != "-" && im.firstInFile("Result "+tag) {
		kept := "the game is kept as unfinished"
		if known {
			kept = "the " + result + " after its moves is kept"
		}
		im.warnAt(at, g.Line, fmt.Sprintf("its Result %s is not a score, so %s", input.Quote(tag), kept))
	}
	switch {
	case first > 0 && second > 0 && first != second && !syntax.UsualTotal(first, second) && im.firstInFile("advantage"):
		im.warnAt(at, g.Line, fmt.Sprintf("its result %s is read as a draw with an advantage, as is any in which both sides score", input.Quote(result)))
	case result != tag && min(first, second) == 0 && first+second > 2 && first+second != 10:
		im.warnAt(at, g.Line, fmt.Sprintf("%s is read as its result, but may be a damaged move", input.Quote(result)))
	}
	environment, scorer := im.replayer.recorder.Env(), im.firstScorer(g)
	if !known || !environment.Terminated() || g.Tag(syntax.GryEnd) != "" {
		return
	}
	seat := seatOf(im.replayer.state(), scorer)
	onBoard := [2]float64{environment.Returns()[seat], environment.Returns()[1-seat]}
	recorded, _ := returnsOf(result)
	if recorded == onBoard {
		return
	}
	outcome := map[int]string{1: colorNames[scorer] + " has won", 0: "the game is drawn", -1: colorNames[opponent(scorer)] + " has won"}[cmp.Compare(onBoard[0], 0)]
	text := fmt.Sprintf("its result %s is kept, but contradicts the finished board, on which %s", input.Quote(result), outcome)
	if other := opponent(scorer); recorded == [2]float64{onBoard[1], onBoard[0]} && g.Tag(syntax.GryGame) == "" {
		text += fmt.Sprintf("; to read 1-0 as %s's win, give --first-score %s", colorNames[other], other)
		if g.Position() != "" && im.firstScore == "" && !strings.Contains(im.asked.name, "fen=") {
			text += ", or import it as " + withOption(im.asked.name, "first", other)
		}
	}
	im.warnAt(at, g.Line, text)
}

var colorNames = map[string]string{white: "White", black: "Black"}
