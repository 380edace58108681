package rulefile

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/gry/gry/internal/input"
)

// Decode reads TOML. An error gives its line and column.
func Decode(text string) (map[string]any, error) {
	var fields map[string]any
	err := toml.Unmarshal([]byte(text), &fields)
	if err == nil {
		return fields, nil
	}
	reason := strings.TrimPrefix(err.Error(), "toml: ")
	if strings.ContainsFunc(reason, unicode.IsControl) || len(reason) > 200 {
		reason = input.Quote(reason)
	}
	offset := 0
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		offset = len(strings.Join(strings.SplitAfter(text, "\n")[:line-1], "")) + column - 1
	}
	// The library names only the first byte of a character outside ASCII.
	if r, size := utf8.DecodeRuneInString(text[min(offset, len(text)):]); size > 1 && strings.Contains(reason, "character") {
		reason = fmt.Sprintf("the character %q (%U) may stand only inside plain quotes", r, r)
	}
	return nil, ErrorAt(text, offset, "%s", reason)
}

// ErrorAt returns an error that opens with the line and column of a byte of text.
func ErrorAt(text string, offset int, format string, args ...any) error {
	before := text[:min(offset, len(text))]
	column := utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:]) + 1
	return input.Errorf("line %d, column %d: %w", strings.Count(before, "\n")+1, column, fmt.Errorf(format, args...))
}
