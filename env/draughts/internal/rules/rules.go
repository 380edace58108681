// Package rules holds the options of draughts: their values, presets,
// canonical names and plain-language meaning. It plays nothing.
package rules

import "slices"

// Rules holds a value for every option. It is comparable. Each option's
// meaning is the help text in settings.go.
type Rules struct {
	First           Color
	Squares, Corner Shade
	Size            Size
	Rows            int // 0 is as many as the size allows
	Lines           Lines

	Capture                      Capture
	Huff                         Huff
	Continue                     Continue
	OptionalFirst, OptionalLater Kinds

	BackCapture  BackCapture
	BackMove     bool
	MenTakeKings bool
	Removal      Removal
	TurnBack     TurnBack
	IdleJumps    bool
	LastRow      LastRow

	King       King
	Superking  bool
	Landing    Landing
	LaterShort bool
	Group      Group
	GroupKings GroupKings

	Priority   Priority
	KingWeight float64

	Blocked      Blocked
	BlockedEqual BlockedEqual
	BlockedMore  BlockedMore
	Repetition   int
	QuietLimit   int
	Endgame      Endgame

	Numbering    Numbering
	Pieces       Pieces
	FEN          string
	MaxSteps     int
	ObserveRules bool
	Source       Source
	Split        Split
}

// The types of the options that take words. A value is its word's index.
//
//nolint:revive // one comment serves the group
type (
	Color        uint8
	Shade        uint8
	Size         uint8
	Lines        uint8
	Capture      uint8
	Huff         uint8
	Continue     uint8
	Kinds        uint8
	BackCapture  uint8
	Removal      uint8
	TurnBack     uint8
	LastRow      uint8
	King         uint8
	Landing      uint8
	Group        uint8
	GroupKings   uint8
	Item         uint8
	Blocked      uint8
	BlockedEqual uint8
	BlockedMore  uint8
	Endgame      uint8
	Numbering    uint8
	Pieces       uint8
	Source       uint8
	Split        uint8
)

// The values of the options, each in the order of its words in settings.go.
const (
	Black, White Color = 0, 1
	Dark, Light  Shade = 0, 1

	Diagonal, Straight, BothLines Lines = 0, 1, 2

	Forced, Optional, Huffing                                 Capture  = 0, 1, 2
	HuffAll, HuffAllOthers, HuffOwnChoice, HuffOpponentChoice Huff     = 0, 1, 2, 3
	Must, May, Never                                          Continue = 0, 1, 2

	ManBack, ManSide, KingBack, Long, OverGroup, Reversal Kinds = 1, 2, 4, 8, 16, 32

	BackNever, BackAlways, BackLater               BackCapture = 0, 1, 2
	AtEnd, Instant, Rejump                         Removal     = 0, 1, 2
	TurnFreely, TurnNever, TurnToGain, TurnNotOnce TurnBack    = 0, 1, 2, 3

	Pass, Choose, CrownAfter, CrownAfterChoose, Stop, CrownNow, CrownNowChoose LastRow = 0, 1, 2, 3, 4, 5, 6

	Flying, Short, LongMove, LongCapture                  King       = 0, 1, 2, 3
	Anywhere, Adjacent, AdjacentToContinue, AdjacentToEnd Landing    = 0, 1, 2, 3
	Single, Pair, AnyGroup                                Group      = 0, 1, 2
	AnyKings, NoKings, OneKing, KingsApart                GroupKings = 0, 1, 2, 3

	Most, Kings, Weight, AnyKing, WithKing, KingFirst, KingNext, EarlyKing Item = 0, 1, 2, 3, 4, 5, 6, 7

	BlockedLoses, BlockedDraws, BlockedCounts Blocked      = 0, 1, 2
	EqualDraws, EqualLoses                    BlockedEqual = 0, 1
	MoreDraws, MoreWins                       BlockedMore  = 0, 1

	NoEndgame, InternationalEndgame, RussianEndgame, PoolEndgame, TurkishEndgame Endgame = 0, 1, 2, 3, 4

	FromBlack, FromWhite  Numbering = 0, 1
	Discs, Chessmen       Pieces    = 0, 1
	Fixed, Random         Source    = 0, 1
	AllRules, Train, Test Split     = 0, 1, 2
)

func (c Color) String() string { return colors[c] }

// Other returns the opposing colour.
func (c Color) Other() Color { return c ^ 1 }

// Side returns the number of squares along the board's edge.
func (r *Rules) Side() int { return 8 + 2*int(r.Size) }

func (r *Rules) fullRows() int { return r.Side()/2 - 1 }

// StartRows returns the number of rows that each side's men fill at the start.
func (r *Rules) StartRows() int {
	switch {
	case r.Lines != Diagonal:
		return 2
	case r.Rows == 0:
		return r.fullRows()
	}
	return r.Rows
}

// KingsStepFar reports whether a plain king's quiet move may be of any length.
func (r *Rules) KingsStepFar() bool { return r.King == Flying || r.King == LongMove }

// KingsJumpFar reports whether a plain king's jump may be of any length.
func (r *Rules) KingsJumpFar() bool { return r.King == Flying || r.King == LongCapture }

// MayStopOnLastRow reports whether last_row is one of the choose values.
func (r *Rules) MayStopOnLastRow() bool {
	return r.LastRow == Choose || r.LastRow == CrownAfterChoose || r.LastRow == CrownNowChoose
}

// DirectionMatters reports whether a jump's direction bears on the next jump.
func (r *Rules) DirectionMatters() bool {
	return r.TurnBack != TurnFreely || r.OptionalLater&Reversal != 0
}

// Priority is a list of distinct items, kept in an array so that Rules stays comparable.
type Priority struct {
	items [8]Item
	n     uint8
}

// Items returns the list.
func (p *Priority) Items() []Item { return p.items[:p.n] }

// Has reports whether item is in the list.
func (p *Priority) Has(item Item) bool { return slices.Contains(p.Items(), item) }

func (p *Priority) add(item Item) {
	p.items[p.n] = item
	p.n++
}
