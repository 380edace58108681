package syntax

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	stringOrComment = regexp.MustCompile(`"[^"\n]*"?|\{[^}]*\}?|[#%;].*`)
	fenLine         = regexp.MustCompile(`^["']?([WBwb?]\s*:[^"'{*]*)["']?`)
	fenTag          = regexp.MustCompile(`(?i)^\[\s*FEN\b`)
	firstNumber     = regexp.MustCompile(`^1\s*\.([^.]|$)`)
	finalResult     = regexp.MustCompile(`(\*|(^|\s)([012]-0|0-[12]|1-1|1/2-1/2))$`)
	// gameMark is what shows where a game begins or ends: a tag, a result or a move number.
	gameMark = regexp.MustCompile(`^\[|\*|(^|\s)\d+\s*\.`)
)

// OpeningsAsGames rewrites a list of openings as PDN, line for line. It drops
// the comments, makes each bare FEN a game, and ends a game wherever the next
// line can only be another opening. A line that may be either is an error.
func OpeningsAsGames(text string) (string, error) {
	lines := strings.Split(stringOrComment.ReplaceAllStringFunc(text, blankComment), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	marked := slices.ContainsFunc(lines, func(line string) bool { return !fenLine.MatchString(line) && gameMark.MatchString(line) })
	// first and previous are lines of the present opening. Only a result after it
	// shows that a line of bare moves, the doubtful one, continues an opening without tags.
	first, previous, doubtful := "", "", 0
	for i, line := range lines {
		if line == "" {
			continue
		}
		tagged := strings.HasPrefix(first, "[")
		switch fen := fenLine.FindStringSubmatch(line); {
		case fen != nil:
			lines[i], first = `* [FEN "`+fen[1]+`"] `+line[len(fen[0]):], ""
		case !marked, fenLine.MatchString(previous), both(fenTag, previous, line), both(firstNumber, first, line), both(firstNumber, previous, line):
			lines[i], first = "* "+line, ""
		case line[0] == '[' && !strings.HasPrefix(previous, "["):
			first = ""
		case first != "" && !tagged && doubtful == 0 && !gameMark.MatchString(line):
			doubtful = i + 1
		}
		if first == "" && doubtful > 0 {
			break
		}
		if previous = line; first == "" {
			first = line
		}
		if finalResult.MatchString(line) {
			first, doubtful = "", 0
		}
	}
	if doubtful > 0 {
		return "", fmt.Errorf("line %d: these moves may continue an opening or begin another; end each opening with *", doubtful)
	}
	return strings.Join(lines, "\n"), nil
}

// blankComment leaves strings, and a comment that never ends for the parser to report.
func blankComment(s string) string {
	if s[0] == '"' || s[0] == '{' && !strings.HasSuffix(s, "}") {
		return s
	}
	return " " + strings.Repeat("\n", strings.Count(s, "\n"))
}

func both(form *regexp.Regexp, a, b string) bool { return form.MatchString(a) && form.MatchString(b) }
