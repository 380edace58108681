package rules

// Each value is the index of its word in settings.go.

// Size is the size option; see [Rules.Side].
type Size uint8

// Color is a side.
type Color uint8

// The values of first.
const (
	Black Color = iota
	White
)

// Shade is the colour of a square.
type Shade uint8

// The values of squares and corner.
const (
	Dark Shade = iota
	Light
)

// Lines is the lines option.
type Lines uint8

// The values of lines.
const (
	Diagonal Lines = iota
	Straight
	BothLines
)

// Capture is the capture option.
type Capture uint8

// The values of capture.
const (
	Forced Capture = iota
	Optional
	Huffing
)

// Huff is the huff option.
type Huff uint8

// The values of huff.
const (
	HuffAll Huff = iota
	HuffAllOthers
	HuffOwnChoice
	HuffOpponentChoice
)

// Continue is the continue option.
type Continue uint8

// The values of continue.
const (
	Must Continue = iota
	May
	Never
)

// Kinds is a set of kinds of jump.
type Kinds uint8

// The kinds of jump.
const (
	ManBack Kinds = 1 << iota
	ManSide
	KingBack
	Long
	OverGroup
	Reversal
)

// BackCapture is the back_capture option.
type BackCapture uint8

// The values of back_capture.
const (
	BackNever BackCapture = iota
	BackAlways
	BackLater
)

// Removal is the removal option.
type Removal uint8

// The values of removal.
const (
	AtEnd Removal = iota
	Instant
	Rejump
)

// TurnBack is the turn_back option.
type TurnBack uint8

// The values of turn_back.
const (
	TurnFreely TurnBack = iota
	TurnNever
	TurnToGain
	TurnNotOnce
)

// LastRow is the last_row option.
type LastRow uint8

// The values of last_row.
const (
	Pass LastRow = iota
	Choose
	CrownAfter
	CrownAfterChoose
	Stop
	CrownNow
	CrownNowChoose
)

// King is the king option.
type King uint8

// The values of king.
const (
	Flying King = iota
	Short
	LongMove
	LongCapture
)

// Landing is the landing option.
type Landing uint8

// The values of landing.
const (
	Anywhere Landing = iota
	Adjacent
	AdjacentToContinue
	AdjacentToEnd
)

// Group is the group option.
type Group uint8

// The values of group.
const (
	Single Group = iota
	Pair
	AnyGroup
)

// GroupKings is the group_kings option.
type GroupKings uint8

// The values of group_kings.
const (
	AnyKings GroupKings = iota
	NoKings
	OneKing
	KingsApart
)

// Item is one item of the priority option.
type Item uint8

// The items of priority.
const (
	Most Item = iota
	Kings
	Weight
	AnyKing
	WithKing
	KingFirst
	KingNext
	EarlyKing
)

// Blocked is the blocked option.
type Blocked uint8

// The values of blocked.
const (
	BlockedLoses Blocked = iota
	BlockedDraws
	BlockedCounts
)

// BlockedEqual is the blocked_equal option.
type BlockedEqual uint8

// The values of blocked_equal.
const (
	EqualDraws BlockedEqual = iota
	EqualLoses
)

// BlockedMore is the blocked_more option.
type BlockedMore uint8

// The values of blocked_more.
const (
	MoreDraws BlockedMore = iota
	MoreWins
)

// Endgame is the endgame option.
type Endgame uint8

// The values of endgame.
const (
	NoEndgame Endgame = iota
	InternationalEndgame
	RussianEndgame
	PoolEndgame
	TurkishEndgame
)

// Numbering is the numbering option.
type Numbering uint8

// The values of numbering.
const (
	FromBlack Numbering = iota
	FromWhite
)

// Pieces is the pieces option.
type Pieces uint8

// The values of pieces.
const (
	Discs Pieces = iota
	Chessmen
)

// Source is the rules option.
type Source uint8

// The values of rules.
const (
	Fixed Source = iota
	Random
)

// Split is the split option.
type Split uint8

// The values of split.
const (
	AllRules Split = iota
	Train
	Test
)
