package throws

import (
	"fmt"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

// The outcomes of a throw.
const (
	Miss env.Action = iota
	Hit
)

// Outcomes appends those of a throw that scores with chance.
func Outcomes(dst []env.Outcome, chance float64) []env.Outcome {
	if chance < 1 {
		dst = append(dst, env.Outcome{Action: Miss, Probability: 1 - chance})
	}
	if chance > 0 {
		dst = append(dst, env.Outcome{Action: Hit, Probability: chance})
	}
	return dst
}

// OutcomeName names Hit or Miss.
func OutcomeName(a env.Action) string {
	if a == Hit {
		return "hit"
	}
	return "miss"
}

var counting = func() (actions [2 * gridSize]env.Action) {
	for a := range actions {
		actions[a] = env.Action(a)
	}
	return actions
}()

// First appends the actions below count, which is at most two grids' worth.
func First(dst []env.Action, count int) []env.Action {
	switch count { // a call to copy would cost more than these
	case 1:
		return append(dst, 0)
	case 2:
		return append(dst, 0, 1)
	}
	return append(dst, counting[:count]...)
}

// Name names throw a.
func (s *Settings) Name(a env.Action) string {
	if s.Style == Odds {
		return "throw"
	}
	return fmt.Sprintf("throw at %.0f deg and %.1f m/s", gridAngle(int(a)/gridSide)/degree, gridSpeed(int(a)%gridSide))
}

// ScriptedState is a state that knows what its game's scripted player does in it.
type ScriptedState interface {
	// ScriptedAction returns a legal action of the seat to act.
	ScriptedAction() env.Action
}

// Scripted is the agent that plays a state's ScriptedAction.
type Scripted struct{}

func (Scripted) Act(batch []*env.Decision) error {
	for _, d := range batch {
		state, ok := d.State.(ScriptedState)
		if !ok {
			return input.Errorf("this scripted player needs the state of a basketball game")
		}
		d.Action = state.ScriptedAction()
		d.Policy = append(d.Policy[:0], make([]float32, len(d.Legal))...)
		d.Policy[slices.Index(d.Legal, d.Action)] = 1
	}
	return nil
}
