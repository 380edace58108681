package opening

import (
	"hash/maphash"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
)

// Lengths gives each round of a run enough random steps to reach a position that
// no earlier round's opening ended at. It draws the steps that actor.Runner will.
type Lengths struct {
	env                *env.Env
	runSeed            uint64
	minSteps, maxSteps int

	steps       []int // by round
	seen        map[uint64]bool
	hashSeed    maphash.Seed // which changes nothing but which positions collide
	observation []byte
}

// NewLengths returns the lengths, within the bounds, for rounds that are seeded as a run's episodes.
func NewLengths(game env.Game, runSeed uint64, minSteps, maxSteps int) *Lengths {
	return &Lengths{
		env: env.New(game), runSeed: runSeed, minSteps: minSteps, maxSteps: maxSteps,
		seen: map[uint64]bool{}, hashSeed: maphash.MakeSeed(), observation: make([]byte, game.Spec().ObservationSize()),
	}
}

// Steps returns the length of a round's opening.
func (l *Lengths) Steps(round int) int {
	for len(l.steps) <= round {
		l.steps = append(l.steps, l.draw(env.EpisodeSeed(l.runSeed, len(l.steps))))
	}
	return l.steps[round]
}

func (l *Lengths) draw(roundSeed uint64) int {
	l.env.Reset(roundSeed)
	r, steps := seed.Rand(roundSeed, seed.Opening), l.minSteps
	playRandomly(l.env, r, steps)
	for !l.env.Done() && l.env.Steps() <= l.maxSteps {
		steps = l.env.Steps()
		if l.visit() {
			break
		}
		// A single choice would too often be the one that the agents made in the earlier round.
		for choices := 0; choices < 2 && !l.env.Done(); playRandomly(l.env, r, l.env.Steps()+1) {
			if len(l.env.Legal()) > 1 {
				choices++
			}
		}
	}
	return steps
}

// visit notes the present position, and reports whether it is new.
func (l *Lengths) visit() bool {
	l.env.Observe(l.env.Seat(), l.observation)
	key := maphash.Bytes(l.hashSeed, l.observation)
	seen := l.seen[key]
	l.seen[key] = true
	return !seen
}
