package engine

import (
	"embed"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/models"
)

//go:embed networks/*.gry
var networks embed.FS

// immaterial lists the options in which a game may differ from the preset of a
// shipped network: its start, its draw counters, and how it is written and shown.
var immaterial = []string{
	"first", "rows", "fen", "repetition", "quiet_limit", "endgame", "max_steps", "squares", "corner", "numbering", "pieces", "observe_rules",
}

// ShippedNetwork returns the network in the binary that was trained on the
// game's rules of play, or nil if there is none.
func ShippedNetwork(game env.Game) (*models.Network, error) {
	g, ok := game.(*draughts.Game)
	if !ok {
		return nil, nil
	}
	for _, name := range []string{"checkers", "international", "russian", "turkish"} {
		preset, err := draughts.New(name)
		if err != nil {
			return nil, err
		}
		same := func(a, b env.Option) bool { return a.Value == b.Value || slices.Contains(immaterial, a.Key) }
		if !slices.EqualFunc(g.Options(), preset.Options(), same) {
			continue
		}
		var checkpoint models.Checkpoint
		data, err := networks.ReadFile("networks/" + name + ".gry")
		if err == nil {
			err = checkpoint.UnmarshalBinary(data)
		}
		return checkpoint.Network, err
	}
	return nil, nil
}
