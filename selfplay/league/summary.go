package league

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/internal/matchjob"
	"github.com/gry/gry/selfplay/league/internal/rating"
	"github.com/gry/gry/selfplay/league/internal/store"
)

// summary turns a book into a Result.
type summary struct {
	*Result
	book *store.Book
	// agents are the entrants that have played. They are sorted by ID, so that
	// not even rounding depends on the order in which they entered.
	agents []store.Entrant
	index  map[string]int
	// ratings is in the order of agents, and ranking holds their indices, strongest first.
	ratings []Rating
	ranking []int
	table   rating.Table
}

func summarise(book *store.Book, dir string) (*Result, error) {
	s := &summary{book: book, Result: &Result{
		Game: book.Game.Name, Seats: book.Seats, Seed: book.Seed, Opening: book.Opening, Games: book.Episodes, Out: dir,
		Ratings: []Rating{}, Pairs: []Pair{}, SeatAdvantage: []Estimate{}, Forfeits: []Forfeit{}, Timings: []Timing{},
	}}
	if book.Record {
		s.Dataset = store.Games(dir)
	}
	s.listAgents()
	s.listPairs()
	if err := s.rate(); err != nil {
		return nil, fmt.Errorf("rating the agents: %w", err)
	}
	for _, agent := range s.ranking {
		effort := book.Efforts[s.agents[agent].ID]
		s.Ratings = append(s.Ratings, s.ratings[agent])
		s.Timings = append(s.Timings, Timing{s.ratings[agent].Agent, effort.Steps, effort.Time.Seconds() / float64(max(effort.Steps, 1))})
	}
	s.listForfeits()
	if book.Test != nil {
		test := newSequence(book)
		test.follow(book, matchjob.Result{})
		s.SPRT = test.verdict()
	}
	return s.Result, nil
}

func (s *summary) listAgents() {
	played := map[string]bool{}
	for pairing := range s.book.Outcomes {
		played[pairing.A], played[pairing.B] = true, true
	}
	s.agents = slices.DeleteFunc(slices.Clone(s.book.Entrants), func(e store.Entrant) bool { return !played[e.ID] })
	slices.SortFunc(s.agents, func(a, b store.Entrant) int { return cmp.Compare(a.ID, b.ID) })
	s.index = map[string]int{}
	for i, e := range s.agents {
		r := Rating{Agent: e.Label(), Checkpoint: (*Checkpoint)(e.Checkpoint), Exploitability: e.Exploitability, Unmeasured: e.Unmeasured}
		if s.Seats == 1 {
			episodes := s.book.Outcomes[matchjob.Pairing{A: e.ID}]
			r.Return, r.Games = meanReturn(episodes, s.book.ReturnScale)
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
	var fresh rating.Sample
	seen := fixedRounds{}
	for _, episode := range episodes {
		if !seen.has(episode) {
			fresh.Add(episode.Returns[0])
		}
	}
	if fresh.Count() < len(episodes) {
		scale = 0 // an episode that only ever repeats is known exactly
	}
	return new(Estimate(fresh.Mean(scale))), fresh.Count()
}

// listPairs fills Pairs in the entrants' order, and the table in the agents'.
func (s *summary) listPairs() {
	s.table = rating.Table{Players: len(s.agents), RoundSize: s.book.RoundSize()}
	for i, first := range s.book.Entrants {
		if s.Seats == 1 && s.book.Challenger != "" && i > 0 {
			break
		}
		for _, second := range s.book.Entrants[i+1:] {
			m := meet(s.book, matchjob.Pair(first.ID, second.ID), matchjob.Result{})
			if m.games() == 0 {
				continue
			}
			a, b, side, evidence := s.index[first.ID], s.index[second.ID], 0, m.evidence()
			if a > b {
				side = 1
			}
			pair, scoreB := m.pair(side, evidence)
			if s.Seats > 1 {
				s.ratings[a].Games += len(evidence) - pair.Repeats
				s.ratings[b].Games += len(evidence) - pair.Repeats
			}
			pair.A, pair.B = first.Label(), second.Label()
			s.Pairs, s.places = append(s.Pairs, pair), append(s.places, place{a, b, scoreB})
			s.table.Series = append(s.table.Series, rating.Series{A: min(a, b), B: max(a, b), Scores: evidence})
		}
	}
	slices.SortFunc(s.table.Series, func(x, y rating.Series) int { return cmp.Or(x.A-y.A, x.B-y.B) })
}

// listForfeits puts the commonest first.
func (s *summary) listForfeits() {
	counts := map[Forfeit]int{}
	for pairing, outcomes := range s.book.Outcomes {
		for episode, outcome := range outcomes {
			if outcome.Forfeit == nil {
				continue
			}
			id := pairing.B
			if s.book.HeldByA(episode, outcome.Forfeit.Seat) {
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
