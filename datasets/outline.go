package datasets

import (
	"fmt"
	"iter"
	"sort"
)

// Outline is an episode whose steps have not been decoded. It is valid until the next one is read.
type Outline struct {
	// Head has no steps, chance outcomes or observations.
	Head *Episode
	// Length counts the steps.
	Length int
	// Whole decodes all of the episode.
	Whole func() (*Episode, error)
}

// Outlines is [Reader.Episodes] for searching by player, tag or result, from an
// episode's Index on. It decompresses only the start of each block.
func (r *Reader) Outlines(from int) iter.Seq2[Outline, error] {
	return func(yield func(Outline, error) bool) {
		o, err := newOutliner(r.Header().spaces())
		if err != nil {
			yield(Outline{}, err)
			return
		}
		p := r.passFrom(from, func(err error) bool { return yield(Outline{}, err) })
		whole := func() (*Episode, error) { return o.whole(p.current) }
		p.visit = func(payload []byte, counts span) error {
			if counts.end() <= from {
				return p.count(payload, counts)
			}
			if err := o.load(payload); err != nil {
				return err
			}
			for o.heads.left.episodes > 0 && !p.stopped {
				head, length, err := o.heads.nextHead()
				if err != nil {
					return err
				}
				p.stopped = head.Index >= from && !yield(Outline{Head: head, Length: length, Whole: whole}, nil)
			}
			return p.count(payload, counts)
		}
		p.run()
	}
}

// passFrom returns a pass that starts at the last readable shard that begins no later than an episode.
func (r *Reader) passFrom(episode int, onError func(error) (goOn bool)) *pass {
	rest := *r
	p := rest.newPass(onError)
	past := sort.Search(len(r.shards), func(at int) bool { return r.firstFrom(at) > episode })
	if at, _ := r.readableFrom(past - 1); at > 0 {
		rest.shards, p.firstShard, p.intact = r.shards[at:], r.shards[at], false
	}
	return p
}

// outliner reads a block's heads, and lets a second decoder catch up on request.
type outliner struct {
	heads, steps *decoder
	// unread is the block's payload, until steps has loaded it.
	unread []byte
}

func newOutliner(s spaces) (*outliner, error) {
	heads, err := newDecoder(s)
	if err != nil {
		return nil, err
	}
	steps, err := newDecoder(s)
	return &outliner{heads: heads, steps: steps}, err
}

func (o *outliner) load(payload []byte) error {
	o.unread = payload
	return o.heads.loadColumns(payload, colEpisode+1)
}

// whole decodes the episode of the latest head.
func (o *outliner) whole(path string) (*Episode, error) {
	if o.unread != nil {
		if err := o.steps.load(o.unread); err != nil {
			return nil, damaged(path, err)
		}
		o.unread = nil
	}
	for o.steps.left.first < o.heads.left.first && !o.steps.failed {
		if _, err := o.steps.next(); err != nil {
			o.steps.failed = true
		}
	}
	if o.steps.failed {
		return nil, damaged(path, malformed(o.steps.episode.Index))
	}
	return &o.steps.episode.Episode, nil
}

// nextHead is next for a block of which only colEpisode is loaded.
func (d *decoder) nextHead() (e *Episode, steps int, err error) {
	most := min(d.left.steps, maxBlockBytes) // each takes at least a byte
	steps, _ = d.readHead(most, most)
	e = &d.episode.Episode
	d.left = span{d.left.first + 1, d.left.episodes - 1, d.left.steps - steps}
	if d.failed || d.columns[colEpisode].failed || !e.End.valid() {
		return nil, 0, malformed(e.Index)
	}
	return e, steps, nil
}

func malformed(index int) error { return fmt.Errorf("episode %d is malformed", index) }
