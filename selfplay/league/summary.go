package league

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gry/gry/selfplay/internal/fixture"
	"github.com/gry/gry/selfplay/internal/runner"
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
	s.markUnbounded()
	for _, agent := range s.ranking {
		effort := book.Efforts[s.agents[agent].ID]
		s.Ratings = append(s.Ratings, s.ratings[agent])
		s.Timings = append(s.Timings, Timing{s.ratings[agent].Agent, effort.Steps, effort.Time.Seconds() / float64(max(effort.Steps, 1))})
	}
	s.listForfeits()
	if book.Test != nil {
		test := newSequence(book)
		test.follow(book, fixture.Played{})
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
			r.Return, r.Games = meanReturn(s.book.Outcomes[fixture.Pairing{A: e.ID}], s.book.ReturnScale)
		}
		s.index[e.ID], s.ratings, s.ranking = i, append(s.ratings, r), append(s.ranking, i)
	}
}

func meanReturn(episodes []runner.Outcome, scale float64) (mean *Estimate, evidence int) {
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
			m := meet(s.book, fixture.Pair(first.ID, second.ID), fixture.Played{})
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

func (s *summary) rate() error {
	if len(s.agents) < 2 {
		return nil
	}
	fit, err := rating.Elo(s.table)
	if err != nil {
		return err
	}
	zero := rating.Mean
	if anchor, ok := s.index[s.book.Anchor]; ok {
		zero, s.Anchor = anchor, s.ratings[anchor].Agent
	}
	weights, averages := rating.Nash(s.table)
	strengths := make([]float64, len(s.agents))
	for i := range s.ratings {
		r, elo := &s.ratings[i], fit.Player(i, zero)
		if r.Elo, r.Low, r.High, strengths[i] = elo.Value, elo.Low, elo.High, elo.Value; r.Return != nil {
			strengths[i] = r.Return.Value
		}
		if weights != nil {
			r.NashWeight, r.NashAverage = &weights[i], &averages[i]
		}
	}
	slices.SortStableFunc(s.ranking, func(a, b int) int { return cmp.Compare(strengths[b], strengths[a]) })
	for i, next := range s.ranking[1:] {
		s.ratings[s.ranking[i]].Superiority = new(fit.Superiority(s.ranking[i], next))
	}
	for seat := range s.table.RoundSize / 2 {
		s.SeatAdvantage = append(s.SeatAdvantage, Estimate(fit.Seat(seat)))
	}
	if s.Seats == 2 {
		first := s.SeatAdvantage[0]
		s.SeatAdvantage = append(s.SeatAdvantage, Estimate{-first.Value, -first.High, -first.Low})
	}
	s.DrawRate = fit.DrawRate()
	return nil
}

// markUnbounded turns the pairs' places into ranks, and finds the gaps in the ranking across which nobody scored upwards.
func (s *summary) markUnbounded() {
	rank := make([]int, len(s.ranking))
	for i, agent := range s.ranking {
		rank[agent] = i
	}
	bridged := make([]bool, len(rank))
	for i, pair := range s.Pairs {
		a, b := rank[s.places[i].a], rank[s.places[i].b]
		s.places[i].a, s.places[i].b = a, b
		if even := pair.Draws + pair.Truncated; a < b && even+pair.Losses > 0 || a > b && even+pair.Wins > 0 {
			for gap := min(a, b); gap < max(a, b); gap++ {
				bridged[gap] = true
			}
		}
	}
	for gap, agent := range s.ranking {
		s.ratings[agent].Unbounded = !bridged[gap] && gap < len(rank)-1
	}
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
