package alphazero

import (
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/netio"
	"github.com/gry/gry/internal/search"
	"github.com/gry/gry/train/internal/learn"
)

// stretch is the steps of one game in one iteration, which may span episodes.
type stretch struct {
	examples learn.Examples
	rows     []row
}

type row struct {
	seat int
	// value is the search's result, and before what the previous search had made of this state.
	value, before [env.MaxPlayers]float32
	// faith is how far the next row bears on this one: 1 after the best action, and 0 after an episode's last.
	faith float32
}

func (s *stretch) reset() {
	s.examples.Reset()
	s.rows = s.rows[:0]
}

func (s *stretch) add(d *env.Decision, found *search.Result) *row {
	s.examples.Add(d.Observation, d.Legal, d.Policy, d.Values, true)
	s.rows = append(s.rows, row{seat: d.Seat, value: found.Value, before: found.Before})
	return &s.rows[len(s.rows)-1]
}

// appendTo works out the value targets, and adds the rows to dst.
//
// A target is the search's value, corrected by what later searches found that
// it had not foreseen. The search has already averaged over chance and left
// out the exploring actions, so neither adds noise, and an episode that is
// truncated or still going needs no care.
func (s *stretch) appendTo(dst *learn.Examples, cfg Config) {
	players := len(s.examples.Values) / len(s.rows)
	var surprise [env.MaxPlayers]float32
	for i, r := range slices.Backward(s.rows) {
		for seat := range players {
			target := r.value[seat] + float32(cfg.Lambda*cfg.Discount)*r.faith*surprise[seat]
			s.examples.Values[i*players+netio.ValueIndex(seat, r.seat, players)] = target
			surprise[seat] = target - r.before[seat]
		}
	}
	for i := range s.rows {
		dst.CopyRow(&s.examples, i)
	}
}
