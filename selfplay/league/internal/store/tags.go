package store

import (
	"cmp"
	"strconv"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/internal/matchjob"
	"github.com/gry/gry/selfplay/internal/opening"
)

// tagger gives a league's recorded games their tags, which are named as in PDN.
type tagger struct {
	format   matchjob.Format
	openings []int                        // by round, over and over: a place in the set
	controls map[string]actor.TimeControl // by ID
}

func newTagger(settings Settings) tagger {
	t := tagger{settings.Format, opening.Permutation(len(settings.Openings), settings.Seed), map[string]actor.TimeControl{}}
	for _, entrant := range settings.Entrants {
		t.controls[entrant.ID] = entrant.TimeControl
	}
	return t
}

// tag takes an episode whose Index is still its number in its pairing.
func (t tagger) tag(e *datasets.Episode, pairing matchjob.Pairing) {
	add := func(key, value string) { e.Tags = append(e.Tags, datasets.Tag{Key: key, Value: value}) }
	round := e.Index / t.format.RoundSize()
	add("Event", "gry league")
	add("Round", strconv.Itoa(round+1))
	if len(t.openings) > 0 {
		add("Opening", strconv.Itoa(t.openings[round%len(t.openings)]+1))
	}
	switch a, b := t.controls[pairing.A], t.controls[cmp.Or(pairing.B, pairing.A)]; {
	case a != b:
		for seat := range t.format.Seats {
			control := b
			if t.format.HeldByA(e.Index, seat) {
				control = a
			}
			add("TimeControlSeat"+strconv.Itoa(seat), control.String())
		}
	case a.Timed():
		add("TimeControl", a.String())
	}
	if e.End == datasets.Forfeited && e.Reason == actor.OutOfTime {
		add("Termination", "time forfeit")
	}
}
