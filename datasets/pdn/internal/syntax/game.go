// Package syntax reads and writes the text of PDN games. It knows no rules.
package syntax

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gry/gry/datasets"
)

// The limits on one game. Lengths are in characters.
const (
	MaxDepth   = 100 // of variations, and of braces
	MaxWord    = 1024
	MaxTag     = 64 << 10
	MaxComment = 1 << 20
	MaxTags    = 1000
	MaxMoves   = 100_000
	MaxBytes   = 4 << 20 // of tags and moves together
)

// The tags that have a meaning here.
const (
	Event    = "Event"
	Site     = "Site"
	Date     = "Date"
	Round    = "Round"
	White    = "White"
	Black    = "Black"
	Result   = "Result"
	GameType = "GameType"
	SetUp    = "SetUp"
	FEN      = "FEN"

	// These are not the standard's, but sites write them. P1 is the player of the side that starts.
	Variant = "Variant"
	P1      = "P1"
	P2      = "P2"

	GryGame    = "GryGame"
	GryVersion = "GryVersion"
	GryRules   = "GryRules"
	GrySeed    = "GrySeed"
	GryPartial = "GryPartial"
	GryEnd     = "GryEnd"
	GryReason  = "GryReason"
)

var meanings = func() map[string]string {
	byName := map[string]string{}
	for key, others := range map[string]string{
		White:    "bianco wit blanc blancs weiss weiß blancas brancas białe biale bílý bily белые",
		Black:    "red nero zwart noir noirs schwarz negras pretas czarne černý cerny черные чёрные",
		Result:   "risultato uitslag resultaat résultat resultat ergebnis resultado wynik výsledek vysledek результат",
		GameType: "game_type game-type",
		Event:    "", Site: "", Date: "", Round: "", SetUp: "", FEN: "", Variant: "", P1: "", P2: "",
		GryGame: "", GryVersion: "", GryRules: "", GrySeed: "", GryPartial: "", GryEnd: "", GryReason: "",
	} {
		for name := range strings.FieldsSeq(key + " " + strings.ToLower(key) + " " + others) {
			byName[name] = key
		}
	}
	return byName
}()

// Meaning returns the constant that a tag's key stands for, or "".
func Meaning(key string) string {
	if meaning, ok := meanings[key]; ok {
		return meaning
	}
	return meanings[strings.ToLower(key)]
}

func isKnown(value string) bool { return value != "" && value != "?" }

// Find returns the first value, other than an unknown one, of the tags with a meaning.
func Find(tags []datasets.Tag, meaning string) string {
	at := slices.IndexFunc(tags, func(t datasets.Tag) bool { return isKnown(t.Value) && Meaning(t.Key) == meaning })
	if at < 0 {
		return ""
	}
	return tags[at].Value
}

// Move is the text of one move of the main line.
type Move struct {
	Text string
	Line int
	// Comment is Book or a [Search]. It is read only in a game with a GryGame tag.
	Comment string
	// Number is the last move number that was read, or 0.
	Number int
	// end and notesEnd count the file's characters to the end of the move, and of its comments and variations.
	end, notesEnd int
}

// Fault says why a game cannot be taken, and where.
type Fault struct {
	Move
	Err error
}

// Doubt says how a text was read that has another reading.
type Doubt struct {
	Line int
	Text string
}

// Game is one game as it is written.
type Game struct {
	Line  int
	Tags  []datasets.Tag
	Moves []Move
	// SetUp is the position of a set-up command before the first move.
	SetUp string
	// Ending is the result that stands after the moves.
	Ending string
	Fault  *Fault
	// Doubts are those about the moves.
	Doubts []Doubt
	// HeaderDoubt, if it has a text, is about where the tags end.
	HeaderDoubt Doubt
	// Known holds the tags that have a meaning and a known value, each with its meaning as its key.
	Known []datasets.Tag
}

// Tag returns the value of the first tag with a meaning, or "".
func (g *Game) Tag(meaning string) string {
	for _, t := range g.Known {
		if t.Key == meaning {
			return t.Value
		}
	}
	return ""
}

// Position returns the FEN at which the game is set up, or "".
func (g *Game) Position() string { return strings.Map(Latin, cmp.Or(g.SetUp, g.Tag(FEN))) }
