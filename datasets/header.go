package datasets

import (
	"fmt"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

// Limits of the format. They bound what any file can make a reader allocate.
const (
	maxActions         = 1 << 20
	maxObservationSize = 1 << 20
	maxHeaderBytes     = 16 << 20
	maxEncodedEpisode  = 64 << 20
	maxDecodedEpisode  = 256 << 20
)

// Header holds what all the episodes of a dataset share.
type Header struct {
	Game env.Identity `json:"game"`
	// Players, Actions, Planes and ReturnScale are those of the game's [env.Spec].
	Players     int         `json:"players"`
	Actions     int         `json:"actions"`
	Planes      []env.Plane `json:"planes"`
	ReturnScale float64     `json:"return_scale"`
	// Agents names the agents of the run. Each episode says who sat where.
	Agents []string `json:"agents"`
	// AgentIDs is empty, or identifies each of Agents by its content, so that
	// [Append] can tell a checkpoint that changed from one that moved.
	AgentIDs []string `json:"agent_ids,omitempty"`
	// Seed is the run's seed.
	Seed uint64 `json:"seed"`
	// Labeller is nil if the steps' policies, values and reports are the players' own.
	Labeller *Labeller `json:"labeller,omitempty"`
}

// Labeller is the agent whose policies, values and reports a labelled dataset
// holds. A step of such a dataset that has no policy has no label, and
// a report's line begins with the labeller's action, not with the one played.
type Labeller struct {
	Agent string `json:"agent"`
	// ID identifies it by its content.
	ID string `json:"id"`
	// Seed is that of its random streams.
	Seed uint64 `json:"seed"`
}

// NewHeader returns the header for a run of game.
func NewHeader(game env.Game, agents []string, runSeed uint64) Header {
	spec := game.Spec()
	return Header{
		Game: spec.Identity, Players: spec.Players, Actions: spec.Actions, Planes: spec.Planes,
		ReturnScale: spec.ReturnScale, Agents: agents, Seed: runSeed,
	}
}

// ObservationSize returns the number of bytes in an observation.
func (h Header) ObservationSize() int {
	return (&env.Spec{Planes: h.Planes}).ObservationSize()
}

// version returns the first version of the format that has h. A program that
// knew no labeller would take its labels for the players' own.
func (h Header) version() int {
	if h.Labeller != nil {
		return 2
	}
	return 1
}

// CheckGame returns why the episodes cannot be replayed in game, if they cannot.
func (h Header) CheckGame(game env.Game) error {
	now := NewHeader(game, nil, 0)
	if now.Game.Name != h.Game.Name {
		return input.Errorf("its game is %s, not %s", h.Game.Name, now.Game.Name)
	}
	return h.checkRules(now)
}

// checkRules leaves the game's name aside.
func (h Header) checkRules(now Header) error {
	if now.Game.Version != h.Game.Version {
		return input.Errorf("it was recorded under version %d of the rules of %s, and this program has version %d", h.Game.Version, now.Game.Name, now.Game.Version)
	}
	if now.spaces() != h.spaces() {
		return input.Errorf("its seats, actions or observations are not those of %s", now.Game.Name)
	}
	return nil
}

func (h Header) check() error {
	if h.Players < 1 || h.Players > env.MaxPlayers {
		return fmt.Errorf("the game has %d seats, not 1 to %d", h.Players, env.MaxPlayers)
	}
	if h.Actions < 1 || h.Actions > maxActions {
		return fmt.Errorf("the game has %d actions, not 1 to %d", h.Actions, maxActions)
	}
	if len(h.AgentIDs) > 0 && len(h.AgentIDs) != len(h.Agents) {
		return fmt.Errorf("%d agents have %d identifiers", len(h.Agents), len(h.AgentIDs))
	}
	room := maxObservationSize
	for _, plane := range h.Planes {
		size := 1
		for _, n := range plane.Shape {
			if n < 0 || n > maxObservationSize/max(size, 1) {
				return fmt.Errorf("a plane's size is not 0 to %d bytes", maxObservationSize)
			}
			size *= n
		}
		room -= size
		if room < 0 {
			return fmt.Errorf("an observation has over %d bytes", maxObservationSize)
		}
	}
	return nil
}

// spaces are the sizes that encoding and decoding depend on.
type spaces struct{ players, actions, observation int }

func (h Header) spaces() spaces { return spaces{h.Players, h.Actions, h.ObservationSize()} }

// What the parts of an episode count towards maxDecodedEpisode, in bytes.
const (
	stepBytes   = 160 // a Step itself
	reportBytes = 64
	actionCost  = 8 // with its probability
	tagCost     = 32
)

func (s spaces) stepCost() int { return stepBytes + s.observation + 12*s.players }
