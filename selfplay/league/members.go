package league

import (
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/selfplay/league/internal/store"
)

// Member is an agent of a persistent league.
type Member struct {
	// Name is as it was entered, and ID stands for its content then.
	Name, ID string
	// NashWeight is that of its [Rating].
	NashWeight *float64
}

// Members returns the agents of the league in dir, for use as a population, in
// the order of their IDs. It refuses a league of another game, and one with
// time controls, whose agents are not the same without.
func Members(dir string, game env.Game) (members []Member, _ error) {
	results, err := store.Read(dir)
	if err != nil {
		return nil, err
	}
	if env.Continued(game, results.Game).Spec().Name != results.Game.Name {
		return nil, input.Errorf("the league in %s has the game %s, not %s", dir, results.Game.Name, game.Spec().Name)
	} else if store.Timed(results.Entrants) {
		return nil, input.Errorf("the league in %s has time controls, which training cannot give its agents", dir)
	}
	s, err := newSummary(results, dir)
	if err != nil {
		return nil, err
	}
	for _, entrant := range slices.SortedFunc(slices.Values(results.Entrants), byID) {
		member := Member{Name: entrant.Name, ID: contentOf(entrant.ID)}
		if at, played := s.index[entrant.ID]; played {
			member.NashWeight = s.ratings[at].NashWeight
		}
		members = append(members, member)
	}
	return members, nil
}
