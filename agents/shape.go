package agents

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/models"
)

// NetworkConfig returns a network's inputs and outputs for a game. The caller adds the layers.
func NetworkConfig(spec *env.Spec) models.Config {
	config := models.Config{Actions: spec.Actions, Values: spec.Players}
	for _, plane := range spec.Planes {
		config.Inputs = append(config.Inputs, models.Input{Shape: plane.Shape, Max: plane.Max})
	}
	return config
}

// CheckNetwork returns an error that names the first way in which a network cannot play a game.
func CheckNetwork(spec *env.Spec, have models.Config) error {
	want := NetworkConfig(spec)
	sameShape := func(a, b models.Input) bool { return slices.Equal(a.Shape, b.Shape) }
	switch {
	case have.Actions != want.Actions:
		return input.Errorf("the network has %s, but %s has %d", decimal.Count(have.Actions, "action"), spec.Name, want.Actions)
	case have.Values != want.Values:
		return input.Errorf("the network is for %s, but %s has %d", decimal.Count(have.Values, "seat"), spec.Name, want.Values)
	case !slices.EqualFunc(have.Inputs, want.Inputs, sameShape):
		return input.Errorf("the network takes observations of %s, but %s gives %s", describe(have.Inputs), spec.Name, describe(want.Inputs))
	}
	return nil
}

// checkEvaluator is CheckNetwork for an evaluator that tells its shape.
func checkEvaluator(spec *env.Spec, evaluator models.Evaluator) error {
	if shape, known := models.ConfigOf(evaluator); known {
		return CheckNetwork(spec, shape)
	}
	return nil
}

// hasValues is false for an evaluator that says so, such as an ONNX model with only a policy.
func hasValues(evaluator models.Evaluator) bool {
	switch e := evaluator.(type) {
	case interface{ HasValues() bool }:
		return e.HasValues()
	case interface{ Unwrap() models.Evaluator }:
		return hasValues(e.Unwrap())
	}
	return true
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
