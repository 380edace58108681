package league

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/internal/matchjob"
	"github.com/gry/gry/selfplay/internal/rating"
	"github.com/gry/gry/selfplay/league/internal/store"
)

// summary turns a result log into a Result.
type summary struct {
	*Result
	results *store.ResultLog
	// agents are the entrants that have played. They are sorted by ID, so that
	// not even rounding depends on the order in which they entered.
	agents []store.Entrant
	index  map[string]int
	// ratings is in the order of agents, and ranking holds their indices, strongest first.
	ratings []Rating
	ranking []int
	matches rating.Matches
}

func summarise(results *store.ResultLog, dir string) (*Result, error) {
	s, err := newSummary(results, dir)
	if err != nil {
		return nil, err
	}
	return s.Result, nil
}

func newSummary(results *store.ResultLog, dir string) (*summary, error) {
	s := &summary{results: results, Result: &Result{
		Game: results.Game.Name, Seats: results.Seats, Seed: results.Seed, Opening: results.Opening, Games: results.Episodes, Out: dir,
		Ratings: []Rating{}, Pairs: []Pair{}, SeatAdvantage: []Estimate{}, Forfeits: []Forfeit{}, Timings: []Timing{},
	}}
	s.Openings, s.Adjudication = len(results.Openings), (*Adjudication)(results.Adjudication)
	if results.MaxOpening > results.Opening {
		s.MaxOpening = results.MaxOpening
	}
	if results.Timed {
		s.TimeMargin = results.Margin().Seconds()
	}
	if results.Record {
		s.Dataset = store.Games(dir)
	}
	s.IgnoredMaxSteps, s.TablebasePieces = results.IgnoredMaxSteps, results.TablebasePieces
	s.listAgents()
	s.listPairs()
	if err := s.rate(); err != nil {
		return nil, fmt.Errorf("rating the agents: %w", err)
	}
	for _, agent := range s.ranking {
		s.Ratings = append(s.Ratings, s.ratings[agent])
		s.Timings = append(s.Timings, timingOf(s.agents[agent], results.Efforts[s.agents[agent].ID]))
	}
	s.listForfeits()
	s.listAdjudicated()
	s.SPRT, s.MissingGames = standing(results)
	return s, nil
}

// standing returns the verdict of the sequential test, if any, and the games yet to be played.
func standing(results *store.ResultLog) (_ *Verdict, missing int) {
	if results.Test == nil {
		return nil, missingGames(results, results.Games)
	}
	test := newSPRTRun(results)
	test.update(results, matchjob.Result{})
	if test.ended() {
		return test.verdict(), 0
	}
	return test.verdict(), missingGames(results, results.TestGames)
}

// missingGames counts what the scheduled pairings lack of so many games each.
// Those of a replaced entrant can never be played, so they lack nothing.
func missingGames(results *store.ResultLog, games int) (missing int) {
	replaced := map[string]bool{}
	for _, entrant := range results.Entrants {
		replaced[entrant.ID] = entrant.Replaced > 0
	}
	for _, pairing := range scheduled(results.Settings) {
		if !replaced[pairing.A] && !replaced[pairing.B] {
			missing += max(0, games-len(results.Outcomes[pairing]))
		}
	}
	return missing
}

func byID(a, b store.Entrant) int { return cmp.Compare(a.ID, b.ID) }

func (s *summary) listAgents() {
	played := map[string]bool{}
	for pairing := range s.results.Outcomes {
		played[pairing.A], played[pairing.B] = true, true
	}
	s.agents = slices.DeleteFunc(slices.Clone(s.results.Entrants), func(e store.Entrant) bool { return !played[e.ID] })
	slices.SortFunc(s.agents, byID)
	s.index = map[string]int{}
	for i, e := range s.agents {
		r := Rating{Agent: e.Label(), Checkpoint: (*Checkpoint)(e.Checkpoint), Exploitability: e.Exploitability, Unmeasured: cmp.Or(e.Failure, e.Unmeasured)}
		r.Endgames = endgamesOf(e.Endgames, s.TablebasePieces)
		if s.Seats == 1 {
			episodes := s.results.Outcomes[matchjob.Pairing{A: e.ID}]
			r.Return, r.Games = meanReturn(episodes, s.results.ReturnScale)
			for _, episode := range episodes {
				if episode.Truncated {
					r.Truncated++
				}
			}
		}
		s.index[e.ID], s.ratings, s.ranking = i, append(s.ratings, r), append(s.ranking, i)
	}
}

func meanReturn(episodes []actor.Outcome, scale float64) (mean *Estimate, evidence int) {
	var distinct rating.Sample
	seen := fixedRounds{}
	for _, episode := range episodes {
		if !seen.has(episode) {
			distinct.Add(episode.Returns[0])
		}
	}
	if distinct.Count() < len(episodes) {
		scale = 0 // an episode that only ever repeats is known exactly
	}
	return new(Estimate(distinct.Mean(scale))), distinct.Count()
}

// listPairs fills Pairs in the entrants' order, and the matches in the agents'.
func (s *summary) listPairs() {
	s.matches = rating.Matches{Players: len(s.agents), RoundSize: s.results.RoundSize()}
	for i, first := range s.results.Entrants {
		if s.Seats == 1 && s.results.Challenger != "" && i > 0 {
			break
		}
		for _, second := range s.results.Entrants[i+1:] {
			m := gamesOf(s.results, matchjob.Pair(first.ID, second.ID), matchjob.Result{})
			if m.games() == 0 {
				continue
			}
			a, b, side, evidence := s.index[first.ID], s.index[second.ID], 0, m.evidence()
			if a > b {
				side = 1
			}
			pair, at := m.pair(side, evidence)
			at.a, at.b = a, b
			if s.Seats > 1 {
				s.ratings[a].Games += pair.RatedGames
				s.ratings[b].Games += pair.RatedGames
			}
			pair.A, pair.B = first.Label(), second.Label()
			s.Pairs, s.places = append(s.Pairs, pair), append(s.places, at)
			s.matches.Series = append(s.matches.Series, rating.Series{A: min(a, b), B: max(a, b), Scores: evidence})
		}
	}
	slices.SortFunc(s.matches.Series, func(x, y rating.Series) int { return cmp.Or(x.A-y.A, x.B-y.B) })
}

// listForfeits puts the commonest first.
func (s *summary) listForfeits() {
	counts := map[Forfeit]int{}
	for pairing, outcomes := range s.results.Outcomes {
		for episode, outcome := range outcomes {
			if outcome.Forfeit == nil {
				continue
			}
			id := pairing.B
			if s.results.HeldByA(episode, outcome.Forfeit.Seat) {
				id = pairing.A
			}
			if agent, known := s.index[id]; known {
				counts[Forfeit{Agent: s.ratings[agent].Agent, Reason: outcome.Forfeit.Reason}]++
			}
		}
	}
	for forfeit, games := range counts {
		forfeit.Games = games
		s.Forfeits = append(s.Forfeits, forfeit)
	}
	slices.SortFunc(s.Forfeits, func(a, b Forfeit) int {
		return cmp.Or(b.Games-a.Games, cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Reason, b.Reason))
	})
}
