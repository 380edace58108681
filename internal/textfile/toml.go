package textfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
)

// ExplainTOML rewords an error from decoding text as TOML. offset is that of the byte at fault, or 0.
func ExplainTOML(text string, err error) (reason string, offset int) {
	reason = strings.TrimPrefix(err.Error(), "toml: ")
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		offset = min(len(strings.Join(strings.SplitAfter(text, "\n")[:line-1], ""))+column-1, len(text))
	}
	// Of a character outside ASCII, the library names only the first byte, or nothing.
	if r, size := utf8.DecodeRuneInString(text[offset:]); size > 1 && aboutSyntax.MatchString(reason) {
		reason = fmt.Sprintf("the character %q (%U%s) may stand only inside plain quotes", r, r, invisibles[r])
	}
	return reason, offset
}

var aboutSyntax = regexp.MustCompile(`character|expected|U\+00`)

var invisibles = map[rune]string{'\u00a0': ", a no-break space", '\u202f': ", a narrow no-break space", '\u200b': ", a zero-width space"}
