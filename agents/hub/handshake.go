package hub

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/internal/input"
)

// maxParams bounds what is kept of an engine that declares parameters without end.
const maxParams = 256

// handshake readies a new process, or kills it. An error that the input caused
// says that the engine lacks the variant or a parameter.
func (e *Engine) handshake(ctx context.Context, p *process) error {
	declared := map[string]message{}
	_, err := p.exchange(ctx, e.config.Startup, "wait", func(m message) {
		if m.command == "param" && len(declared) < maxParams {
			declared[m.args["name"]] = m
		}
	}, "hub")
	if err != nil {
		return err
	}
	lines, err := e.settings(declared)
	if err != nil {
		p.quit()
		return err
	}
	_, err = p.exchange(ctx, e.config.Startup, "ready", nil, append(lines, "init")...)
	return err
}

// settings returns the set-param lines for an engine that has declared these parameters.
func (e *Engine) settings(declared map[string]message) (lines []string, err error) {
	params := maps.Clone(e.params)
	if _, chosen := params["variant"]; !chosen && declared["variant"].has("values") {
		offered := strings.Fields(declared["variant"].args["values"])
		at := slices.IndexFunc(offered, func(name string) bool { return slices.Contains(e.variants, strings.ToLower(name)) })
		if at < 0 {
			return nil, input.Errorf("it has the variants %.200q, but not %s; if one has the rules of %s, name it with params=variant=NAME",
				strings.Join(offered, " "), e.variants[0], e.game.Spec().Name)
		}
		if offered[at] != declared["variant"].args["value"] {
			params["variant"] = offered[at]
		}
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		declaration, ok := declared[name]
		if !ok {
			return nil, input.Unknown("parameter", name, slices.Sorted(maps.Keys(declared)))
		}
		if err := checkValue(declaration, params[name]); err != nil {
			return nil, input.Errorf("parameter %s: %w", name, err)
		}
		lines = append(lines, formatLine("set-param", "name", name, "value", params[name]))
	}
	return lines, nil
}

// checkValue holds a value to its parameter's type, as engines seldom refuse one clearly.
func checkValue(declaration message, value string) error {
	var choices []string
	switch kind := declaration.args["type"]; kind {
	case "bool":
		choices = []string{"false", "true"}
	case "enum":
		choices = strings.Fields(declaration.args["values"])
	case "int", "real":
		number, err := strconv.ParseFloat(value, 64)
		if kind == "int" {
			_, err = strconv.ParseInt(value, 10, 64)
		}
		if err != nil {
			return fmt.Errorf("%s is not of the type %s", input.Quote(value), kind)
		}
		low, lowErr := strconv.ParseFloat(declaration.args["min"], 64)
		high, highErr := strconv.ParseFloat(declaration.args["max"], 64)
		if lowErr == nil && highErr == nil && (number < low || number > high) {
			return fmt.Errorf("%s is not from %g to %g", input.Quote(value), low, high)
		}
	}
	if len(choices) > 0 && !slices.Contains(choices, value) {
		return input.Unknown("value", value, choices)
	}
	return nil
}
