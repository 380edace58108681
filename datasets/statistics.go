package datasets

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// Statistics sums up the intact shards of a dataset.
type Statistics struct {
	Summary
	Diversity
	Header Header `json:"-"`
	// Planned is [Reader.Planned].
	Planned int `json:"planned,omitempty"`
	// Damage names each file that was left out.
	Damage []error `json:"-"`

	// Length is that of the episodes, in steps.
	Length       Spread `json:"length"`
	MedianLength int    `json:"median_length"`
	// Endings counts the episodes by the name of their [End].
	Endings map[string]int `json:"endings"`
	BySeat  []Standing     `json:"by_seat"`
	// ByAgent starts with the agent that took the most seats.
	ByAgent []Standing `json:"by_agent"`
}

// Spread is the minimum, mean and maximum of some numbers. It is all 0 if there are none.
type Spread struct {
	Min  float64 `json:"min"`
	Mean float64 `json:"mean"`
	Max  float64 `json:"max"`
}

// Standing holds the results and returns of a seat or an agent.
type Standing struct {
	Agent string `json:"agent,omitempty"`
	// Games counts an agent once for each seat that it took.
	Games     int    `json:"games"`
	Wins      int    `json:"wins"`
	Draws     int    `json:"draws"`
	Losses    int    `json:"losses"`
	Truncated int    `json:"truncated"`
	Return    Spread `json:"return"`
}

// Survey computes the statistics of the dataset in dir. progress, if not nil, is
// called with the share read.
func Survey(ctx context.Context, dir string, progress func(done float64)) (Statistics, error) {
	reader, damage, err := Salvage(dir)
	if err != nil {
		return Statistics{}, err
	}
	s := Statistics{
		Summary: reader.Summary(), Header: reader.Header(), Planned: reader.Planned(), Damage: damage,
		Endings: map[string]int{}, BySeat: make([]Standing, reader.Header().Players), ByAgent: []Standing{},
	}
	lengths, agents, read := map[int]int{}, map[string]*Standing{}, 0
	var distinct DistinctCounter
	for e, err := range reader.Episodes() {
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return Statistics{}, err
		}
		s.Length.add(float64(len(e.Steps)), read)
		distinct.Add(e.Fingerprint())
		lengths[len(e.Steps)]++
		s.Endings[e.End.String()]++
		for seat := range s.BySeat {
			s.BySeat[seat].add(e, seat)
		}
		for seat, name := range e.Agents {
			if agents[name] == nil {
				agents[name] = &Standing{Agent: name}
			}
			agents[name].add(e, seat)
		}
		read++
		if progress != nil {
			progress(float64(read) / float64(s.Episodes))
		}
	}
	s.Diversity, s.MedianLength = distinct.Diversity(), lowerMedian(lengths, read)
	s.Length.average(read)
	for seat := range s.BySeat {
		s.BySeat[seat].Return.average(read)
	}
	for _, standing := range agents {
		standing.Return.average(standing.Games)
		s.ByAgent = append(s.ByAgent, *standing)
	}
	slices.SortFunc(s.ByAgent, func(a, b Standing) int { return cmp.Or(b.Games-a.Games, cmp.Compare(a.Agent, b.Agent)) })
	return s, nil
}

// add keeps the sum in Mean, until average.
func (s *Spread) add(value float64, before int) {
	if before == 0 {
		s.Min, s.Max = value, value
	}
	s.Min, s.Mean, s.Max = min(s.Min, value), s.Mean+value, max(s.Max, value)
}

func (s *Spread) average(count int) { s.Mean /= float64(max(count, 1)) }

func (s *Standing) add(e *Episode, seat int) {
	s.Return.add(e.Returns[seat], s.Games)
	s.Games++
	switch e.Result(seat) {
	case Win:
		s.Wins++
	case Draw:
		s.Draws++
	case Loss:
		s.Losses++
	case Undecided:
		s.Truncated++
	}
}

func lowerMedian(counts map[int]int, total int) int {
	below := 0
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		below += counts[value]
		if 2*below >= total {
			return value
		}
	}
	return 0
}
