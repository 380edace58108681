package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode/utf16"

	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/input"
)

// print writes result as JSON under --json, and otherwise what text writes.
// In that text, tabs line columns up.
func (a *app) print(result any, text func(w io.Writer)) error {
	if a.json {
		return writeJSON(a.stdout, result)
	}
	var page bytes.Buffer
	columns := tabwriter.NewWriter(&page, 0, 0, 2, ' ', 0)
	text(columns)
	if err := columns.Flush(); err != nil {
		return err
	}
	_, err := io.WriteString(a.stdout, plainLines(page.String()))
	return err
}

func writeJSON(w io.Writer, value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(w, escapeControls(text.String(), escapeInJSON))
	return err
}

// escapeInJSON escapes the control characters that encoding/json leaves in strings.
func escapeInJSON(r rune) (escaped string) {
	if r == '\n' { // between values
		return "\n"
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		escaped += fmt.Sprintf(`\u%04x`, unit)
	}
	return escaped
}

func (a *app) warn(message string) {
	fmt.Fprintf(a.stderr, "gry: warning: %s\n", plain(message))
}

// plain spells out the control characters in a user's text, so that it cannot
// steer the terminal, reverse a line or break a table.
func plain(text string) string {
	return escapeControls(text, func(r rune) string { return strings.Trim(strconv.QuoteRune(r), "'") })
}

func escapeControls(text string, escape func(rune) string) string {
	var b strings.Builder
	for _, r := range text {
		if input.IsControl(r) {
			b.WriteString(escape(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func plainLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "  "), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(plain(line), " ")
	}
	return strings.Join(lines, "\n")
}

// grouped writes a count with commas between the thousands.
func grouped[T int | int64 | uint64](n T) string {
	digits := fmt.Sprint(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// counted writes a count with its noun, whose plural ends in s.
func counted[T int | int64 | uint64](n T, noun string) string {
	return grouped(n) + " " + decimal.Plural(n, noun)
}
