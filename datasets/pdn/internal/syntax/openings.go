package syntax

import (
	"regexp"
	"strings"
)

var (
	fenLine     = regexp.MustCompile(`^["']?([WBwb]\s*:[^"'#;%{*]*)["']?`)
	fenTag      = regexp.MustCompile(`(?i)^\[\s*FEN\b`)
	firstNumber = regexp.MustCompile(`^1\s*\.`)
	// gameMark is what shows where a game begins or ends: a tag, a result or a move number.
	gameMark = regexp.MustCompile(`^\[|\*|(^|\s)\d+\s*\.`)
)

// OpeningsAsGames rewrites a list of openings as PDN, line for line. It drops
// the comments that start with #, makes each bare FEN a game, and ends a game
// wherever the next line can only be another opening.
func OpeningsAsGames(text string) string {
	lines, marked := strings.Split(text, "\n"), false
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") {
			line = ""
		}
		lines[i] = line
		marked = marked || !fenLine.MatchString(line) && gameMark.MatchString(line)
	}
	previous := ""
	for i, line := range lines {
		if line == "" {
			continue
		}
		switch fen := fenLine.FindStringSubmatch(line); {
		case fen != nil:
			rest, _, _ := strings.Cut(line[len(fen[0]):], "#")
			lines[i] = `* [FEN "` + fen[1] + `"] ` + rest
		case !marked, fenLine.MatchString(previous), both(fenTag, previous, line), both(firstNumber, previous, line):
			lines[i] = "* " + line
		}
		previous = line
	}
	return strings.Join(lines, "\n")
}

func both(form *regexp.Regexp, a, b string) bool { return form.MatchString(a) && form.MatchString(b) }
