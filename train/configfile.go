package train

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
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

var goField = regexp.MustCompile(`struct field \S+`)

func (c *Config) decode(text string) error {
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(c)
	c.Algorithm, c.Network.Kind = option.Fold(c.Algorithm), option.Fold(c.Network.Kind)
	failure, located := errors.AsType[*toml.DecodeError](err)
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		failure, located = &strict.Errors[0], true
		err = unknownKey(failure.Key())
	}
	if !located {
		return err
	}
	line, _ := failure.Position()
	reason := goField.ReplaceAllString(strings.TrimPrefix(err.Error(), "toml: "), "a key")
	return fmt.Errorf("line %d: %s", line, reason)
}

// unknownKey offers the nearest keys, also those of another table.
func unknownKey(path []string) error {
	var valid []string
	for field := range reflect.TypeFor[Config]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		valid = append(valid, key)
		if field.Tag.Get("comment") == "" { // a table
			for inner := range field.Type.Fields() {
				valid = append(valid, key+"."+inner.Tag.Get("toml"))
			}
		}
	}
	key := strings.Join(path, ".")
	misplaced := slices.DeleteFunc(slices.Clone(valid), func(v string) bool { return !strings.HasSuffix("."+v, "."+path[len(path)-1]) })
	if len(misplaced) > 0 {
		return fmt.Errorf("unknown key %s; did you mean %s?", input.Quote(key), strings.Join(misplaced, " or "))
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
	now, err := c.encode()
	if err != nil {
		return err
	}
	before, err := saved.encode()
	if err != nil {
		return err
	}
	was := strings.Split(before, "\n")
	for i, line := range strings.Split(now, "\n") {
		if line != was[i] {
			return input.Errorf("the run has %s, and cannot resume with %s; start a new run from it with --init", was[i], line)
		}
	}
	return nil
}
