// Package subset reads several datasets as one, picks seats of their episodes by
// agent, seat and result, drops duplicates, and splits the episodes into train
// and test. Every export starts from a [Subset].
package subset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
)

// ErrDamaged ends the error of [Open] for a dataset that SkipDamaged would make readable.
var ErrDamaged = errors.New("the other shards are intact")

// Config says what to read.
type Config struct {
	// Dirs holds datasets of one game, or single shards.
	Dirs []string
	// SkipDamaged reads the intact shards of a damaged dataset.
	SkipDamaged bool
	Filter
	// Progress, if set, is called with the share that has been read, from 0 to 1.
	Progress func(done float64)
}

// Source is one of the datasets.
type Source struct {
	Dir    string
	Header datasets.Header
	// Agents holds the header's agents or, where it has none, up to 50 of those
	// that the episodes name, sorted. MoreAgents says that there are others.
	Agents     []string
	MoreAgents bool
	// Summary counts the intact shards, before any filter.
	Summary datasets.Summary
	// OneShard says that Dir is a shard, which cannot tell whether its dataset is finished.
	OneShard bool
	// Damage names each file that was skipped.
	Damage []error

	reader *datasets.Reader
}

// Subset is a view of datasets. It is for one iteration at a time.
type Subset struct {
	Sources []Source
	// Filter must stay as it was opened, apart from its Split.
	Filter     Filter
	Duplicates Duplicates

	marks    []mark // in the order of reading; nil unless duplicates were searched for
	progress func(float64)
	game     env.Game // nil unless positions are wanted
}

// Open checks the filter, and every checksum of the datasets. To split or to
// drop duplicates, it also reads every episode.
func Open(ctx context.Context, cfg Config) (*Subset, error) { return open(ctx, cfg, MaxCompared) }

func open(ctx context.Context, cfg Config, maxCompared int) (*Subset, error) {
	if len(cfg.Dirs) == 0 {
		return nil, input.Errorf("no dataset was given")
	}
	if err := checkDistinct(cfg.Dirs); err != nil {
		return nil, err
	}
	s := &Subset{Filter: cfg.Filter, progress: cfg.Progress}
	var damage []error
	for _, dir := range cfg.Dirs {
		reader, skipped, err := datasets.Salvage(dir)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		source := Source{Dir: dir, Header: reader.Header(), Summary: reader.Summary(), OneShard: isFile(dir), Damage: skipped, reader: reader}
		s.Sources, damage = append(s.Sources, source), append(damage, skipped...)
		if err := cmp.Or(s.Sources[0].admits(source), s.Filter.check(source.Header)); err != nil {
			return nil, err
		}
	}
	if len(damage) > 0 && !cfg.SkipDamaged {
		return nil, errors.Join(append(damage, ErrDamaged)...)
	}
	for i := range s.Sources {
		if err := s.Sources[i].findAgents(ctx); err != nil {
			return nil, err
		}
	}
	if err := s.checkAgents(ctx); err != nil {
		return nil, err
	}
	if err := s.findDuplicates(ctx, maxCompared); err != nil {
		return nil, err
	}
	return s, nil
}

func checkDistinct(dirs []string) error {
	var seen []os.FileInfo
	given := func(info os.FileInfo) bool {
		return slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) })
	}
	for _, dir := range dirs {
		info, err := os.Stat(dir)
		if err != nil {
			continue // opening it will say why
		}
		if given(info) {
			return input.Errorf("%s is given twice", dir)
		}
		seen = append(seen, info)
	}
	for _, path := range dirs {
		if folder, err := os.Stat(filepath.Dir(path)); err == nil && isFile(path) && given(folder) {
			return input.Errorf("%s is given twice: alone, and with its folder", path)
		}
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func (s Source) admits(other Source) error {
	a, b := s.Header, other.Header
	var difference string
	switch {
	case a.Game.Name != b.Game.Name && currentName(a.Game) != currentName(b.Game):
		difference = fmt.Sprintf("their games are %s and %s", a.Game.Name, b.Game.Name)
	case a.Game.Name == b.Game.Name && a.Game.Version != b.Game.Version:
		difference = fmt.Sprintf("they were recorded under versions %d and %d of the rules", a.Game.Version, b.Game.Version)
	case a.Players != b.Players || a.Actions != b.Actions || a.ObservationSize() != b.ObservationSize():
		difference = "their seats, actions or observations differ"
	default:
		return nil
	}
	return input.Errorf("cannot join %s and %s: %s", s.Dir, other.Dir, difference)
}

// currentName is the same for rules that were stored under two names, before and after a correction.
func currentName(stored env.Identity) string {
	game, _ := catalog.Rebuild(stored) // any other game has only its stored name
	if versioned, ok := game.(env.Versioned); ok {
		return versioned.CurrentName()
	}
	return stored.Name
}

// Header returns that of the first dataset. The others differ at most in agents, seed, labeller and their name for the rules.
func (s *Subset) Header() datasets.Header { return s.Sources[0].Header }

// Chunk is a part of one source, for [Subset.Unpack].
type Chunk struct {
	datasets.Chunk
	source, offset int
	before         int // the episodes of earlier chunks
}

func (s *Subset) episodes() (total int) {
	for _, source := range s.Sources {
		total += source.Summary.Episodes
	}
	return total
}

// Chunks yields the sources in order, before any filter, or ends with an error.
func (s *Subset) Chunks(ctx context.Context) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		read, total, end := 0, s.episodes(), 0
		for i, source := range s.Sources {
			offset := end
			for chunk, err := range source.reader.Chunks() {
				err = cmp.Or(ctx.Err(), err)
				if !yield(Chunk{chunk, i, offset, read}, err) || err != nil {
					return
				}
				end, read = offset+chunk.First+chunk.Episodes, read+chunk.Episodes
				if s.progress != nil {
					s.progress(float64(read) / float64(max(total, 1)))
				}
			}
		}
	}
}

// Unpack yields a chunk's episodes that pass the filter, or ends with an error.
// Calls with different decoders may run at once.
func (s *Subset) Unpack(decoder *datasets.Decoder, chunk Chunk) iter.Seq2[Pick, error] {
	return func(yield func(Pick, error) bool) {
		replay := &replayer{game: s.game}
		for e, err := range decoder.Episodes(chunk.Chunk) {
			if err != nil {
				yield(Pick{}, err)
				return
			}
			split, dropped, err := s.place(e, chunk.before+e.Index-chunk.First)
			if err != nil {
				yield(Pick{}, err)
				return
			}
			passed, ok := s.Filter.passingSeats(e)
			pick := Pick{Episode: e, Source: chunk.source, Number: chunk.offset + e.Index, Split: split, passed: passed}
			if !ok || dropped || !s.Filter.allowsSplit(split) {
				continue
			}
			if s.HasFEN() {
				if err := replay.run(e); err != nil {
					yield(Pick{}, input.Errorf("cannot write the positions of episode %d of %s: %w", e.Index, s.Sources[chunk.source].Dir, err))
					return
				}
				pick.replay = replay
			}
			if !yield(pick, nil) {
				return
			}
		}
	}
}

// Picks yields every episode that passes the filter, each valid until the next,
// or ends with an error.
func (s *Subset) Picks(ctx context.Context) iter.Seq2[Pick, error] {
	return func(yield func(Pick, error) bool) {
		decoder, err := datasets.NewDecoder(s.Header())
		if err != nil {
			yield(Pick{}, err)
			return
		}
		for chunk, err := range s.Chunks(ctx) {
			if err != nil {
				yield(Pick{}, err)
				return
			}
			for pick, err := range s.Unpack(decoder, chunk) {
				err = cmp.Or(ctx.Err(), err)
				if !yield(pick, err) || err != nil {
					return
				}
			}
		}
	}
}
