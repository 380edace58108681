package analysis

import (
	"cmp"
	"slices"

	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env/draughts"
)

const (
	// maxEstimate keeps what is unproven apart from a proven win.
	maxEstimate = 0.9999
	// unknownDistance is beyond every known one.
	unknownDistance = 1 << 20
)

// outcome is what a draughts position is worth to the side to move.
type outcome struct {
	value  float64
	proven bool
	proof  tablebase.Value
	// first is the move that begins line, if that has one.
	first draughts.Move
	line  []string
}

func estimated(value float64) outcome {
	return outcome{value: rounded(min(max(value, -maxEstimate), maxEstimate))}
}

func proved(proof tablebase.Value) outcome {
	return outcome{value: proof.Return(), proven: true, proof: proof}
}

// ended returns a proven outcome if the game has a result, which one that stopped at the work limit has not.
func ended(state *draughts.State) outcome {
	switch state.Result() {
	case "":
		return outcome{}
	case "draw":
		return proved(tablebase.Value{Result: tablebase.Draw})
	case state.Mover():
		return proved(tablebase.Value{Result: tablebase.Win})
	}
	return proved(tablebase.Value{Result: tablebase.Loss})
}

func (o outcome) withLine(line []draughts.Move) outcome {
	for i, move := range line {
		if i == 0 {
			o.first = move
		}
		o.line = append(o.line, move.Text)
	}
	return o
}

// before returns the outcome of the move that leads to o, for the side that plays it.
func (o outcome) before(move draughts.Move) outcome {
	o.value, o.proof.Result = -o.value, -o.proof.Result
	if o.proof.Result != tablebase.Draw {
		o.proof.Distance++
	}
	o.first, o.line = move, slices.Concat([]string{move.Text}, o.line)
	return o
}

// compare orders outcomes from worst to best.
func (o outcome) compare(other outcome) int {
	return cmp.Or(cmp.Compare(o.value, other.value), o.proof.Compare(other.proof))
}

// move describes the first move of o.
func (o outcome) move() Move {
	m := Move{Text: o.first.Text, Actions: o.first.Actions, Value: rounded(o.value), Line: o.line}
	if !o.proven {
		return m
	}
	m.Result, m.Cursed = o.proof.Result.String(), o.proof.Cursed
	if o.proof.Distance < unknownDistance {
		m.Distance = new(o.proof.Distance)
	}
	return m
}
