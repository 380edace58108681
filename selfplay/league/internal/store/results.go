// Package store keeps a league's entrants and outcomes, in memory and in a folder.
package store

import (
	"fmt"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/internal/matchjob"
)

// ResultLog holds all from which a league's result follows.
type ResultLog struct {
	Settings
	// Outcomes holds each pairing's episodes from its first on.
	Outcomes map[matchjob.Pairing][]actor.Outcome
	// Efforts is held by ID.
	Efforts map[string]actor.Effort
	// Episodes counts the outcomes.
	Episodes int
}

// Settings describes a league. Game, ReturnScale, Format and TablebasePieces
// never change; the rest is as the latest command left it.
type Settings struct {
	Game        env.Identity `json:"game"`
	ReturnScale float64      `json:"return_scale"`
	matchjob.Format
	// TablebasePieces is that of the tablebase that adjudicates the games, or 0.
	TablebasePieces int `json:"tablebase_pieces,omitempty"`
	// EndgameSize is that of the sample behind the entrants' Endgames.
	EndgameSize int `json:"endgame_size,omitempty"`

	Games    int       `json:"games"`
	Entrants []Entrant `json:"entrants"`
	// Timed says that some entrant's moves are limited in seconds, by a time control or by its own option.
	Timed bool `json:"timed,omitempty"`
	// Challenger and Anchor are IDs, or empty.
	Challenger string `json:"challenger,omitempty"`
	Anchor     string `json:"anchor,omitempty"`
	// Test is that of the first entrant against the second.
	Test *Test `json:"sprt,omitempty"`
	// TestGames stands in for Games while there is a Test.
	TestGames int `json:"sprt_games,omitempty"`
	// IgnoredMaxSteps is the game's step limit, once an entrant has an exploitability.
	IgnoredMaxSteps int `json:"ignored_max_steps,omitempty"`
	// Record says that the dataset holds the log's episodes, in its order. It
	// had Recorded of them when it was last opened or closed.
	Record   bool `json:"record,omitempty"`
	Recorded int  `json:"recorded,omitempty"`
}

// Entrant is an agent of the league.
type Entrant struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Replaced is n if this was the nth entrant to lose its name to other content.
	Replaced   int         `json:"replaced,omitempty"`
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
	// TimeControl never changes. Odds says that nothing else tells the entrant from another of its name.
	TimeControl actor.TimeControl `json:"time_control,omitzero"`
	Odds        bool              `json:"odds,omitempty"`
	// Exploitability is nil if it has not been measured, or if Unmeasured says why it cannot be.
	Exploitability *float64 `json:"exploitability,omitempty"`
	Unmeasured     string   `json:"unmeasured,omitempty"`
	// Lasting vouches for Unmeasured, where older programs stored any error.
	Lasting bool `json:"lasting,omitempty"`
	// Failure says why this run could not measure it, where another might.
	Failure string `json:"-"`
	// Endgames is nil if they have not been measured.
	Endgames *Endgames `json:"endgames,omitempty"`
}

// Endgames counts an agent's moves in a sample of won and drawn endgames.
type Endgames struct {
	Wins     Kept `json:"wins"`
	Draws    Kept `json:"draws"`
	Forfeits int  `json:"forfeits,omitempty"`
}

// Kept counts the positions whose result the agent kept, and those whose result random did.
type Kept struct {
	Positions int `json:"positions"`
	ByAgent   int `json:"by_agent"`
	ByRandom  int `json:"by_random"`
}

// Label returns the name under which results show the entrant.
func (e Entrant) Label() string {
	label := e.Name
	if e.Odds {
		label += fmt.Sprintf(" (%v)", e.TimeControl)
	}
	if e.Replaced > 0 {
		label += fmt.Sprintf(" (version %d)", e.Replaced)
	}
	return label
}

// Timed reports whether the entrants have time controls.
func Timed(entrants []Entrant) bool {
	return slices.ContainsFunc(entrants, func(e Entrant) bool { return e.TimeControl.Timed() })
}

// Checkpoint places an entrant in a training run.
type Checkpoint struct {
	Run     string  `json:"run"`
	Steps   int     `json:"steps"`
	Seconds float64 `json:"seconds"`
}

// Test holds the hypotheses and error rates of a sequential test.
type Test struct {
	Elo0  float64 `json:"elo0"`
	Elo1  float64 `json:"elo1"`
	Alpha float64 `json:"alpha"`
	Beta  float64 `json:"beta"`
	// Normalized needs version 2, for a reader of version 1 would take it for Elo.
	Normalized bool `json:"normalized,omitempty"`
}

// NewResultLog returns a result log without games.
func NewResultLog(settings Settings) *ResultLog {
	return &ResultLog{Settings: settings, Outcomes: map[matchjob.Pairing][]actor.Outcome{}, Efforts: map[string]actor.Effort{}}
}

// Add takes the next episodes of a pairing.
func (b *ResultLog) Add(result matchjob.Result) error {
	outcomes := b.Outcomes[result.Pairing]
	if result.From != len(outcomes) {
		return fmt.Errorf("episode %d of a pairing came where episode %d was due", result.From, len(outcomes))
	}
	b.Outcomes[result.Pairing] = append(outcomes, result.Outcomes...)
	b.Episodes += len(result.Outcomes)
	for side, id := range [...]string{result.A, result.B} {
		b.Efforts[id] = b.Efforts[id].Add(result.Efforts[side])
	}
	return nil
}
