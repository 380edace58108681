package syntax

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/internal/input"
)

const (
	lineWidth = 80
	// The engine writes a huffing choice after huffMark. PDN has room for it only in a comment.
	huffMark = "~"
	huffOpen = "{[%huff "
)

var identifier = regexp.MustCompile(`^[A-Za-z]\w{0,99}$`)

// Append writes a game as PDN 3.0. If late is set, its first move is the second of a pair.
// It refuses a game that a Parser would.
func Append(dst []byte, tags []datasets.Tag, moves []Move, late bool) ([]byte, error) {
	start := len(dst)
	for _, tag := range tags {
		if !identifier.MatchString(tag.Key) {
			tag = datasets.Tag{Key: "GryTag", Value: tag.Key + "=" + tag.Value}
		}
		value := strconv.QuoteToGraphic(tag.Value)
		if strings.HasSuffix(tag.Value, `\`) { // the standard would take \" for a quote
			value = strings.TrimSuffix(value, `\\"`) + `\x5c"`
		}
		if utf8.RuneCountInString(value) > MaxTag {
			return nil, input.Errorf("its %s tag is longer than the limit of %d characters", tag.Key, MaxTag)
		}
		dst = append(dst, "["+strings.ToUpper(tag.Key[:1])+tag.Key[1:]+" "+value+"]\n"...)
	}
	dst = appendMoves(append(dst, '\n'), moves, late)
	if len(tags) > MaxTags || len(moves) > MaxMoves || len(dst)-start > MaxBytes {
		return nil, input.Errorf("it is over the limit of %d tags, %d moves or %d MiB", MaxTags, MaxMoves, MaxBytes>>20)
	}
	return dst, nil
}

func appendMoves(dst []byte, moves []Move, late bool) []byte {
	lineStart := len(dst)
	put := func(text string) {
		if len(dst) > lineStart && len(dst)-lineStart+len(text) >= lineWidth {
			dst = append(dst, '\n')
			lineStart = len(dst)
		} else if len(dst) > lineStart {
			dst = append(dst, ' ')
		}
		dst = append(dst, text...)
	}
	ply := 0
	if late {
		ply = 1
	}
	for i := range moves {
		put(spell(moves[i].Text, ply, i == 0))
		if comment := moves[i].Comment; comment != "" {
			put("{" + comment + "}")
		}
		ply++
	}
	put("*") // the only game separator of PDN 3.0
	return append(dst, "\n\n"...)
}

// spell writes a move with its number. ply counts from 0 at move 1 of the side that starts.
func spell(move string, ply int, first bool) string {
	if path, huffed, ok := strings.Cut(move, huffMark); ok {
		move = path + " " + huffOpen + huffed + "]}"
	}
	switch number := strconv.Itoa(ply/2 + 1); {
	case ply%2 == 0:
		return number + ". " + move
	case first:
		return number + "... " + move
	}
	return move
}
