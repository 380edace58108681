package scenario

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
)

// The built-in scenarios.
const (
	Doorstep       = "doorstep"
	DoorstepReturn = "doorstep-return"
	SevenMountains = "seven-mountains"
)

const mostBytes = 64 << 10 // of text as UTF-8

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
// nil, it holds the texts of a stored game, and no path is read.
func Find(value string, files map[string]string) (Source, error) {
	for _, name := range builtins {
		if strings.ReplaceAll(option.Fold(value), "_", "-") == name {
			return builtin(name), nil
		}
	}
	if files != nil {
		text, ok := files[value]
		if !ok {
			return Source{}, input.Errorf("the stored game lacks the text of its scenario %s", input.Quote(value))
		}
		source, err := fromBytes([]byte(text))
		if err != nil || source.Name != value {
			return Source{}, input.Errorf("the stored text of the scenario %s does not match its hash", input.Quote(value))
		}
		return source, nil
	}
	data, err := readFile(value)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && hashPattern.MatchString(value):
		return Source{}, input.Errorf("%s is the hash of a scenario file; give the file's path instead", value)
	case missing && !strings.ContainsAny(value, `./\`):
		return Source{}, input.Unknown("scenario", value, builtins)
	case err != nil:
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = failure.Err
		}
		return Source{}, input.Errorf("cannot read the scenario %s: %w", input.Quote(value), err)
	}
	source, err := fromBytes(data)
	if err != nil {
		return Source{}, input.Errorf("scenario %s: %w", input.Quote(value), err)
	}
	return source, nil
}

func builtin(name string) Source {
	data, _ := builtinFiles.ReadFile("builtin/" + name + ".toml") // a test reads each
	return Source{Name: name, Text: plainLineEnds.Replace(string(data)), Builtin: true}
}

var plainLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readFile looks before it opens, since opening a pipe would wait for a writer.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a plain file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	// UTF-16 with CRLF takes up to four times the room.
	data, err := io.ReadAll(io.LimitReader(file, 4*mostBytes+8))
	return data, errors.Join(err, file.Close())
}

func fromBytes(data []byte) (Source, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	data, err := encodingOf(data).NewDecoder().Bytes(data)
	if err != nil {
		return Source{}, input.Errorf("the file is not text: %w", err)
	}
	text := plainLineEnds.Replace(strings.TrimLeft(string(data), "\ufeff"))
	if len(text) > mostBytes {
		return Source{}, input.Errorf("the file is larger than the limit of %d KiB", mostBytes>>10)
	}
	for _, name := range builtins {
		if source := builtin(name); source.Text == text {
			return source, nil
		}
	}
	sum := sha256.Sum256([]byte(text))
	return Source{Name: fmt.Sprintf("sha256-%x", sum[:16]), Text: text}, nil
}

// encodingOf tells UTF-16 by its mark, or by the zero byte of a first character
// in ASCII. Other text that is not UTF-8 is taken for that of Polish Windows.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case len(data) >= 2 && (data[0] == 0xff && data[1] == 0xfe || data[0] != 0 && data[1] == 0):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case len(data) >= 2 && (data[0] == 0xfe && data[1] == 0xff || data[0] == 0):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case utf8.Valid(data):
		return encoding.Nop
	}
	return charmap.Windows1250
}
