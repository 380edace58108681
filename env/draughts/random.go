package draughts

import (
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/rules"
)

// drawing is the rule set of one episode of rules=random.
type drawing struct {
	rules.Drawing
	engine engine
	// features is the rules' part of the observation; all zero until they are drawn.
	features [maxRuleFeatures]byte
	// placed says that the episode starts from a given position, whatever is drawn.
	placed bool
}

func (s *State) beginDrawing(placed bool) {
	s.copyDrawing(&drawing{engine: s.game.engine, placed: placed})
	s.phase, s.turn = drawingRules, env.Chance
	s.game.lottery.Begin(&s.drawing.Drawing)
	s.startIfDrawn()
}

func (s *State) copyDrawing(from *drawing) {
	if s.drawing == nil {
		s.drawing = new(drawing)
	}
	*s.drawing = *from
	s.engine = &s.drawing.engine
}

// Outcomes appends the values that chance may give the next option of rules=random.
func (s *State) Outcomes(dst []env.Outcome) []env.Outcome {
	if s.phase != drawingRules {
		return dst
	}
	return s.game.lottery.Outcomes(&s.drawing.Drawing, dst)
}

func (s *State) drawOption(outcome env.Action) {
	s.game.lottery.Apply(&s.drawing.Drawing, outcome)
	s.startIfDrawn()
}

func (s *State) startIfDrawn() {
	d := s.drawing
	if !s.game.lottery.Done(&d.Drawing) {
		return
	}
	d.engine = newEngine(&d.Rules, d.engine.Geometry)
	appendRuleFeatures(d.features[:0], &d.engine.Rules)
	if !d.placed {
		s.position, s.mover, s.starter = d.engine.startPosition(), d.Rules.First, d.Rules.First
	}
	s.beginMove(true)
}

// Variant returns the canonical name of the rules that rules=random has drawn,
// or "" if the game's rules are fixed or not drawn yet.
func (s *State) Variant() string {
	if s.drawing == nil || s.phase == drawingRules {
		return ""
	}
	return s.game.lottery.Variant(&s.drawing.Drawing)
}
