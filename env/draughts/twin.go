package draughts

import (
	"maps"
	"strconv"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/rules"
	"github.com/gry/gry/internal/twin"
)

func init() {
	// By a method, so that a game that embeds one has twins too.
	twin.Adapt(func(g interface{ twins() twinSource }) twin.Source { return g.twins() })
}

type twinSource struct{ *Game }

func (g *Game) twins() twinSource { return twinSource{g} }

// twinGame is a game with another layout of the observation.
type twinGame struct {
	*Game
	advice string
}

func (t twinGame) Advice() string { return t.advice }

func (t twinGame) Adopt(dst, src env.State) {
	dst.CopyFrom(src)
	dst.(*State).game = t.Game
}

// Twins have the planes of the named game, or the
// plain ones with or without those of observe_rules and observe_threats.
func (g twinSource) Twins(trainedOn string) (twins []twin.Game) {
	if other, err := rules.Parse(trainedOn); err == nil {
		twins = append(twins, g.twin(other.Effective()))
	}
	for _, observeRules := range []bool{false, true} {
		for _, observeThreats := range []bool{false, true} {
			twins = append(twins, g.twin(rules.Rules{ObserveRules: observeRules, ObserveThreats: observeThreats}))
		}
	}
	return twins
}

// twin returns g, observed as a game of the rules r would be on g's board.
func (g *Game) twin(r rules.Rules) twinGame {
	t := twinGame{Game: new(*g)}
	t.layout = newLayout(&engine{Rules: r, Geometry: g.engine.Geometry, keepsDirection: r.DirectionMatters()})
	t.layout.features, t.spec.Planes, t.start = g.layout.features, t.layout.planes, new(State)
	t.Adopt(t.start, g.start)

	nearest := g.engine
	nearest.ObserveRules, nearest.ObserveThreats = t.layout.rules != 0, r.ObserveThreats
	if newLayout(&nearest).size != t.layout.size {
		return t
	}
	var changes []string
	if nearest.ObserveRules != (g.layout.rules != 0) {
		changes = append(changes, "observe_rules="+strconv.FormatBool(nearest.ObserveRules))
	}
	if nearest.ObserveThreats != g.engine.ObserveThreats {
		changes = append(changes, "observe_threats="+strconv.FormatBool(nearest.ObserveThreats))
	}
	t.advice = strings.Join(changes, ",")
	return t
}

func (g twinSource) Within(trainedOn env.Identity) bool {
	files := map[string]string{}
	maps.Copy(files, g.spec.Files)
	maps.Copy(files, trainedOn.Files)
	version := trainedOn.Version
	if version < 1 || version > rules.Version { // an ONNX model need not say
		version = rules.Version
	}
	other, err := build(trainedOn.Name, files, version)
	switch {
	case err != nil:
		return false
	case g.sampler == nil && other.sampler == nil:
		return g.engine.Unobserved() == other.engine.Unobserved()
	case other.sampler == nil:
		return false
	case g.sampler == nil:
		return other.sampler.Holds(g.spelt)
	}
	return other.sampler.Includes(g.sampler)
}
