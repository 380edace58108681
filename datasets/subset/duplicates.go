package subset

import (
	"cmp"
	"context"
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/internal/input"
)

// MaxCompared is the most episodes, in all sources, that [Open] searches for
// duplicates. It takes 18 bytes for each.
const MaxCompared = 10_000_000

// searchShare is the part of the progress that the search takes.
const searchShare = 0.2

// Duplicates says what became of the episodes that have the [datasets.Fingerprint]
// of another. It is all zero unless the filter splits or drops duplicates.
type Duplicates struct {
	// Dropped counts those that only DropDuplicates kept from passing.
	Dropped int `json:"dropped_duplicates"`
	// Moved counts those that left the split of their own draw for that of their
	// original, in either direction, whatever the filter's Split.
	Moved int `json:"moved_duplicates"`
	// SplitByContent says that there were more than [MaxCompared] episodes, so
	// that each one's split was drawn from its fingerprint.
	SplitByContent bool `json:"split_by_content"`
}

// mark is what the search decided for an episode.
type mark struct{ test, dropped bool }

// entry is an episode in the search.
type entry struct {
	hash uint64
	// ordinal counts the episodes in the order of reading.
	ordinal uint32
	// rank is the episode's Index, shifted past the two flags.
	rank uint32
}

const (
	passesFlag = 1 << iota
	testFlag
	rankShift = iota
)

// findDuplicates reads all sources once, if the filter needs it, and fills marks and Duplicates in.
func (s *Subset) findDuplicates(ctx context.Context, maxCompared int) error {
	total := s.episodes()
	switch {
	case !s.Filter.DropDuplicates && s.Filter.TestFraction == 0:
		return nil
	case total > maxCompared && s.Filter.DropDuplicates:
		return input.Errorf("duplicates can be dropped from at most %d episodes, and the inputs hold %d; export fewer datasets or shards at a time", maxCompared, total)
	case total > maxCompared:
		s.Duplicates.SplitByContent = true
		return nil
	}
	everything := &Subset{Sources: s.Sources}
	if progress := s.progress; progress != nil {
		everything.progress = func(done float64) { progress(searchShare * done) }
		s.progress = func(done float64) { progress(searchShare + (1-searchShare)*done) }
	}
	entries := make([]entry, 0, total)
	for pick, err := range everything.Picks(ctx) {
		if err != nil {
			return err
		}
		entries = append(entries, s.Filter.entryOf(pick.Episode, len(entries)))
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.hash != b.hash {
			return cmp.Compare(a.hash, b.hash)
		}
		return cmp.Compare(a.ordinal, b.ordinal)
	})
	s.marks = make([]mark, len(entries))
	for len(entries) > 0 {
		size := 1
		for size < len(entries) && entries[size].hash == entries[0].hash {
			size++
		}
		s.markGroup(entries[:size])
		entries = entries[size:]
	}
	return ctx.Err()
}

func (f Filter) entryOf(e *datasets.Episode, ordinal int) entry {
	const maxIndex = 1<<(32-rankShift) - 1
	rank := uint32(min(e.Index, maxIndex)) << rankShift
	if _, ok := f.passingSeats(e); ok {
		rank |= passesFlag
	}
	if f.splitOf(e) == Test {
		rank |= testFlag
	}
	return entry{e.Fingerprint().Hash, uint32(ordinal), rank}
}

// markGroup takes episodes that are duplicates of each other. The one with the
// lowest Index gives all their split, so neither the filter nor the order of the
// sources changes it.
func (s *Subset) markGroup(group []entry) {
	original := slices.MinFunc(group, func(a, b entry) int { return cmp.Compare(a.rank, b.rank) })
	test, kept := original.rank&testFlag != 0, false
	for _, e := range group {
		passes := e.rank&passesFlag != 0
		dropped := passes && kept && s.Filter.DropDuplicates
		s.marks[e.ordinal], kept = mark{test, dropped}, kept || passes
		switch {
		case dropped && s.Filter.allowsSplit(splitFor(test)):
			s.Duplicates.Dropped++
		case passes && !dropped && e.rank&testFlag != original.rank&testFlag:
			s.Duplicates.Moved++
		}
	}
}

// place returns the split of an episode, and whether it is dropped.
func (s *Subset) place(e *datasets.Episode, ordinal int) (split Split, dropped bool, err error) {
	switch {
	case s.Duplicates.SplitByContent:
		return s.Filter.draw(e.Fingerprint().Hash, nil), false, nil
	case s.marks == nil:
		return s.Filter.splitOf(e), false, nil
	case ordinal >= len(s.marks):
		return "", false, input.Errorf("a dataset has changed since it was opened")
	}
	return splitFor(s.marks[ordinal].test), s.marks[ordinal].dropped, nil
}
