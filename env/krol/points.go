package krol

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/internal/race"
	"github.com/gry/gry/env/internal/throws"
)

// spotPoints holds the points for a hit from each spot: i to the power i.
var spotPoints = [maxPointsSpots]int64{1, 4, 27, 256, 3125, 46656, 823543, 16777216}

// pointsGame is rule set 3, punkciki-śmieciki. Its actions are the throws for
// points, and then the same throws to move.
type pointsGame struct {
	court
	start race.Race
	last  uint8 // the last spot
	// The widths of a key's fields.
	raceBits, spotBits, seatBits uint8
	scoreBytes                   int
	needViews                    []needView // by points needed, from 1; spares Observe its divisions
}

func newPointsGame(c court) *pointsGame {
	// Here fair ranks by score, which the state does itself.
	g := &pointsGame{court: c, start: race.New(race.Rules{}, c.Players), last: uint8(len(c.spots) - 1)}
	g.raceBits, g.spotBits = uint8(g.start.KeyBits()), uint8(bits.Len8(g.last))
	g.seatBits = g.spotBits + uint8(bits.Len(uint(g.target-1)))
	highest := int64(g.target) + spotPoints[g.last]
	if g.Fair {
		highest += 100 * spotPoints[g.last]
	}
	g.scoreBytes = (bits.Len64(uint64(highest)) + 7) / 8
	for need := range int64(min(g.target, 1<<14)) {
		g.needViews = append(g.needViews, g.viewNeed(need+1))
	}
	g.declare(2*g.width, g.planes(), g.usualLength())
	return g
}

// usualLength is that of a player who heads for the last spot and scores there.
func (g *pointsGame) usualLength() (usual length) {
	for i := range int(g.last) {
		p := g.hardest(i)
		usual.throws += (1 + p) / (p * p)
		usual.turns += 1/(p*p) - 1
	}
	hits, p := math.Ceil(float64(g.target)/float64(spotPoints[g.last])), g.hardest(int(g.last))
	return length{usual.throws + hits/p, usual.turns + hits*(1/p-1)}
}

func (g *pointsGame) NewState() env.State { return &pointsState{game: g, race: g.start} }

func (g *pointsGame) PureChance() (bool, string) {
	return g.Style == throws.Odds && (g.last == 0 || g.target == 1 && !g.Fair), addAiming
}

func (g *pointsGame) Size() (float64, string) {
	const advice = "try a lower target, or fewer players"
	if g.Fair {
		return math.Inf(1), "try fair=false, since scores have no bound when the round is played out"
	}
	if 1+int(g.raceBits)+g.Players*int(g.seatBits) > 64 {
		return math.Inf(1), advice
	}
	var waiting, justScored float64
	lowest := int64(0) // the lowest score on the spot
	for i := range g.last + 1 {
		waiting += float64(max(int64(g.target)-lowest, 0))
		lowest += spotPoints[i]
		if i < g.last {
			justScored += float64(max(int64(g.target)-lowest, 0))
		}
	}
	return g.start.Size(waiting+justScored, waiting), advice
}

// pointsPhase is what a turn waits for.
type pointsPhase uint8

const (
	mustScore pointsPhase = iota
	mayMove
	pointsInAir
	moveInAir
)

type pointsState struct {
	game   *pointsGame
	chance float64 // of the ball in the air
	race   race.Race
	phase  pointsPhase
	spots  [env.MaxPlayers]uint8
	scores [env.MaxPlayers]int64
}

func (s *pointsState) Turn() int {
	if s.phase >= pointsInAir {
		return env.Chance
	}
	return s.race.Turn()
}

func (s *pointsState) Legal(dst []env.Action) []env.Action {
	if s.Turn() < 0 {
		return dst
	}
	return throws.First(dst, s.game.width<<s.phase)
}

func (s *pointsState) Outcomes(dst []env.Outcome) []env.Outcome {
	if s.phase < pointsInAir {
		return dst
	}
	return throws.Outcomes(dst, s.chance)
}

func (s *pointsState) Apply(a env.Action) {
	g, seat, phase := s.game, s.race.Turn(), s.phase
	s.race.ClearRewards()
	s.phase = mustScore
	switch {
	case phase < pointsInAir:
		s.phase = pointsInAir
		if int(a) >= g.width {
			s.phase, a = moveInAir, a-env.Action(g.width)
		}
		s.chance = g.tables[seat][s.spots[seat]].Chances[a]
	case a == throws.Miss:
		s.endTurn()
	case phase == moveInAir:
		s.spots[seat]++
	default:
		s.score(seat)
	}
}

func (s *pointsState) score(seat int) {
	s.scores[seat] += spotPoints[s.spots[seat]]
	if s.scores[seat] >= int64(s.game.target) && !s.game.Fair {
		s.race.Finish()
	} else if s.spots[seat] < s.game.last {
		s.phase = mayMove
	}
}

func (s *pointsState) endTurn() {
	if s.lastTurn() {
		s.race.Decide(s.leaders())
	} else {
		s.race.Pass()
	}
}

// lastRound reports whether the round is being played out.
func (s *pointsState) lastRound() bool { return s.game.Fair && s.highest() >= int64(s.game.target) }

func (s *pointsState) lastTurn() bool { return s.race.Turn() == s.game.Players-1 && s.lastRound() }

func (s *pointsState) leaders() (seats race.Seats) {
	for seat, score := range s.scores[:s.game.Players] {
		if score == s.highest() {
			seats |= race.Only(seat)
		}
	}
	return seats
}

func (s *pointsState) highest() int64 { return slices.Max(s.scores[:s.game.Players]) }

func (s *pointsState) AddRewards(dst []float64) { s.race.AddRewards(dst) }
func (s *pointsState) CopyFrom(src env.State)   { *s = *src.(*pointsState) }

func (s *pointsState) Clone() env.State {
	clone := *s
	return &clone
}

// ScriptedAction moves on whenever it may.
func (s *pointsState) ScriptedAction() env.Action {
	seat := s.race.Turn()
	throw := s.game.tables[seat][s.spots[seat]].Textbook
	if s.phase == mayMove {
		return throw + env.Action(s.game.width)
	}
	return throw
}

// Key masks its shift counts, which spares the compiler's checks for large ones.
func (s *pointsState) Key() (key uint64) {
	g := s.game
	for seat := g.Players - 1; seat >= 0; seat-- {
		key = key<<(g.seatBits&63) | uint64(s.scores[seat&7])<<(g.spotBits&63) | uint64(s.spots[seat&7])
	}
	return (key<<1|uint64(s.phase))<<(g.raceBits&63) | uint64(s.race.Turn())
}

func (s *pointsState) SetKey(key uint64) {
	g := s.game
	s.race.SetKey(key)
	key >>= g.raceBits & 63
	s.phase = pointsPhase(key & 1)
	key >>= 1
	for seat := range g.Players {
		field := key & (1<<(g.seatBits&63) - 1)
		s.spots[seat&7], s.scores[seat&7] = uint8(field&(1<<(g.spotBits&63)-1)), int64(field>>(g.spotBits&63))
		key >>= g.seatBits & 63
	}
}
