package datasets

import (
	"bytes"
	"iter"

	"github.com/gry/gry/internal/input"
)

// Chunk holds consecutive episodes of a dataset, still compressed. It stays
// valid, so chunks can be decoded on several cores, with a [Decoder] for each.
type Chunk struct {
	// First is the Index of the first episode.
	First, Episodes, Steps int

	path    string
	payload []byte
}

// Chunks yields the dataset in order. Errors come as in [Reader.Episodes].
func (r *Reader) Chunks() iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		p := r.newPass(func(err error) bool { return yield(Chunk{}, err) })
		p.visit = func(payload []byte, counts span) error {
			p.stopped = !yield(Chunk{counts.first, counts.episodes, counts.steps, r.current, bytes.Clone(payload)}, nil)
			return r.count(payload, counts)
		}
		p.run()
	}
}

// Chunk returns the block's episodes for a [Decoder]. It shares the block's memory.
func (b Block) Chunk() (Chunk, error) {
	counts, _, payload, err := b.open()
	return Chunk{counts.first, counts.episodes, counts.steps, "a block of episodes", payload}, err
}

func (b Block) open() (counts span, version int, payload []byte, err error) {
	kind, payload, err := openFrame(b)
	if err == nil {
		counts, version, _, err = cutBlock(payload)
	}
	if err != nil || kind != frameBlock || counts.episodes == 0 {
		return span{}, 0, nil, input.Errorf("a block of episodes is damaged")
	}
	return counts, version, payload, nil
}

// Decoder unpacks chunks.
type Decoder struct{ decoder *decoder }

// NewDecoder returns a decoder for the datasets that have this header's spaces.
func NewDecoder(header Header) (*Decoder, error) {
	if err := header.check(); err != nil {
		return nil, input.Errorf("cannot decode %s: %w", header.Game.Name, err)
	}
	d, err := newDecoder(header.spaces())
	return &Decoder{d}, err
}

// Episodes yields those of a chunk, each valid until the next, or ends with an error.
func (d *Decoder) Episodes(chunk Chunk) iter.Seq2[*Episode, error] {
	return func(yield func(*Episode, error) bool) {
		for e, err := range d.decoder.episodes(chunk.payload) {
			if err != nil {
				err = damaged(chunk.path, err)
			}
			if !yield(e, err) {
				return
			}
		}
	}
}
