package troniki

import (
	"embed"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/rulefile"
)

const (
	deckVersion = 1
	familyName  = "family"

	maxStrength, maxTactics, maxMarks = 99, 9, 3
)

//go:embed builtin/*.toml
var builtinFiles embed.FS

var deckFiles = rulefile.Kind{Noun: "deck", Builtins: builtinFiles}

// deckFile is a deck's TOML, read.
type deckFile struct {
	title string
	faces []face
}

func parseDeck(text string) (f deckFile, _ error) {
	root, err := deckFiles.Read(text, deckVersion)
	if err != nil {
		return f, err
	}
	root.Allow("version", "title", "card")
	f.title = root.Text("title")
	tables := root.Tables("card")
	if len(tables) < minCards || len(tables) > maxCards {
		root.Fail("card", "a deck has %d to %d cards, each a [[card]], not %d", minCards, maxCards, len(tables))
		return f, root.Err()
	}
	king := 0
	for i, t := range tables {
		card := readFace(t)
		if card.King && king > 0 {
			t.Fail("king", "a deck has at most one king, and card %d is one already", king)
		} else if card.King {
			king = i + 1
		}
		f.faces = append(f.faces, card)
	}
	return f, root.Err()
}

func readFace(t rulefile.Table) face {
	t.Allow("strength", "tactics", "cz", "king")
	return face{
		Strength: int(t.Number("strength", 0, maxStrength, rulefile.Required)),
		Tactics:  int(t.Number("tactics", 0, maxTactics, rulefile.Required)),
		Marks:    int(t.Number("cz", 0, maxMarks, 0)),
		King:     t.Flag("king"),
	}
}

// familyFaces are those of the built-in deck, whose file a test reads.
var familyFaces = sync.OnceValue(func() []face {
	source, _ := deckFiles.Find(familyName, nil)
	f, _ := parseDeck(source.Text)
	return f.faces
})

// The games of a deck share its tables, which may take 100 MB. So only those
// of the family's and of the latest other deck are kept.
var familyDeck, latestDeck atomic.Pointer[deck]

func sharedDeck(faces []face) (*deck, error) {
	cache := &latestDeck
	if slices.Equal(faces, familyFaces()) {
		cache = &familyDeck
	}
	if d := cache.Load(); d != nil && slices.Equal(d.faces, faces) {
		return d, nil
	}
	d, err := newDeck(faces)
	if err == nil {
		cache.Store(d)
	}
	return d, err
}

// loadDeck reads the deck that the option names, and makes the option canonical.
func (g *game) loadDeck(files map[string]string) (rulefile.Source, error) {
	source, err := deckFiles.Find(g.deckName, files)
	if err != nil {
		return source, err
	}
	f, err := parseDeck(source.Text)
	if err != nil {
		return source, input.Errorf("deck %s, %w", input.Quote(g.deckName), err)
	}
	d, err := sharedDeck(f.faces)
	if err != nil {
		return source, input.Errorf("deck %s: %w", input.Quote(g.deckName), err)
	}
	g.deck, g.title, g.deckName = *d, f.title, source.Name
	return source, nil
}
