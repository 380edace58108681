package datasets

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

const keepAll = -1

// Append reopens the dataset in dir, finished or not, to write more episodes.
// [Writer.Summary] tells how many it holds. In a new or empty folder it is
// [Create]. It refuses a dataset that is damaged, or has other rules, agents or
// seed than header, and then changes nothing.
func Append(dir string, header Header) (*Writer, error) {
	return newWriter(dir, header, safefile.Lock, func(w *Writer) error { return w.reopen(keepAll) })
}

// AppendAfter is [Append], but keeps only the first episodes and deletes the
// rest. Their number must be 0, or what Summary counted after a [Writer.Sync].
func AppendAfter(dir string, header Header, episodes int) (*Writer, error) {
	if episodes < 0 {
		return nil, input.Errorf("cannot keep %d episodes of %s", episodes, dir)
	}
	return newWriter(dir, header, safefile.Lock, func(w *Writer) error { return w.reopen(episodes) })
}

func (w *Writer) reopen(keep int) error {
	if keep <= 0 && w.folder.CheckEmpty() == nil {
		return w.writeManifest()
	}
	r, err := Open(w.dir)
	if err != nil {
		return err
	}
	if err := r.Header().checkContinuation(w.Header()); err != nil {
		return input.Errorf("cannot add to %s: %w", w.dir, err)
	}
	if err := r.checkFirst(keep); err != nil {
		return input.Errorf("cannot add to %s: %w", w.dir, err)
	}
	kept, dropped, m := r.read, r.shards[r.read.Shards:], &w.manifest
	m.Dataset, m.Header, m.Planned = r.manifest.Dataset, r.Header(), r.manifest.Planned
	m.Version = max(m.Version, r.manifest.Version, r.version)
	m.Shards, m.Episodes, m.Steps = kept.Shards, kept.Episodes, kept.Steps
	m.Finished = r.manifest.Finished && kept.Shards == r.manifest.Shards && len(dropped) == 0
	w.bytes, w.next = kept.Bytes, kept.Episodes
	// In this order, a crash at any point leaves a valid dataset.
	if err := w.writeManifest(); err != nil {
		return err
	}
	for _, number := range slices.Backward(dropped) {
		if err := safefile.RemoveAll(r.path(number)); err != nil {
			return fmt.Errorf("cannot delete %s: %w", r.path(number), safefile.Cause(err))
		}
	}
	return nil
}

// checkFirst checks and counts the shards that hold the first episodes, or all of them.
func (r *Reader) checkFirst(episodes int) error {
	var problems []error
	p := r.newPass(func(err error) bool {
		problems = append(problems, err)
		return true
	})
	if episodes == keepAll {
		p.run()
		return errors.Join(problems...)
	}
	for number := 0; r.read.Episodes < episodes; number++ {
		if len(r.shards) == 0 || number > r.shards[len(r.shards)-1] {
			return fmt.Errorf("it holds %d episodes, fewer than the %d to keep", r.read.Episodes, episodes)
		}
		if err := p.readShard(number); err != nil {
			return err
		}
	}
	if r.read.Episodes > episodes {
		return fmt.Errorf("no shard ends after %d episodes", episodes)
	}
	return nil
}

// checkContinuation says why the episodes of another run cannot follow those of h's.
func (h Header) checkContinuation(other Header) error {
	identified := len(h.AgentIDs) > 0 && len(other.AgentIDs) > 0
	sameNames := slices.Equal(h.Agents, other.Agents)
	switch {
	case h.Game.Name != other.Game.Name:
		return fmt.Errorf("its game is %s, not %s", h.Game.Name, other.Game.Name)
	case h.Game.Version != other.Game.Version:
		return fmt.Errorf("it was recorded under version %d of the rules, not %d", h.Game.Version, other.Game.Version)
	case h.spaces() != other.spaces():
		return errors.New("its seats, actions or observations differ")
	case h.Seed != other.Seed:
		return fmt.Errorf("its seed is %d, not %d", h.Seed, other.Seed)
	case h.labelledBy() != other.labelledBy():
		return fmt.Errorf("its policies and values are those of %s, not of %s", h.labelledBy(), other.labelledBy())
	case identified && slices.Equal(h.AgentIDs, other.AgentIDs), !identified && sameNames:
		return nil
	case !sameNames:
		return fmt.Errorf("its agents are %s, not %s", quoted(h.Agents), quoted(other.Agents))
	}
	var changed []string // the names are equal, so both headers have as many IDs
	for i, name := range h.Agents {
		if h.AgentIDs[i] != other.AgentIDs[i] {
			changed = append(changed, name)
		}
	}
	return fmt.Errorf("the agent %s has changed since it was recorded", quoted(changed))
}

func (h Header) labelledBy() string {
	if h.Labeller == nil {
		return "the players"
	}
	return fmt.Sprintf("the labeller %s with seed %d", input.Quote(h.Labeller.ID), h.Labeller.Seed)
}

func quoted(names []string) string {
	var parts []string
	for _, name := range names {
		parts = append(parts, input.Quote(name))
	}
	if len(parts) == 0 {
		return "unnamed"
	}
	return strings.Join(parts, " and ")
}
