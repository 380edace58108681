package option

import (
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

// Option is one declared key, bound to the field that holds its value.
type Option struct {
	Key, Help string
	// Kind and Choices are as in env.Option.
	Kind    string
	Choices []string
	// Parse validates text and stores it in the field.
	Parse func(text string) error
	// Format returns the field's canonical text.
	Format func() string
}

// Set holds the options of one game or agent, in canonical order.
type Set []Option

// Apply stores each pair in its option's field.
func (s Set) Apply(pairs []Pair) error {
	for _, pair := range pairs {
		at := slices.IndexFunc(s, func(o Option) bool { return o.Key == pair.Key })
		if at < 0 {
			return input.Unknown("option", pair.Key, s.keys())
		}
		if err := s[at].Parse(pair.Value); err != nil {
			return input.Errorf("option %s: %w", pair.Key, err)
		}
	}
	return nil
}

func (s Set) keys() []string {
	keys := make([]string, len(s))
	for i, o := range s {
		keys[i] = o.Key
	}
	return keys
}

// Changes returns the options whose values differ from those in base, which
// holds the same declarations bound to other fields.
func (s Set) Changes(base Set) []Pair {
	var pairs []Pair
	for i, o := range s {
		if value := o.Format(); value != base[i].Format() {
			pairs = append(pairs, Pair{o.Key, value})
		}
	}
	return pairs
}

// Describe returns the options with their present values.
func (s Set) Describe() []env.Option {
	options := make([]env.Option, len(s))
	for i, o := range s {
		options[i] = env.Option{Key: o.Key, Kind: o.Kind, Choices: slices.Clone(o.Choices), Value: o.Format(), Help: o.Help}
	}
	return options
}
