package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gry/gry/internal/decimal"
)

// Describe returns effective rules in plain sentences.
func (r *Rules) Describe() []string {
	sentences := slices.Concat(r.DescribeBoard(), r.describeStart(), r.describePieces(),
		r.describeDuties(), r.describeCaptures(), r.describeEnd())
	return slices.DeleteFunc(sentences, func(s string) bool { return s == "" })
}

func pick[T ~uint8](value T, sentences ...string) string { return sentences[value] }

func only(condition bool, sentence string) string {
	if condition {
		return sentence
	}
	return ""
}

// DescribeBoard returns the sentences that hold for every rule set on this board.
func (r *Rules) DescribeBoard() []string {
	played := "all squares"
	if r.Lines == Diagonal {
		played = "the " + shades[r.Squares] + " squares"
	}
	return []string{
		fmt.Sprintf("The board is %d×%d, a1 is %s, and play is on %s.", r.Side(), r.Side(), shades[r.Corner], played),
		"Pieces move and jump along " + pick(r.Lines, "diagonals.", "rows and columns.", "diagonals, rows and columns."),
	}
}

func (r *Rules) describeStart() []string {
	men := fmt.Sprintf("%d men on its first %d rows", r.StartRows()*r.Side()/2, r.StartRows())
	switch {
	case r.FEN != "":
		return []string{"Play starts from " + r.FEN + "; White's side is row 1."}
	case r.Lines != Diagonal:
		men = fmt.Sprintf("%d men on its second and third rows", 2*r.Side())
	case r.StartRows() == 1:
		men = fmt.Sprintf("%d men on its first row", r.Side()/2)
	}
	return []string{"Each side starts with " + men + ", White on the low rows.", pick(r.First, "Black", "White") + " moves first."}
}

func (r *Rules) describePieces() []string {
	ways := "forward" + only(r.Lines != Diagonal, " or sideways")
	return []string{
		"Men step one square " + ways + only(r.BackMove, ", or backward") + ".",
		"Men jump " + ways + pick(r.BackCapture, ", never backward.", ", and backward too.", ", and from a capture's second jump on also backward."),
		only(!r.MenTakeKings, "Men cannot take kings."),
		"A man that ends a move on the far row becomes a king.",
		pick(r.King,
			"Kings move and jump any distance, in every direction.",
			"Kings move one square and make short jumps, in every direction.",
			"Kings move any distance in every direction, but make only short jumps.",
			"Kings move one square in every direction, but jump any distance."),
		only(r.Superking, "A king that ends a move on its own first row becomes a superking, which moves and jumps any distance."),
		only(r.anyFarJump(), "After a far jump a king lands "+pick(r.Landing,
			"on any free square behind its victim.",
			"right behind its victim.",
			"right behind its victim if it jumps on, and otherwise on any free square behind it.",
			"right behind its victim if the capture ends, and otherwise on any free square behind it.")),
		only(r.LaterShort, "Every jump after the first is short."),
		pick(r.Group, "", "A king may jump two pieces that stand in a row.", "A king may jump any number of pieces that stand in a row."),
		pick(r.GroupKings, "", "Such a group may hold no king.", "Such a group may hold at most one king.", "Such a group may not hold two kings side by side."),
	}
}

func (k Kinds) describe(which string) string {
	var parts []string
	for i, part := range []string{
		"is a man's and goes backward", "is a man's and goes sideways", "is a king's and goes backward",
		"starts at a distance from its victim", "passes over a group", "reverses the jump before",
	} {
		if k>>i&1 != 0 {
			parts = append(parts, part)
		}
	}
	return only(k != 0, "A "+which+" jump is allowed but not required if it "+strings.Join(parts, ", or ")+".")
}

func (r *Rules) describeDuties() []string {
	return []string{
		pick(r.Capture, "Capturing is compulsory.", "Capturing is optional.", "A side that makes a quiet move when it should capture is huffed: "+pick(r.Huff,
			"it loses every piece that should have captured.",
			"it loses every piece that should have captured, and even after a capture it loses all the others.",
			"it picks one of the pieces that should have captured, and loses it.",
			"the opponent picks one of the pieces that should have captured, and removes it.")),
		r.OptionalFirst.describe("first"),
		pick(r.Continue, "A capture must go on while it can take another piece.", "A capture may go on or stop after any jump.", "A capture is a single jump."),
		r.OptionalLater.describe("later"),
		r.describePriority(),
	}
}

func (r *Rules) describePriority() string {
	var parts []string
	for _, item := range r.Priority.Items() {
		parts = append(parts, pick(item,
			"takes the most pieces",
			"takes the most kings",
			fmt.Sprintf("takes the most, a king counting as %g men", r.KingWeight),
			"takes a king, if any does",
			"is begun by a king, if any is",
			"takes a king with its first jump, if any does",
			"takes a king with each later jump that could",
			"meets kings earliest"))
	}
	if len(parts) == 0 {
		return "The choice among captures is free."
	}
	return "The capture played must be one that " + strings.Join(parts, "; among those, one that ") + "."
}

func (r *Rules) describeCaptures() []string {
	if r.Continue == Never {
		return nil
	}
	lastRow := pick(r.LastRow,
		"goes on as a man, and is crowned only if it ends there.",
		"may stop there and be crowned, or go on as a man.",
		"goes on as a man, and is crowned wherever it ends.",
		"may stop there or go on as a man, and is crowned wherever it ends.",
		"is crowned, and the move ends.",
		"is crowned at once, and goes on as a king.",
		"is crowned at once, and may stop or go on as a king.")
	if r.LastRow == Pass && r.Lines == Diagonal && r.BackCapture == BackNever {
		lastRow = "is crowned, and the move ends."
	}
	return []string{
		pick(r.Removal,
			"Jumped pieces stay until the move ends, and cannot be jumped again.",
			"Jumped pieces leave the board at once.",
			"Jumped pieces stay until the move ends, and each may be jumped twice."),
		pick(r.TurnBack,
			only(r.Removal == Rejump || r.gainingReversal(), "A jump may reverse the one before."),
			"A jump may not reverse the one before.",
			"A jump may reverse the one before only if the capture then takes another piece.",
			"A jump may reverse the one before, but not in a capture of just one piece."),
		only(!r.IdleJumps, "A capture may not end with a jump that takes nothing new."),
		"A man that jumps onto the far row " + lastRow,
	}
}

func (r *Rules) describeEnd() []string {
	return []string{
		"A side with no pieces loses.",
		"A side that has pieces but no move " + pick(r.Blocked, "loses.", "draws.",
			"loses with fewer pieces than the opponent, "+pick(r.BlockedEqual, "draws", "loses")+
				" with as many, and "+pick(r.BlockedMore, "draws", "wins")+" with more."),
		only(r.Repetition > 0, fmt.Sprintf("The game is drawn when a position has occurred %d times with the same side to move.", r.Repetition)),
		only(r.QuietLimit > 0, fmt.Sprintf("The game is drawn after %s, counting both sides', with no piece removed and no man advanced.", decimal.Count(r.QuietLimit, "move"))),
		pick(r.Endgame, "",
			"Against a lone king, a side that has a king draws after 16 more moves each with three pieces, and after 5 with fewer.",
			"Three or more kings against a lone king draw after 15 moves each. When both sides have kings and nothing is taken or crowned, "+
				"the game is drawn after 5 moves each with up to three pieces on the board, 30 with up to five, and 60 with up to seven.",
			"Three kings against a lone king draw after 13 moves each.",
			"One piece against one is a draw."),
		only(r.Repetition == 0 && r.QuietLimit == 0 && r.Endgame == NoEndgame, "There is no draw rule."),
	}
}
