// Package input marks the errors that the user's input caused: a wrong name,
// option or path, or a damaged file. Commands exit with status 2 on them.
package input

import (
	"errors"
	"fmt"
	"unicode"
)

type badInput struct{ error }

func (e badInput) Unwrap() error { return e.error }

// Errorf is fmt.Errorf for an error that the input caused.
func Errorf(format string, args ...any) error {
	return badInput{fmt.Errorf(format, args...)}
}

// Caused reports whether err, or an error that it wraps, came from Errorf.
func Caused(err error) bool {
	return errors.As(err, new(badInput))
}

// Quote puts the user's text in quotes for a message, cut to a readable length.
func Quote(text string) string {
	const maxRunes = 60
	count := 0
	for at := range text {
		count++
		if count > maxRunes {
			return fmt.Sprintf("%q…", text[:at])
		}
	}
	return fmt.Sprintf("%q", text)
}

// IsControl reports whether r steers a terminal or the direction of text, or is
// otherwise invisible. The joiners, which some scripts need, are left out.
func IsControl(r rune) bool {
	if r < '\u00ad' {
		return unicode.IsControl(r)
	}
	return r != '\u200c' && r != '\u200d' && unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp)
}
