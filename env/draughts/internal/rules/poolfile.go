package rules

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/rulefile"
)

const (
	poolVersion          = "1"
	minWeight, maxWeight = 1e-9, 1e9
)

// poolFile is a pool's TOML, read. It has either rules or options.
type poolFile struct {
	rules   []weighted
	base    string
	options map[string][]weighted
}

// weighted is a rule set's name, or an option's value.
type weighted struct {
	text   string
	weight float64
}

func parsePoolFile(text string) (f poolFile, err error) {
	table, err := rulefile.Decode(text)
	if err != nil {
		return f, err
	}
	if version, given := table["version"]; given && fmt.Sprint(version) != poolVersion {
		return f, fmt.Errorf("it has version %s, but this program reads version %s", input.Quote(fmt.Sprint(version)), poolVersion)
	}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		switch value := table[key]; key {
		case "version":
		case "rules":
			f.rules, err = parseWeighted(value)
		case "base":
			if f.base, _ = value.(string); f.base == "" {
				err = errors.New(`it must be a name in quotes, such as "checkers"`)
			}
		case "options":
			f.options, err = parseOptions(value)
		default:
			return f, input.Unknown("key", key, []string{"version", "rules", "base", "options"})
		}
		if err != nil {
			return f, fmt.Errorf("%s: %w", key, err)
		}
	}
	switch {
	case f.rules == nil && f.options == nil:
		return f, errors.New(`it needs a list such as rules = ["checkers", "russian"], or a table of [options]`)
	case f.rules != nil && (f.options != nil || f.base != ""):
		return f, errors.New("it may have rules, or options over a base, but not both")
	}
	return f, nil
}

func parseOptions(value any) (map[string][]weighted, error) {
	table, _ := value.(map[string]any)
	if len(table) == 0 {
		return nil, errors.New(`it must be a table with a line such as king = ["short", "flying"]`)
	}
	options := map[string][]weighted{}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		o, err := findSetting(key)
		if err != nil {
			return nil, err
		}
		switch {
		case options[o.key] != nil:
			return nil, fmt.Errorf("%s is given twice", o.key)
		case !o.ofRuleSet():
			return nil, wholeGameError(o.key)
		case !o.drawable():
			return nil, fmt.Errorf("%s belongs to the board, and cannot be drawn; give it in base", o.key)
		}
		if options[o.key], err = parseWeighted(table[key]); err != nil {
			return nil, fmt.Errorf("%s: %w", o.key, err)
		}
	}
	return options, nil
}

// parseWeighted reads one value, a list of them, or a table of their weights.
// It leaves out those of weight 0.
func parseWeighted(value any) (list []weighted, err error) {
	switch value := value.(type) {
	case map[string]any:
		list, err = parseWeights(value)
	case []any:
		for i, item := range value {
			switch item.(type) {
			case string, bool, int64, float64:
				list = append(list, weighted{fmt.Sprint(item), 1})
			default:
				return nil, fmt.Errorf("entry %d is not a word or a number; for weights, write a table such as {a = 3, b = 1}", i+1)
			}
		}
	default:
		return parseWeighted([]any{value})
	}
	if err == nil && len(list) == 0 {
		return nil, errors.New("it needs an entry with a weight above 0")
	}
	return list, err
}

func parseWeights(table map[string]any) (list []weighted, _ error) {
	for _, text := range slices.Sorted(maps.Keys(table)) {
		var weight float64
		switch number := table[text].(type) {
		case int64:
			weight = float64(number)
		case float64:
			weight = number
		case map[string]any:
			return nil, fmt.Errorf(`%s has a table for a weight; put a key with a dot in quotes, as in "1.5" = 2`, input.Quote(text))
		default:
			return nil, fmt.Errorf("the weight of %s is not a number", input.Quote(text))
		}
		switch {
		case weight >= minWeight && weight <= maxWeight:
			list = append(list, weighted{text, weight})
		case weight != 0:
			return nil, fmt.Errorf("%s has weight %g; a weight is 0, or from %g to %g", input.Quote(text), weight, minWeight, maxWeight)
		}
	}
	return list, nil
}
