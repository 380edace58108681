package league

import "github.com/gry/gry/selfplay/league/internal/store"

// Status is a stored league without its ratings.
type Status struct {
	Game string `json:"game"`
	// Agents also holds those that have not played yet.
	Agents       []string `json:"agents"`
	Games        int      `json:"games"`
	MissingGames int      `json:"missing_games"`
	// Dataset is the folder of its recorded games, if any.
	Dataset string `json:"dataset,omitempty"`
}

// LoadStatus is [Load] without the rating, which takes most of its time.
func LoadStatus(dir string) (Status, error) {
	results, err := store.Read(dir)
	if err != nil {
		return Status{}, err
	}
	l := Status{Game: results.Game.Name, Games: results.Episodes}
	_, l.MissingGames = standing(results)
	for _, entrant := range results.Entrants {
		l.Agents = append(l.Agents, entrant.Label())
	}
	if results.Record && !store.LostGames(dir, results.Settings) {
		l.Dataset = store.Games(dir)
	}
	return l, nil
}
