package store

import (
	"strconv"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/selfplay/internal/opening"
)

// tagger gives a league's recorded games their tags, which are named as in PDN.
type tagger struct {
	roundSize int
	openings  []int // by round, over and over: a place in the set
}

func newTagger(settings Settings) tagger {
	return tagger{settings.RoundSize(), opening.Permutation(len(settings.Openings), settings.Seed)}
}

// tag takes an episode whose Index is still its number in its pairing.
func (t tagger) tag(e *datasets.Episode) {
	round := e.Index / t.roundSize
	e.Tags = append(e.Tags, datasets.Tag{Key: "Event", Value: "gry league"}, datasets.Tag{Key: "Round", Value: strconv.Itoa(round + 1)})
	if len(t.openings) > 0 {
		e.Tags = append(e.Tags, datasets.Tag{Key: "Opening", Value: strconv.Itoa(t.openings[round%len(t.openings)] + 1)})
	}
}
