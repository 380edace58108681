// Package netio maps a game onto a network's inputs and outputs, for the
// agents that play a network and the algorithms that train one.
package netio

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/models"
)

// Config returns a network's inputs and outputs for a game. The caller adds the layers.
func Config(spec *env.Spec) models.Config {
	config := models.Config{Actions: spec.Actions, Values: spec.Players}
	for _, plane := range spec.Planes {
		config.Inputs = append(config.Inputs, models.Input{Shape: plane.Shape, Max: plane.Max})
	}
	return config
}

// IsBoardGame reports whether a game has several seats and shows a board.
func IsBoardGame(spec *env.Spec) bool {
	return spec.Players > 1 && slices.ContainsFunc(spec.Planes, func(plane env.Plane) bool { return len(plane.Shape) == 2 })
}

// Fit returns an error that names the first way in which a network cannot play a game.
func Fit(spec *env.Spec, have models.Config) error {
	want := Config(spec)
	sameShape := func(a, b models.Input) bool { return slices.Equal(a.Shape, b.Shape) }
	switch {
	case have.Actions != want.Actions:
		return input.Errorf("the network has %d actions, but %s has %d", have.Actions, spec.Name, want.Actions)
	case have.Values != want.Values:
		return input.Errorf("the network is for %d seats, but %s has %d", have.Values, spec.Name, want.Values)
	case !slices.EqualFunc(have.Inputs, want.Inputs, sameShape):
		return input.Errorf("the network takes observations of %s, but %s gives %s", describe(have.Inputs), spec.Name, describe(want.Inputs))
	}
	return nil
}

func describe(inputs []models.Input) string {
	size := 0
	var shapes []string
	for _, in := range inputs {
		size += env.Plane{Shape: in.Shape}.Size()
		shapes = append(shapes, strings.ReplaceAll(strings.Trim(fmt.Sprint(in.Shape), "[]"), " ", "×"))
	}
	return fmt.Sprintf("%d bytes (%s)", size, strings.Join(shapes, ", "))
}

// NetworkOf returns the network that one of gry's agents plays, or nil.
func NetworkOf(agent env.Agent) *models.Network {
	if holder, ok := agent.(interface{ Network() *models.Network }); ok {
		return holder.Network()
	}
	return nil
}

// ValueIndex returns which value output belongs to seat when observer's observation goes in.
func ValueIndex(seat, observer, players int) int {
	return (seat - observer + players) % players
}

// Sample draws an index by its probability. Rounding never picks one of probability zero.
func Sample(probabilities []float32, r *rand.Rand) int {
	left, last := r.Float64(), 0
	for i, p := range probabilities {
		if p > 0 {
			if left -= float64(p); left < 0 {
				return i
			}
			last = i
		}
	}
	return last
}
