package datasets

import (
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
)

// maxExactDistinct is the most distinct episodes that a [DistinctCounter] counts exactly.
const maxExactDistinct = 1_000_000

// Fingerprint identifies the play of an episode. It is not stored, and may change between versions.
type Fingerprint struct {
	// Hash is equal for duplicates: episodes with the same start, rules, actions and chance outcomes.
	Hash uint64
	// Branching is the product of the steps' numbers of legal actions, and may be
	// +Inf. Uniform play takes these actions with probability 1/Branching.
	Branching float64
}

// Fingerprint ignores the seed, the agents and their policies, the tags and a declared result.
func (e *Episode) Fingerprint() Fingerprint {
	f := Fingerprint{Branching: 1}
	for i := range e.Steps {
		f.addStep(&e.Steps[i])
	}
	return f.withStart(e.Rules, e.Start, e.Chance)
}

// Fingerprint returns that of the episode so far, without decoding its steps.
func (r *Recorder) Fingerprint() Fingerprint {
	e := &r.decoder.episode
	return r.log.fingerprint.withStart(variantOf(r.env), e.Start, e.Chance)
}

func (f *Fingerprint) addStep(s *Step) {
	f.Hash = seed.Derive(f.Hash, uint64(s.Action))
	f.addChance(s.Chance)
	f.Branching *= float64(len(s.Legal))
}

func (f *Fingerprint) addChance(outcomes []env.Action) {
	for _, outcome := range outcomes {
		f.Hash = seed.Derive(f.Hash, ^uint64(outcome))
	}
}

func (f Fingerprint) withStart(rules, start string, chance []env.Action) Fingerprint {
	f.Hash = seed.Derive(seed.Derive(f.Hash, xxh3.HashString(rules)), xxh3.HashString(start))
	f.addChance(chance)
	return f
}

// Diversity says how many episodes differ from each other.
type Diversity struct {
	DistinctEpisodes int `json:"distinct_episodes"`
	// DistinctEstimated says that there are more than a million, and
	// the count has a standard error of at most 0.15%; or that a write has failed.
	DistinctEstimated bool `json:"distinct_estimated"`
	// Repetitive says that at least a tenth of the episodes are duplicates that
	// uniform play would have avoided. Those of a tiny game do not count.
	Repetitive bool `json:"repetitive"`
}

// DistinctCounter counts distinct episodes in a table of at most 16 MiB. The
// count does not depend on their order. The zero value is ready to use.
type DistinctCounter struct {
	// table is a hash set with linear probing, where 0 is a free slot. It holds
	// the hashes that start with level zero bits: adaptive sampling.
	table       []uint64
	held, level int

	episodes int
	// unlikely counts the episodes that uniform play would seldom have played before.
	unlikely int
}

// Add counts an episode.
func (c *DistinctCounter) Add(f Fingerprint) {
	const odds, minSlots = 16, 64
	c.episodes++
	if f.Branching >= odds*float64(c.episodes) {
		c.unlikely++
	}
	if 2*c.held >= len(c.table) {
		c.rebuild(max(minSlots, 2*len(c.table)))
	}
	c.insert(f.Hash | 1)
	for c.held > maxExactDistinct {
		c.level++
		c.rebuild(len(c.table))
	}
}

func (c *DistinctCounter) insert(hash uint64) {
	if bits.LeadingZeros64(hash) < c.level {
		return
	}
	mask := uint64(len(c.table) - 1)
	for slot := hash >> 1 & mask; c.table[slot] != hash; slot = (slot + 1) & mask {
		if c.table[slot] == 0 {
			c.table[slot] = hash
			c.held++
			return
		}
	}
}

func (c *DistinctCounter) rebuild(slots int) {
	old := c.table
	c.table, c.held = make([]uint64, slots), 0
	for _, hash := range old {
		if hash != 0 {
			c.insert(hash)
		}
	}
}

// Diversity sums up the episodes so far.
func (c *DistinctCounter) Diversity() Diversity {
	distinct := min(c.held<<c.level, c.episodes)
	avoidable := c.unlikely - distinct // a lower bound
	return Diversity{DistinctEpisodes: distinct, DistinctEstimated: c.level > 0, Repetitive: avoidable > 1 && 10*avoidable >= c.episodes}
}
