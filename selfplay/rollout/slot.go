package rollout

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/selfplay/internal/actor"
)

const (
	// These are streams of the episode's seed that no seat uses.
	seatingStream = seed.Seats + env.MaxPlayers
	startStream   = seatingStream + 1
	// maxSkipped bounds the episodes in a row that may end before the learner acts.
	maxSkipped = 1000
	// pastBlock is how many neighbouring slots share a past self, so that its decisions form batches.
	pastBlock = 32
)

// slot is one of the games that are played side by side.
type slot struct {
	*actor.Slot // nil until it first plays
	*setup
	number int
	// due, if set, is the position that the slot has yet to replay to.
	due      *SlotState
	seatRand [env.MaxPlayers]*rand.Rand // the environment's own streams
	skipped  int

	// These belong to one episode.
	actions  []env.Action
	began    uint64 // the iteration of its first step
	opening  int
	credited [env.MaxPlayers]float64 // the returns so far

	// These belong to one segment.
	segment *Segment
	source  rand.PCG
	rand    *rand.Rand
	memory  [env.MaxPlayers]any
	past    int       // the index of its past self among the agents
	weights []float64 // of the opponents
	played  int
	ended   []Episode
	// faceDown says that the learner's latest play is not turned up yet.
	faceDown bool
	// A cluster's worker notes the learner's answers, and the coordinator plays them as its script.
	answers *[]answer
	script  []answer
}

func (s *slot) beginSegment(segment *Segment) {
	segment.reset()
	clear(s.ended)
	s.segment, s.played, s.ended, s.script, s.faceDown = segment, 0, s.ended[:0], nil, false
}

// join readies the slot for a lineup's agents.
func (s *slot) join(c *lineup) {
	if s.Slot == nil {
		s.Slot, s.rand = actor.NewSlot(s.game), rand.New(&s.source)
		s.Seats, s.Record = make([]int, s.spec.Players), s.config.Record
	}
	s.source, s.weights = seed.Stream(c.seed, uint64(s.number)+1), c.opponentWeights
	firstPast := 1 + len(s.config.Opponents)
	if count := len(c.agents) - firstPast; count > 0 {
		s.past = firstPast + int(seed.Derive(^c.seed, uint64(s.number/pastBlock))%uint64(count))
		for seat, agent := range s.Seats {
			if agent >= firstPast {
				s.Seats[seat] = s.past
			}
		}
	}
}

// start begins an episode, or the first of the slot's later ones that has a step.
// One that is resumed keeps the opponents that it drew, perhaps under other weights.
func (s *slot) start(episode int, kept []int) error {
	for ; s.skipped < maxSkipped; episode += s.config.Games {
		s.skipped++
		episodeSeed := env.EpisodeSeed(s.options.Seed, episode)
		if err := s.reset(episodeSeed); err != nil {
			return err
		}
		if s.Done() {
			continue
		}
		s.Episode, s.actions, s.began = episode, s.actions[:0], 0
		if s.config.Opening > 0 {
			s.opening = seed.Rand(episodeSeed, seed.Opening).IntN(s.config.Opening + 1)
		}
		copy(s.credited[:], s.Env.Returns())
		return s.assignSeats(kept)
	}
	if last := len(s.ended) - 1; last >= 0 && s.ended[last].Forfeit != "" {
		return fmt.Errorf("%d episodes in a row ended before the learner's first step; in the last, %s", maxSkipped, s.ended[last].Forfeit)
	}
	return input.Errorf("%s is over before its first step, or the learner's", s.spec.Name)
}

// reset starts an episode at the opening that its seed draws, if there are any.
func (s *slot) reset(episodeSeed uint64) error {
	position, before := "", s.Env
	if openings := s.config.Openings; len(openings) > 0 {
		position = openings[seed.Derive(episodeSeed, startStream)%uint64(len(openings))]
	}
	err := s.Reset(episodeSeed, position)
	if s.Env != before {
		clear(s.seatRand[:])
	}
	return err
}

// assignSeats draws the episode's seating, and its opponents unless they are kept. One seat is always the learner's.
func (s *slot) assignSeats(kept []int) error {
	opponents := len(s.config.Opponents)
	if opponents == 0 && s.config.PastShare == 0 && len(kept) == 0 {
		return nil
	}
	r := seed.Rand(env.EpisodeSeed(s.options.Seed, s.Episode), seatingStream)
	opposed := opponents > 0 && r.Float64() < s.config.OpponentShare
	past := r.Float64() < s.config.PastShare
	own := r.IntN(len(s.Seats))
	if len(kept) > 0 && (!opposed || len(kept) != len(s.Seats)-1 || slices.Min(kept) < 0 || slices.Max(kept) >= opponents) {
		return input.Errorf("episode %d cannot have had the opponents %v", s.Episode, kept)
	}
	for seat := range s.Seats {
		switch {
		case seat == own || !opposed && !past:
			s.Seats[seat] = learner
		case len(kept) > 0:
			s.Seats[seat], kept = 1+kept[0], kept[1:]
		case opposed && s.weights != nil:
			s.Seats[seat] = 1 + seed.Weighted(r, s.weights)
		case opposed:
			s.Seats[seat] = 1 + r.IntN(opponents)
		default:
			s.Seats[seat] = s.past
		}
	}
	return nil
}

func (s *slot) isOpponent(agent int) bool {
	return agent != learner && agent <= len(s.config.Opponents)
}

func (s *slot) opponentActs() bool { return s.isOpponent(s.Agent()) }

// opponents returns those of the episode, in seat order, as indices into Config.Opponents.
func (s *slot) opponents() (opponents []int) {
	for _, agent := range s.Seats {
		if s.isOpponent(agent) {
			opponents = append(opponents, agent-1)
		}
	}
	return opponents
}

// useEpisodeRand gives a decision back the stream that the environment made for its seat.
func (s *slot) useEpisodeRand(d *env.Decision) {
	if s.seatRand[d.Seat] == nil {
		s.seatRand[d.Seat] = d.Rand
	}
	d.Rand = s.seatRand[d.Seat]
}

// memoryOf lets a search follow its tree from seat to seat, where that reveals nothing.
func (s *slot) memoryOf(seat int) *any {
	if hidden := s.spec.Hidden; hidden == env.HiddenNothing || hidden == env.HiddenSimultaneous && s.config.Simulations > 0 {
		seat = slices.Index(s.Seats, s.Seats[seat])
	}
	return &s.memory[seat]
}

// openStep returns the learner's latest step in this segment and episode, or nil.
func (s *slot) openStep() *Step {
	if steps := s.segment.Steps; len(steps) > 0 && !steps[len(steps)-1].Last {
		return &steps[len(steps)-1]
	}
	return nil
}

// horizon is how many steps the segment may have, as the game stands.
func (s *slot) horizon() int {
	if s.faceDown {
		return s.config.Horizon + s.spec.Players - 1
	}
	return s.config.Horizon
}

// summary describes the episode that has just ended, and drops the agents' memories of it.
func (s *slot) summary(c *lineup) Episode {
	clear(s.memory[:])
	e := Episode{Steps: s.Env.Steps(), Return: s.Env.Returns()[slices.Index(s.Seats, learner)], Opponents: s.opponents()}
	if f := s.Forfeit; f != nil {
		e.Forfeit = fmt.Sprintf("%s forfeited episode %d: %s", input.Quote(c.names[s.Seats[f.Seat]]), s.Episode, f.Reason)
	}
	if !s.Record {
		return e
	}
	e.Recorded = s.Recorded(s.spec.ReturnScale).Clone()
	e.Recorded.Opening = min(s.opening, e.Steps)
	e.Recorded.Tags = append(e.Recorded.Tags, datasets.Tag{Key: "iterations", Value: fmt.Sprintf("%d-%d", s.began, c.iteration)})
	for _, agent := range s.Seats {
		e.Recorded.Agents = append(e.Recorded.Agents, c.names[agent])
	}
	return e
}
