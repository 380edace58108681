// Package decimal writes numbers: as fmt does, except that one that rounds to zero
// has no minus sign, and counts with their nouns.
package decimal

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// Sprintf is [fmt.Sprintf]. It minds the arguments that are a float64 or a slice of floats.
func Sprintf(format string, args ...any) string {
	wrapped := slices.Clone(args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case float64:
			wrapped[i] = number[float64]{arg}
		case []float64:
			wrapped[i] = numbers(arg)
		case []float32:
			wrapped[i] = numbers(arg)
		}
	}
	return fmt.Sprintf(format, wrapped...)
}

// Fprintf writes what [Sprintf] returns, to a w that keeps its own errors.
func Fprintf(w io.Writer, format string, args ...any) { fmt.Fprint(w, Sprintf(format, args...)) }

type number[F float32 | float64] struct{ x F }

func numbers[F float32 | float64](xs []F) (wrapped []number[F]) {
	for _, x := range xs {
		wrapped = append(wrapped, number[F]{x})
	}
	return wrapped
}

func (n number[F]) Format(state fmt.State, verb rune) {
	format := fmt.FormatString(state, verb)
	text := fmt.Sprintf(format, n.x)
	if n.x > -1 && n.x <= 0 && !strings.ContainsAny(text, "123456789") {
		text = fmt.Sprintf(format, 0.0)
	}
	fmt.Fprint(state, text)
}

// Plural returns a noun, whose plural ends in s, as it follows the count n.
func Plural[T int | int64 | uint64](n T, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// Count writes n and its [Plural].
func Count(n int, noun string) string { return fmt.Sprint(n, " ", Plural(n, noun)) }
