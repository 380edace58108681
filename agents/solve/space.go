package solve

import (
	"hash/maphash"

	"github.com/gry/gry/agents/solve/internal/paged"
	"github.com/gry/gry/env"
)

// root is the number of the game before its first chance outcome. States count from 1.
const root = 0

// A slot holds a state's number and, above it, a few bits of its hash, which
// spare most probes a look at the key.
const (
	numberBits = 27
	numberMask = 1<<numberBits - 1
)

// space numbers a game's states. It is a hash table of its own because a Go map of
// fifty million keys would take three times the memory.
type space struct {
	game   env.Game
	count  int32
	slots  []uint32
	keys   paged.Array[uint64]
	keyed  bool
	clones paged.Array[env.State] // if not keyed
	seed   maphash.Seed
}

func newSpace(game env.Game) *space {
	_, keyed := game.NewState().(env.Keyer)
	return &space{game: game, keyed: keyed, slots: make([]uint32, 1<<10), seed: maphash.MakeSeed()}
}

// key takes a buffer that it may grow. Without a Keyer the key is a hash; two
// of maxClonedStates share one about once in a billion games.
func (s *space) key(state env.State, buffer *[]byte) uint64 {
	if s.keyed {
		return state.(env.Keyer).Key()
	}
	spec := s.game.Spec()
	if *buffer == nil {
		*buffer = make([]byte, 1+spec.Players*spec.ObservationSize())
	}
	views := *buffer
	size := (len(views) - 1) / spec.Players
	views[0] = byte(state.Turn())
	for seat := range spec.Players {
		state.Observe(seat, views[1+seat*size:][:size])
	}
	return maphash.Bytes(s.seed, views)
}

// find returns the number of the state with key, or 0.
func (s *space) find(key uint64) int32 {
	at, tag := s.home(key)
	for ; s.slots[at] != 0; at = (at + 1) & (len(s.slots) - 1) {
		if id := int32(s.slots[at] & numberMask); s.slots[at]&^numberMask == tag && *s.keys.At(id) == key {
			return id
		}
	}
	return 0
}

func (s *space) home(key uint64) (at int, tag uint32) {
	hash := (key ^ key>>32) * 0x9e3779b97f4a7c15
	hash = (hash ^ hash>>29) * 0xbf58476d1ce4e5b9
	return int(hash>>33) & (len(s.slots) - 1), uint32(hash) &^ numberMask
}

// add numbers a state that find did not know.
func (s *space) add(key uint64, state env.State) int32 {
	if int(s.count) > len(s.slots)/4*3 {
		s.slots = make([]uint32, 2*len(s.slots))
		for id := int32(1); id <= s.count; id++ {
			s.place(id)
		}
	}
	s.count++
	*s.keys.At(s.count) = key
	if !s.keyed {
		*s.clones.At(s.count) = state.Clone()
	}
	s.place(s.count)
	return s.count
}

func (s *space) place(id int32) {
	at, tag := s.home(*s.keys.At(id))
	for s.slots[at] != 0 {
		at = (at + 1) & (len(s.slots) - 1)
	}
	s.slots[at] = tag | uint32(id)
}

// load makes dst the state with that number.
func (s *space) load(id int32, dst env.State) {
	if s.keyed {
		dst.(env.Keyer).SetKey(*s.keys.At(id))
	} else {
		dst.CopyFrom(*s.clones.At(id))
	}
}
