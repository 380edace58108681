package syntax

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Book is the comment on a move of a forced opening.
const Book = "book"

// Search is what a player's search found, for a comment on its move.
type Search struct {
	Score        float64
	Scored       bool
	Depth, Nodes int
	Line         []string // whole moves
}

var searchForm = regexp.MustCompile(`^([+-]\d+\.\d\d)?/(\d+)(?:, n=(\d+))?(?:, pv="([^"]*)")?$`)

// String returns the comment, without braces, as fastchess writes it but for the time.
func (s Search) String() string {
	var text []byte
	// Adding zero turns a negative zero into zero.
	if score := math.Round(100*s.Score)/100 + 0; s.Scored && !math.IsNaN(score) && !math.IsInf(score, 0) {
		text = fmt.Appendf(text, "%+.2f", score)
	}
	text = fmt.Appendf(text, "/%d", s.Depth)
	if s.Nodes > 0 {
		text = fmt.Appendf(text, ", n=%d", s.Nodes)
	}
	if len(s.Line) > 0 {
		text = fmt.Appendf(text, ", pv=%q", strings.Join(s.Line, " "))
	}
	return string(text)
}

// ParseSearch reads what String wrote. Of any other comment it returns the zero Search.
func ParseSearch(comment string) (s Search) {
	if comment == "" {
		return s
	}
	parts := searchForm.FindStringSubmatch(comment)
	if parts == nil {
		return s
	}
	score, err := strconv.ParseFloat(parts[1], 64)
	s.Score, s.Scored = score, err == nil
	s.Depth, _ = strconv.Atoi(parts[2])
	s.Nodes, _ = strconv.Atoi(parts[3]) // 0 if there are none
	s.Line = strings.Fields(parts[4])
	return s
}
