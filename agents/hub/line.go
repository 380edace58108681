package hub

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/gry/gry/internal/input"
)

// maxLine is the longest line, in bytes, that either end reads.
const maxLine = 1 << 20

func newScanner(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	return lines
}

// message is one line of the protocol. A flag is an argument whose value is empty.
type message struct {
	command string
	args    map[string]string
	// fault says why not all the arguments could be read.
	fault error
}

func (m message) has(arg string) bool {
	_, ok := m.args[arg]
	return ok
}

func parseLine(line string) message {
	command, rest := cutWord(strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")))
	args, fault := parseArgs(rest)
	m := message{strings.ToLower(command), map[string]string{}, fault}
	for name, value := range args {
		m.args[strings.ToLower(name)] = value
	}
	return m
}

// parseArgs returns the arguments up to the first that it cannot read.
func parseArgs(text string) (map[string]string, error) {
	args := map[string]string{}
	for text = strings.TrimSpace(text); text != ""; {
		name, rest := cutWord(text)
		if name == "" {
			return args, fmt.Errorf("a name is missing before %s", input.Quote(text))
		}
		var value string
		if after, ok := strings.CutPrefix(rest, "="); ok {
			value, rest = cutWord(strings.TrimSpace(after))
			if quoted, isQuoted := strings.CutPrefix(strings.TrimSpace(after), `"`); isQuoted {
				value, rest, ok = strings.Cut(quoted, `"`)
			}
			if !ok {
				return args, fmt.Errorf("the value of %s has no closing quote", input.Quote(name))
			}
		}
		args[name], text = value, strings.TrimSpace(rest)
	}
	return args, nil
}

func special(r rune) bool { return unicode.IsSpace(r) || r == '=' || r == '"' }

func cutWord(text string) (word, rest string) {
	if end := strings.IndexFunc(text, special); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

// formatLine writes a command, and arguments given as name, value, name, value.
func formatLine(command string, args ...string) string {
	line := command
	for i := 0; i < len(args); i += 2 {
		value := strings.Map(sendable, args[i+1])
		if value == "" || strings.ContainsFunc(value, special) {
			value = `"` + value + `"`
		}
		line += " " + args[i] + "=" + value
	}
	return line
}

// sendable replaces what would end a value or a line, as Hub has no escapes.
func sendable(r rune) rune {
	switch {
	case r == '"':
		return '\''
	case input.IsControl(r):
		return ' '
	}
	return r
}
