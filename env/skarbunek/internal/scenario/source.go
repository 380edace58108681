package scenario

import (
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/textfile"
)

// The built-in scenarios.
const (
	Doorstep       = "doorstep"
	DoorstepReturn = "doorstep-return"
	SevenMountains = "seven-mountains"
)

var (
	//go:embed builtin/*.toml
	builtinFiles embed.FS
	builtins     = []string{Doorstep, DoorstepReturn, SevenMountains}
	hashPattern  = regexp.MustCompile(`^sha256-[0-9a-f]{32}$`)
)

// Source is a scenario's text, in UTF-8 with plain line ends.
type Source struct {
	// Name is that of a built-in scenario, or else the hash of Text.
	Name    string
	Text    string
	Builtin bool
}

// Find returns the scenario that the option's value names. If files is not
// nil, it holds the texts by hash or by path, and no file is read.
func Find(value string, files map[string]string) (Source, error) {
	for _, name := range builtins {
		if strings.ReplaceAll(option.Fold(value), "_", "-") == name {
			return builtin(name), nil
		}
	}
	if files != nil {
		return findAmong(files, value)
	}
	text, err := textfile.Read(value)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && hashPattern.MatchString(value):
		return Source{}, input.Errorf("%s is the hash of a scenario file; give the file's path instead", value)
	case missing && !strings.ContainsAny(value, `./\`):
		return Source{}, input.Unknown("scenario", value, builtins)
	case err != nil:
		return Source{}, input.Errorf("cannot read the scenario %q: %w", value, err)
	}
	return fromText(text), nil
}

func findAmong(files map[string]string, value string) (Source, error) {
	text, given := files[value]
	text, err := textfile.Decode([]byte(text))
	switch source, hashed := fromText(text), hashPattern.MatchString(value); {
	case !given && (hashed || strings.ContainsAny(value, `./\`)):
		return Source{}, input.Errorf("the game lacks the text of its scenario %s", input.Quote(value))
	case !given:
		return Source{}, input.Unknown("scenario", value, builtins)
	case hashed && (err != nil || source.Name != value):
		return Source{}, input.Errorf("the stored text of the scenario %s does not match its hash", input.Quote(value))
	case err != nil:
		return Source{}, input.Errorf("cannot read the scenario %q: %w", value, err)
	default:
		return source, nil
	}
}

func builtin(name string) Source {
	data, _ := builtinFiles.ReadFile("builtin/" + name + ".toml") // a test reads each
	text, _ := textfile.Decode(data)
	return Source{Name: name, Text: text, Builtin: true}
}

func fromText(text string) Source {
	for _, name := range builtins {
		if source := builtin(name); source.Text == text {
			return source
		}
	}
	sum := sha256.Sum256([]byte(text))
	return Source{Name: fmt.Sprintf("sha256-%x", sum[:16]), Text: text}
}
