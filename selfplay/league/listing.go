package league

import (
	"github.com/gry/gry/internal/listing"
	"github.com/gry/gry/selfplay/league/internal/store"
)

func init() { listing.ReadLeague = readListing }

// readListing is Load without the rating, which takes most of its time.
func readListing(dir string) (listing.League, error) {
	results, err := store.Read(dir)
	if err != nil {
		return listing.League{}, err
	}
	l := listing.League{Game: results.Game.Name, Games: results.Episodes}
	_, l.MissingGames = standing(results)
	for _, entrant := range results.Entrants {
		l.Agents = append(l.Agents, entrant.Label())
	}
	if results.Record && !store.LostGames(dir, results.Settings) {
		l.Dataset = store.Games(dir)
	}
	return l, nil
}
