// Package listing reads what the lists of gry serve show of datasets and leagues,
// which is far less than their own packages' exported readers do. Each of those
// packages gives its reader from init.
package listing

import "iter"

// Outline is a dataset's episode, of type E, whose steps have not been decoded.
// It is valid until the next one is read.
type Outline[E any] struct {
	// Head has no steps, chance outcomes or observations.
	Head *E
	// Length counts the steps.
	Length int
	// Whole decodes all of the episode.
	Whole func() (*E, error)
}

var outlines any

// SetOutlines is called by package datasets, whose types this layer cannot name.
func SetOutlines[E, R any](read func(reader *R, from int) iter.Seq2[Outline[E], error]) {
	outlines = read
}

// Outlines yields those of a datasets.Reader, from an episode's Index on. Errors come as in its Episodes.
func Outlines[E, R any](reader *R, from int) iter.Seq2[Outline[E], error] {
	return outlines.(func(*R, int) iter.Seq2[Outline[E], error])(reader, from)
}

// League is a league without its ratings.
type League struct {
	Game string `json:"game"`
	// Agents also holds those that have not played yet.
	Agents       []string `json:"agents"`
	Games        int      `json:"games"`
	MissingGames int      `json:"missing_games"`
	// Dataset is the folder of its recorded games, if any.
	Dataset string `json:"dataset,omitempty"`
}

// ReadLeague is set by package league.
var ReadLeague func(dir string) (League, error)
