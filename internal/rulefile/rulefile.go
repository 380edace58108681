// Package rulefile finds the TOML file that an option of a game names: a
// built-in one, a path, or a text that a stored file has kept under its hash.
package rulefile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/textfile"
)

var hashPattern = regexp.MustCompile(`^sha256-[0-9a-f]{32}$`)

// Source is a file's text, in UTF-8 with plain line ends.
type Source struct {
	// Name is that of a built-in file, or else the hash of Text.
	Name    string
	Text    string
	Builtin bool
}

// Files returns what env.Identity keeps of the source.
func (s Source) Files() map[string]string {
	if s.Builtin {
		return nil
	}
	return map[string]string{s.Name: s.Text}
}

// Kind is one kind of file.
type Kind struct {
	// Noun names it in errors.
	Noun string
	// Builtins holds the built-in files, as FOLDER/NAME.toml.
	Builtins fs.FS
	// Words are the option's other values, which an error may suggest.
	Words []string
}

// Find returns the file that an option's value names. If files is not nil, it
// holds the texts by hash or by path, and no file is read.
func (k *Kind) Find(value string, files map[string]string) (Source, error) {
	for _, file := range k.builtinPaths() {
		if strings.ReplaceAll(option.Fold(value), "_", "-") == nameOf(file) {
			return k.builtin(file), nil
		}
	}
	if files != nil {
		return k.findAmong(files, value)
	}
	text, err := textfile.Read(value)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && hashPattern.MatchString(value):
		return Source{}, input.Errorf("%s is the hash of a %s file; give the file's path instead", value, k.Noun)
	case missing && !strings.ContainsAny(value, `./\`):
		return Source{}, k.unknown(value)
	case err != nil:
		return Source{}, input.Errorf("cannot read the %s %q: %w", k.Noun, value, err)
	}
	return k.fromText(text), nil
}

func (k *Kind) findAmong(files map[string]string, value string) (Source, error) {
	text, given := files[value]
	text, err := textfile.Decode([]byte(text))
	switch source, hashed := k.fromText(text), hashPattern.MatchString(value); {
	case !given && (hashed || strings.ContainsAny(value, `./\`)):
		return Source{}, input.Errorf("the game lacks the text of its %s %s", k.Noun, input.Quote(value))
	case !given:
		return Source{}, k.unknown(value)
	case hashed && (err != nil || source.Name != value):
		return Source{}, input.Errorf("the stored text of the %s %s does not match its hash", k.Noun, input.Quote(value))
	case err != nil:
		return Source{}, input.Errorf("cannot read the %s %q: %w", k.Noun, value, err)
	default:
		return source, nil
	}
}

// Names returns the names of the built-in files.
func (k *Kind) Names() []string {
	names := k.builtinPaths()
	for i, file := range names {
		names[i] = nameOf(file)
	}
	return names
}

func (k *Kind) unknown(value string) error {
	return input.Unknown(k.Noun, value, append(k.Names(), k.Words...))
}

func (k *Kind) builtinPaths() []string {
	paths, _ := fs.Glob(k.Builtins, "*/*.toml") // the pattern is well formed
	return paths
}

func nameOf(file string) string { return strings.TrimSuffix(path.Base(file), ".toml") }

func (k *Kind) builtin(file string) Source {
	data, _ := fs.ReadFile(k.Builtins, file) // a test reads each
	return Source{Name: nameOf(file), Text: strings.ReplaceAll(string(data), "\r\n", "\n"), Builtin: true}
}

func (k *Kind) fromText(text string) Source {
	for _, file := range k.builtinPaths() {
		if source := k.builtin(file); source.Text == text {
			return source
		}
	}
	sum := sha256.Sum256([]byte(text))
	return Source{Name: fmt.Sprintf("sha256-%x", sum[:16]), Text: text}
}
