package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

const (
	settingsName = "league.json"
	formatName   = "gry-league"
	// formatVersion covers the log too.
	formatVersion = 2
)

// envelope is the settings' file. Its checksum leaves out white space.
type envelope struct {
	Format   string          `json:"format"`
	Version  int             `json:"version"`
	Checksum uint32          `json:"crc32"`
	League   json.RawMessage `json:"league"`
}

// Exists reports whether dir holds a league.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, settingsName))
	return dir != "" && err == nil
}

// ReadSettings reads a league's settings, without its games.
func ReadSettings(dir string) (settings Settings, err error) {
	path := filepath.Join(dir, settingsName)
	text, err := safefile.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return settings, input.Errorf("%s is not a league: it holds no %s", dir, settingsName)
	} else if err != nil {
		return settings, input.Errorf("cannot read %s: %w", path, safefile.Cause(err))
	}
	var file envelope
	var compact bytes.Buffer
	switch err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &file); {
	case err != nil || file.Format != formatName || file.Version < 1:
		return settings, input.Errorf("%s is damaged, or is not the file of a league", path)
	case file.Version > formatVersion:
		return settings, input.Errorf("%s has version %d, which is newer than this program's %d", path, file.Version, formatVersion)
	case json.Compact(&compact, file.League) != nil || crc32.ChecksumIEEE(compact.Bytes()) != file.Checksum:
		return settings, input.Errorf("%s is damaged: its checksum is wrong", path)
	case json.Unmarshal(file.League, &settings) != nil || !settings.valid():
		return settings, input.Errorf("%s is damaged: its settings are impossible", path)
	}
	return settings, nil
}

func (s Settings) valid() bool {
	return s.Seats >= 1 && s.Seats <= env.MaxPlayers && s.ReturnScale > 0 && (s.Test == nil || len(s.Entrants) >= 2) &&
		(s.Adjudication == nil || s.Seats == 2)
}

// version returns the oldest that holds the settings, so that older programs open what they can.
func (s Settings) version() int {
	if s.keepsMoveStats() || s.Test != nil && s.Test.Normalized {
		return 2
	}
	return 1
}

// keepsMoveStats reports whether the league needs version 2 for good, so that its log may use it.
func (s Settings) keepsMoveStats() bool {
	return len(s.Openings) > 0 || s.MaxOpening > s.Opening || s.Adjudication != nil || s.TablebasePieces > 0 || s.Timed
}

func writeSettings(dir string, settings Settings) error {
	league, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(envelope{formatName, settings.version(), crc32.ChecksumIEEE(league), league}, "", "  ")
	if err != nil {
		return err
	}
	return safefile.WriteBytes(filepath.Join(dir, settingsName), append(text, '\n'))
}
