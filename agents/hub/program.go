package hub

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/gry/gry/internal/input"
)

// program is a command line, resolved.
type program struct {
	path string
	args []string
	dir  string
}

// findProgram reads a command line. The program's path may hold spaces without
// quotes: it is the longest start of the line that names a program.
func findProgram(command, dir string) (program, error) {
	p := program{dir: withHome(dir)}
	if info, err := os.Stat(p.dir); dir != "" && (err != nil || !info.IsDir()) {
		return p, input.Errorf("the engine's folder %q does not exist", dir)
	}
	command = strings.TrimSpace(command)
	for end := len(command); end > 0; end = strings.LastIndexByte(command[:end], ' ') {
		if path, err := p.lookUp(command[:end]); err == nil {
			p.path = path
			p.args, err = splitWords(command[end:])
			return p, err
		}
	}
	words, err := splitWords(command)
	if err != nil {
		return p, err
	}
	if len(words) == 0 {
		return p, input.Errorf("the agent hub needs a program: hub:cmd=PROGRAM")
	}
	if p.path, err = p.lookUp(words[0]); err != nil {
		return p, input.Errorf("cannot start the engine %q: %w", command, err)
	}
	p.args = words[1:]
	return p, nil
}

// lookUp finds a program as a shell would, or else in the engine's folder.
func (p program) lookUp(name string) (string, error) {
	path, err := exec.LookPath(withHome(name))
	if err != nil && p.dir != "" {
		if inside, absErr := filepath.Abs(filepath.Join(p.dir, name)); absErr == nil {
			if found, err := exec.LookPath(inside); err == nil {
				return found, nil
			}
		}
	}
	if failure := new(exec.Error); errors.As(err, &failure) {
		return "", failure.Err
	}
	return filepath.Abs(path)
}

// withHome expands ~/, and on Windows ~\, which shells leave alone in the middle of an agent's name.
func withHome(path string) string {
	if len(path) >= 2 && path[0] == '~' && os.IsPathSeparator(path[1]) {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, path[2:])
		}
	}
	return path
}

// splitWords splits at spaces. A word that starts with a quote runs to the next
// such quote. Nothing else is special, so C:\engines and o'brien need no care.
func splitWords(text string) (words []string, err error) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		word, rest := text, ""
		if quote := text[:1]; quote == `"` || quote == "'" {
			var closed bool
			word, rest, closed = strings.Cut(text[1:], quote)
			if !closed {
				return nil, input.Errorf("%s in the engine's command has no closing quote", input.Quote(text))
			}
		} else if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
			word, rest = text[:end], text[end:]
		}
		words, text = append(words, word), rest
	}
	return words, nil
}

// digest hashes settings, the program's file and its arguments. One that names
// a file, such as an interpreter's script, counts by its content.
func (p program) digest(settings string) (string, error) {
	all := sha256.New()
	fmt.Fprintln(all, settings)
	for _, word := range append([]string{p.path}, p.args...) {
		path := word
		if !filepath.IsAbs(path) {
			path = filepath.Join(p.dir, path)
		}
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			fmt.Fprintf(all, "word %q\n", word)
			continue
		}
		sum, err := hashFile(path)
		if err != nil {
			return "", input.Errorf("reading the engine's files: %w", err)
		}
		fmt.Fprintf(all, "file %x\n", sum)
	}
	return hex.EncodeToString(all.Sum(nil)), nil
}

func hashFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hash.Sum(nil), errors.Join(err, file.Close())
}
