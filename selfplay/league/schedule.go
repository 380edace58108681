package league

import (
	"cmp"

	"github.com/gry/gry/env"
	"github.com/gry/gry/selfplay/internal/runner"
)

// pairing holds two indices into the players.
type pairing struct{ a, b int }

// seating says for each seat whether a holds it.
type seating []bool

// schedule splits a league into jobs of whole rounds.
type schedule struct {
	cfg      Config
	spec     *env.Spec
	pairings []pairing
	seatings []seating // of one round
	// episodes is what one pairing plays, and jobSize what one job plays of it.
	episodes, jobSize int
}

func newSchedule(cfg Config) *schedule {
	s := &schedule{cfg: cfg, spec: cfg.Game.Spec(), episodes: cfg.Games}
	for a := range cfg.Players {
		for b := a + 1; b < len(cfg.Players) && (a == 0 || !cfg.Challenger); b++ {
			s.pairings = append(s.pairings, pairing{a, b})
		}
	}
	// One a among the b's in each seat, and the reverse, which two seats would only repeat.
	for lone := range s.spec.Players {
		one, rest := make(seating, s.spec.Players), make(seating, s.spec.Players)
		for seat := range one {
			one[seat], rest[seat] = seat == lone, seat != lone
		}
		s.seatings = append(s.seatings, one)
		if s.spec.Players != 2 {
			s.seatings = append(s.seatings, rest)
		}
	}
	if s.spec.Players == 1 {
		s.episodes *= 2 // a solo game is an episode of each player
	}
	// Jobs are large enough to batch a network, and many enough to share out slow searches.
	const leastJobs, mostRounds = 32, 16
	rounds := s.episodes / len(s.seatings)
	s.jobSize = len(s.seatings) * min(max(rounds/leastJobs, 1), mostRounds)
	return s
}

func (s *schedule) jobsEach() int { return (s.episodes + s.jobSize - 1) / s.jobSize }

func (s *schedule) jobs() int { return len(s.pairings) * s.jobsEach() }

// job returns a job's pairing, and which of its episodes it plays.
func (s *schedule) job(job int) (pairing, from, to int) {
	from = job % s.jobsEach() * s.jobSize
	return job / s.jobsEach(), from, min(from+s.jobSize, s.episodes)
}

func (s *schedule) matches(job int) []runner.Match {
	at, from, to := s.job(job)
	p := s.pairings[at]
	var matches []runner.Match
	for episode := from; episode < to; episode++ {
		match := runner.Match{Seed: env.EpisodeSeed(s.cfg.Seed, episode/len(s.seatings)), Opening: s.cfg.Opening}
		for _, isA := range s.seatings[episode%len(s.seatings)] {
			if isA {
				match.Seats = append(match.Seats, p.a)
			} else {
				match.Seats = append(match.Seats, p.b)
			}
		}
		matches = append(matches, match)
	}
	return matches
}

// game is one game of a pairing, from a's side.
type game struct {
	returnA, returnB float64
	score            float64
	truncated        bool
}

// score turns the episodes of a round into its games.
func (s *schedule) score(round []runner.Outcome) []game {
	if s.spec.Players == 1 {
		a, b := round[0].Returns[0], round[1].Returns[0]
		if round[0].Truncated && round[1].Truncated {
			return []game{{a, b, 0.5, true}}
		}
		return []game{{a, b, float64(1+cmp.Compare(a, b)) / 2, false}}
	}
	games := make([]game, len(round))
	for i, outcome := range round {
		g := game{score: 0.5, truncated: outcome.Truncated}
		seatsA := 0
		for seat, isA := range s.seatings[i] {
			if isA {
				g.returnA += outcome.Returns[seat]
				seatsA++
			} else {
				g.returnB += outcome.Returns[seat]
			}
		}
		g.returnA /= float64(seatsA)
		g.returnB /= float64(s.spec.Players - seatsA)
		if !g.truncated {
			g.score = (g.returnA/s.spec.ReturnScale + 1) / 2
		}
		games[i] = g
	}
	return games
}
