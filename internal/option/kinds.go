package option

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/internal/input"
)

// Choice declares an option that takes one of choices, and stores its index.
func Choice[T ~uint8](key, help string, field *T, choices ...string) Option {
	return single(Option{Key: key, Help: help, Kind: "choice", Choices: choices}, field, words[T](choices))
}

// List declares an option that takes "none" or distinct choices joined by "/",
// and stores their indices in the order given.
func List[T ~uint8](key, help string, field *[]T, choices ...string) Option {
	o := several(Option{Key: key, Help: help, Kind: "list", Choices: choices}, field, words[T](choices))
	parse := o.Parse
	o.Parse = func(text string) error {
		if err := parse(text); err != nil {
			return err
		}
		for i, item := range *field {
			if slices.Index(*field, item) < i {
				return fmt.Errorf("%s is listed twice", choices[item])
			}
		}
		return nil
	}
	return o
}

// Flags is a List whose order has no meaning. Choice i is stored as bit i.
func Flags[T ~uint8](key, help string, field *T, choices ...string) Option {
	var items []uint8
	list := List(key, help, &items, choices...)
	o := list
	o.Parse = func(text string) error {
		err := list.Parse(text)
		*field = 0
		for _, item := range items {
			*field |= 1 << item
		}
		return err
	}
	o.Format = func() string {
		items = nil
		for i := range uint8(len(choices)) {
			if *field>>i&1 != 0 {
				items = append(items, i)
			}
		}
		return list.Format()
	}
	return o
}

// Bool declares an option that takes true or false, or yes or no.
func Bool(key, help string, field *bool) Option {
	choices := []string{"false", "true"}
	return single(Option{Key: key, Help: help, Kind: "bool", Choices: choices}, field, codec[bool]{
		format: strconv.FormatBool,
		parse: func(text string) (bool, error) {
			switch Fold(text) {
			case "true", "yes":
				return true, nil
			case "false", "no":
				return false, nil
			}
			return false, input.Unknown("value", text, choices)
		},
	})
}

// Int declares an option that takes a whole number from low to high.
func Int(key, help string, field *int, low, high int) Option {
	return single(Option{Key: key, Help: help, Kind: "int"}, field, ints(low, high))
}

// Ints declares an option that takes "none" or whole numbers joined by "/".
func Ints(key, help string, field *[]int, low, high int) Option {
	return several(Option{Key: key, Help: help, Kind: "ints"}, field, ints(low, high))
}

// Number declares an option that takes a number from low to high.
func Number(key, help string, field *float64, low, high float64) Option {
	return single(Option{Key: key, Help: help, Kind: "number"}, field, numbers(low, high))
}

// Numbers declares an option that takes "none" or numbers joined by "/".
func Numbers(key, help string, field *[]float64, low, high float64) Option {
	return several(Option{Key: key, Help: help, Kind: "numbers"}, field, numbers(low, high))
}

// Text declares an option that takes any text.
func Text(key, help string, field *string) Option {
	return single(Option{Key: key, Help: help, Kind: "text"}, field, codec[string]{
		parse:  func(text string) (string, error) { return text, nil },
		format: func(text string) string { return text },
	})
}

// MaxSteps declares the option that every game has.
func MaxSteps(field *int) Option {
	return Int("max_steps", "Truncate an episode after this many steps.", field, 1, 1_000_000)
}

type codec[T any] struct {
	parse  func(string) (T, error)
	format func(T) string
}

func single[T any](o Option, field *T, c codec[T]) Option {
	o.Format = func() string { return c.format(*field) }
	o.Parse = func(text string) error {
		value, err := c.parse(text)
		if err == nil {
			*field = value
		}
		return err
	}
	return o
}

func several[T any](o Option, field *[]T, item codec[T]) Option {
	return single(o, field, codec[[]T]{
		parse: func(text string) (values []T, err error) {
			if Fold(text) == "none" {
				return nil, nil
			}
			for part := range strings.SplitSeq(text, "/") {
				value, err := item.parse(part)
				if err != nil {
					return nil, err
				}
				values = append(values, value)
			}
			return values, nil
		},
		format: func(values []T) string {
			if len(values) == 0 {
				return "none"
			}
			parts := make([]string, len(values))
			for i, value := range values {
				parts[i] = item.format(value)
			}
			return strings.Join(parts, "/")
		},
	})
}

func words[T ~uint8](choices []string) codec[T] {
	return codec[T]{
		format: func(i T) string { return choices[i] },
		parse: func(text string) (T, error) {
			word := strings.ReplaceAll(Fold(text), "_", "-")
			at := slices.IndexFunc(choices, func(choice string) bool { return Fold(choice) == word })
			if at < 0 {
				return 0, input.Unknown("value", text, choices)
			}
			return T(at), nil
		},
	}
}

func ints(low, high int) codec[int] {
	return codec[int]{
		format: strconv.Itoa,
		parse: func(text string) (int, error) {
			n, err := strconv.Atoi(strings.TrimSpace(text))
			if err != nil || n < low || n > high {
				return 0, fmt.Errorf("%s is not a whole number from %d to %d", input.Quote(text), low, high)
			}
			return n, nil
		},
	}
}

func numbers(low, high float64) codec[float64] {
	return codec[float64]{
		format: func(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) },
		parse: func(text string) (float64, error) {
			x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			if err == nil && x >= low && x <= high { // false for NaN
				return x + 0, nil // adding zero turns -0 into 0
			}
			return 0, fmt.Errorf("%s is not a number from %g to %g", input.Quote(text), low, high)
		},
	}
}
