package rules

import "github.com/gry/gry/internal/option"

// Name returns the canonical name of a fixed rule set: the preset that needs
// the fewest options to give these rules, and those options.
func (r *Rules) Name() string {
	name, _, _ := r.nameUnder(Version, Version)
	return name.String()
}

// OriginalName is Name under version 1 of the presets.
func (r *Rules) OriginalName() string {
	name, _, _ := r.nameUnder(1, 1)
	return name.String()
}

// Canonical returns the name of a request for fixed rules under the version that
// it was read with, the game's version, and the rules as that name spells them.
func (q *Request) Canonical() (name string, version int, spelt Rules) {
	parsed, base, spelt := q.nameUnder(q.version, q.version)
	return parsed.String(), base.lowestVersion(q.version, parsed), spelt
}

// nameUnder returns a name that means r under every version from oldest to newest.
// Version 1 picks its preset, so that a correction renames no game of another.
func (r *Rules) nameUnder(oldest, newest int) (option.Name, *Preset, Rules) {
	var s speller
	s.want = r.Effective()
	base := s.closest(func(changes, playChanges int) int { return changes*len(settings) + playChanges })
	s.spell(base.at(newest))
	spelt, name := s.spelt, option.Name{Base: base.Name}
	for i := range settings {
		o, differs := &settings[i], false
		for version := oldest; version <= newest; version++ {
			differs = differs || !o.same(&spelt, base.at(version))
		}
		if differs {
			name.Pairs = append(name.Pairs, option.Pair{Key: o.key, Value: o.bind(&spelt).Format()})
		}
	}
	return name, base, spelt
}

// Nearest returns the preset whose play is most like that of r, draw rules aside.
func (r *Rules) Nearest() *Preset {
	var s speller
	s.want = r.Effective()
	return s.closest(func(_, playChanges int) int { return playChanges })
}

// Numeric reports whether squares are written as numbers.
func (r *Rules) Numeric() bool { return r.Lines == Diagonal && r.Nearest().Numeric }

// speller writes effective rules as changes to a preset.
type speller struct{ want, spelt, trial Rules }

func (s *speller) closest(cost func(changes, playChanges int) int) (best *Preset) {
	minCost := 0
	for _, p := range Presets {
		if c := cost(s.spell(p.at(1))); best == nil || c < minCost {
			best, minCost = p, c
		}
	}
	return best
}

// spell takes the preset's value for each option where that makes no
// difference, and counts the options that remain.
func (s *speller) spell(preset *Rules) (changes, playChanges int) {
	s.spelt = s.want
	for i := range settings {
		o := &settings[i]
		if o.same(&s.spelt, preset) {
			continue
		}
		s.trial = s.spelt
		o.copy(&s.trial, preset)
		if s.trial.Effective() == s.want {
			s.spelt = s.trial
			continue
		}
		changes++
		if o.role <= play {
			playChanges++
		}
	}
	return changes, playChanges
}

// Effective returns r with one standard value for each option that has no
// effect beside the others.
func (r Rules) Effective() Rules {
	r.normalizeStart()
	r.normalizeLaterJumps()
	r.normalizeKings()
	r.normalizeReversals()
	r.normalizePriority()
	r.normalizeLastRow()
	r.normalizeDuties()
	if r.Blocked != BlockedCounts {
		r.BlockedEqual, r.BlockedMore = EqualDraws, MoreDraws
	}
	if r.Source == Fixed {
		r.Split = AllRules
	}
	return r
}

// Play returns the effective rules without their start, draw rules and notation.
func (r Rules) Play() Rules {
	r.First, r.Squares, r.Corner, r.Rows, r.FEN = 0, 0, 0, 0, ""
	r.Repetition, r.QuietLimit, r.Endgame, r.MaxSteps = 0, 0, 0, 0
	r.Numbering, r.Pieces, r.ObserveRules, r.ObserveThreats = 0, 0, false, false
	return r.Effective()
}

func (r *Rules) normalizeStart() {
	if r.Lines != Diagonal {
		r.Squares = Dark
	}
	if r.Lines != Diagonal || r.Rows == r.fullRows() || r.FEN != "" {
		r.Rows = 0
	}
	if r.FEN != "" {
		r.First = Black
	}
}

func (r *Rules) normalizeLaterJumps() {
	if r.Continue != Never {
		return
	}
	r.Removal, r.LastRow, r.LaterShort = AtEnd, Pass, false
	if r.BackCapture == BackLater {
		r.BackCapture = BackNever
	}
	switch r.Landing {
	case AdjacentToContinue:
		r.Landing = Anywhere
	case AdjacentToEnd:
		r.Landing = Adjacent
	}
}

func (r *Rules) anyFarJump() bool { return r.KingsJumpFar() || r.Superking }

func (r *Rules) normalizeKings() {
	if !r.anyFarJump() {
		r.Landing, r.LaterShort = Anywhere, false
		// Jumps of two squares never land where a victim stood.
		if r.Removal == Instant && r.Group == Single {
			r.Removal = AtEnd
		}
	}
	switch {
	case r.Group == Single:
		r.GroupKings = AnyKings
	case r.Group == Pair && r.GroupKings == KingsApart:
		r.GroupKings = OneKing
	}
}

// gainingReversal reports whether a reversal could take a piece. It must pass
// over the last victim's square, which only instant removal has emptied.
func (r *Rules) gainingReversal() bool {
	return r.Removal == Instant && r.anyFarJump() && !r.LaterShort
}

func (r *Rules) normalizeReversals() {
	if r.Removal != Rejump {
		r.IdleJumps = true
	}
	switch {
	case r.Removal != Rejump && !r.gainingReversal():
		r.TurnBack = TurnFreely
	case r.TurnBack != TurnNever && (r.Removal != Rejump || !r.IdleJumps):
		r.TurnBack = TurnFreely // every capture then ends by taking a piece
	}
}

func (r *Rules) normalizePriority() {
	var kept Priority
	for _, item := range r.Priority.Items() {
		if item == Weight && r.KingWeight == 1 {
			item = Most
		}
		switch {
		case kept.Has(item):
		case item == KingNext && r.Continue == Never:
		case item == Most && r.Continue == Never && r.Group == Single:
		case item == AnyKing && (kept.Has(Kings) || kept.Has(EarlyKing)):
		case item == Kings && kept.Has(EarlyKing):
		case item <= AnyKing && kept.fixesTotals():
		default:
			kept.add(item)
		}
	}
	r.Priority = kept
	if !kept.Has(Weight) {
		r.KingWeight = defaults.KingWeight
	}
}

// fixesTotals reports whether all captures that p keeps take as many men, and as many kings.
func (p *Priority) fixesTotals() bool {
	most, kings, weight := p.Has(Most), p.Has(Kings), p.Has(Weight)
	return most && kings || most && weight || kings && weight
}

func (r *Rules) normalizeLastRow() {
	if r.BackCapture == BackNever { // a man cannot leave the far row
		switch {
		case r.Lines == Diagonal && r.LastRow < CrownNow, r.LastRow == CrownAfter:
			r.LastRow = Pass
		case r.LastRow == CrownAfterChoose:
			r.LastRow = Choose
		}
	}
	if r.Continue == May && r.Priority.n == 0 { // one may stop anyway
		switch {
		case r.LastRow == Choose:
			r.LastRow = Pass
		case r.LastRow == CrownAfterChoose:
			r.LastRow = CrownAfter
		case r.LastRow == CrownNowChoose && r.Landing != AdjacentToEnd:
			r.LastRow = CrownNow
		}
	}
}

func (r *Rules) normalizeDuties() {
	possible := KingBack | when(r.Lines != Diagonal, ManSide) | when(r.Group != Single, OverGroup)
	first := possible | when(r.BackCapture == BackAlways, ManBack) | when(r.anyFarJump(), Long)
	later := possible | when(r.BackCapture != BackNever, ManBack) | when(r.anyFarJump() && !r.LaterShort, Long) |
		when(r.gainingReversal() && r.TurnBack != TurnNever, Reversal)
	r.OptionalFirst &= when(r.Capture != Optional, first)
	r.OptionalLater &= when(r.Continue == Must, later)
	if r.Capture != Huffing {
		r.Huff = HuffAll
	}
}

func when(condition bool, k Kinds) Kinds {
	if condition {
		return k
	}
	return 0
}
