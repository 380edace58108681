package train

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/textfile"
)

// Load sets the keys that a TOML file gives, and leaves the rest as they are.
// A key that Config lacks is an error.
func (c *Config) Load(path string) error {
	text, err := textfile.Read(path)
	if err == nil {
		err = c.decode(text)
	}
	if err != nil {
		return input.Errorf("%s: %w", path, err)
	}
	return nil
}

// Set gives one key of a config file, such as "ppo.clip", a value that TOML can hold.
func (c *Config) Set(key string, value any) error {
	if value == nil {
		return input.Errorf("the setting %s has no value", input.Quote(key))
	}
	for _, name := range slices.Backward(strings.Split(key, ".")) {
		value = map[string]any{name: value}
	}
	var text strings.Builder
	err := toml.NewEncoder(&text).SetMarshalJSONNumbers(true).Encode(value)
	if err == nil {
		_, err = c.decodeLocated(text.String())
	}
	if err != nil {
		return input.Errorf("the setting %s: %w", input.Quote(key), err)
	}
	return nil
}

func (c *Config) decode(text string) error {
	line, err := c.decodeLocated(text)
	if line > 0 {
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

var goField = regexp.MustCompile(`struct field \S+`)

// decodeLocated returns the line of its error, or 0.
func (c *Config) decodeLocated(text string) (line int, err error) {
	err = toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(c)
	c.Algorithm, c.Network.Kind = option.Fold(c.Algorithm), option.Fold(c.Network.Kind)
	failure, located := errors.AsType[*toml.DecodeError](err)
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		failure, located = &strict.Errors[0], true
		err = unknownKey(failure.Key())
	}
	if !located {
		return 0, err
	}
	line, _ = failure.Position()
	reason, _ := textfile.ExplainTOML(text, err)
	return line, errors.New(goField.ReplaceAllString(reason, "a key"))
}

// unknownKey offers the nearest keys, also those of another table.
func unknownKey(path []string) error {
	var valid []string
	for key := range (Config{}).values() {
		valid = append(valid, key)
	}
	key := strings.Join(path, ".")
	misplaced := slices.DeleteFunc(slices.Clone(valid), func(v string) bool { return !strings.HasSuffix("."+v, "."+path[len(path)-1]) })
	if i := slices.IndexFunc(valid, func(v string) bool { return strings.HasPrefix(v, key+".") }); i >= 0 {
		return fmt.Errorf("%s is a table; name one of its keys, such as %s", key, valid[i])
	}
	if len(misplaced) > 0 {
		return fmt.Errorf("unknown key %s; did you mean %s?", input.Quote(key), strings.Join(misplaced, " or "))
	}
	if len(path) == 1 { // a misspelt table
		valid = append(valid, "network", "ppo", "alphazero", "nnue", "clone", "evaluation", "params")
	}
	return input.Unknown("key", key, valid)
}

func (c Config) encode() (string, error) {
	text, err := toml.Marshal(c)
	return string(text), err
}

// checkResumable names the first setting in which c differs from that of the
// run that it is to continue. The length and the threads may differ.
func (c Config) checkResumable(saved Config) error {
	saved.For, saved.Steps, saved.Workers, saved.MaxMemory = c.For, c.Steps, c.Workers, c.MaxMemory
	if !maps.Equal(c.Params, saved.Params) {
		return input.Errorf("the run has the params %v, and cannot resume with %v; start a new run from it with --init", saved.Params, c.Params)
	}
	saved.Params, saved.Openings, saved.Tablebase = c.Params, c.Openings, c.Tablebase // the files are compared by content
	if c.Init != "" {
		saved.Network = c.Network // neither says the shape
	}
	was := maps.Collect(saved.values())
	for key, value := range c.values() {
		if before, now := valueText(was[key]), valueText(value); before != now {
			return input.Errorf("the run has %s = %s, and cannot resume with %s = %s; start a new run from it with --init", key, before, key, now)
		}
	}
	return nil
}

// valueText writes a value as [Config.SetText] reads it.
func valueText(value any) string {
	switch v := value.(type) {
	case []int, []float64:
		return strings.ReplaceAll(fmt.Sprint(v), " ", ",")
	case []string:
		return "[" + strings.Join(v, ",") + "]"
	case string:
		return cmp.Or(v, `""`)
	}
	return fmt.Sprint(value)
}
