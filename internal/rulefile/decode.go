package rulefile

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/textfile"
)

// Decode reads TOML. An error gives its line and column.
func Decode(text string) (map[string]any, error) {
	var fields map[string]any
	err := toml.Unmarshal([]byte(text), &fields)
	if err == nil {
		return fields, nil
	}
	reason, offset := textfile.ExplainTOML(text, err)
	if strings.ContainsFunc(reason, input.IsControl) || len(reason) > 200 {
		reason = input.Quote(reason)
	}
	return nil, ErrorAt(text, offset, "%s", reason)
}

// ErrorAt returns an error that opens with the line and column of a byte of text.
func ErrorAt(text string, offset int, format string, args ...any) error {
	before := text[:min(offset, len(text))]
	column := utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:]) + 1
	return input.Errorf("line %d, column %d: %w", strings.Count(before, "\n")+1, column, fmt.Errorf(format, args...))
}
