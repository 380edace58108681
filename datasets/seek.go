package datasets

import (
	"cmp"
	"errors"
	"slices"
	"sort"

	"github.com/gry/gry/internal/input"
)

// Episode returns the episode with the given Index. It reads the labels of a
// few shards and then one shard, so damage elsewhere does not stop it.
func (r *Reader) Episode(index int) (*Episode, error) {
	decoder, err := NewDecoder(r.Header())
	if err != nil {
		return nil, err
	}
	past := sort.Search(len(r.shards), func(at int) bool { return r.firstFrom(at) > index })
	var damage error
	for _, number := range slices.Backward(r.shards[:past]) {
		end := 0
		for chunk, err := range r.only(number).Chunks() {
			if err != nil {
				damage = cmp.Or(damage, err)
				break
			}
			end = chunk.First + chunk.Episodes
			if index >= chunk.First && index < end {
				return decoder.find(chunk, index)
			}
		}
		if end > 0 {
			break // earlier shards hold earlier episodes
		}
	}
	return nil, cmp.Or(damage, input.Errorf("the dataset has no episode %d", index))
}

// Len returns the number of episodes so far: one more than the last Index. It
// reads at most the last shard.
func (r *Reader) Len() (int, error) {
	if m := &r.manifest; m.Finished || len(r.shards) == 0 {
		return m.Episodes, nil
	}
	end := 0
	for chunk, err := range r.only(r.shards[len(r.shards)-1]).Chunks() {
		if err != nil {
			return 0, err
		}
		end = chunk.First + chunk.Episodes
	}
	return end, nil
}

// only returns a reader of one shard.
func (r *Reader) only(number int) *Reader {
	return &Reader{lone: r.path(number), shards: []int{number}, manifest: manifest{Dataset: r.manifest.Dataset, Header: r.Header()}}
}

// firstFrom returns the first episode of a shard or, if it is unreadable, of
// the nearest readable one before it.
func (r *Reader) firstFrom(at int) int {
	_, first := r.readableFrom(at)
	return first
}

// readableFrom returns that shard's place too.
func (r *Reader) readableFrom(at int) (place, first int) {
	for place, number := range slices.Backward(r.shards[:at+1]) {
		if shard, err := openShard(r.path(number)); err == nil {
			shard.close()
			return place, shard.First
		}
	}
	return 0, 0
}

func (d *Decoder) find(chunk Chunk, index int) (*Episode, error) {
	for e, err := range d.Episodes(chunk) {
		if err != nil {
			return nil, err
		}
		if e.Index == index {
			return e.Clone(), nil
		}
	}
	return nil, damaged(chunk.path, errors.New("a block lacks an episode that it counts"))
}
