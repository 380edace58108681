package tablebase

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

const (
	manifestName  = "tablebase.json"
	formatName    = "gry-tablebase"
	formatVersion = 1
)

// manifest says what a folder holds. Each table's checksum covers its Game.
type manifest struct {
	Format      string `json:"format"`
	Version     int    `json:"version"`
	Game        string `json:"game"`
	GameVersion int    `json:"game_version"`
	// Pieces is the most for which every table is finished, or 0.
	Pieces int `json:"pieces"`
}

func (t *Tablebase) writeManifest() error {
	data, err := json.MarshalIndent(t.manifest, "", "  ")
	if err != nil {
		return err
	}
	return safefile.WriteBytes(filepath.Join(t.dir, manifestName), append(data, '\n'))
}

// Exists reports whether a folder holds a tablebase, finished or not.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, manifestName))
	return err == nil
}

// GameOf returns the game that a folder's tablebase was built for.
func GameOf(dir string) (*draughts.Game, error) {
	return new(manifest).read(dir)
}

func (m *manifest) read(dir string) (*draughts.Game, error) {
	path := filepath.Join(dir, manifestName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, input.Errorf("there is no tablebase at %s; gry tablebase builds one", input.Quote(dir))
	} else if err != nil {
		return nil, input.Errorf("cannot read %s: %w", path, safefile.Cause(err))
	}
	err = json.Unmarshal(data, m)
	switch {
	case m.Format == formatName && m.Version > formatVersion:
		return nil, input.Errorf("%s has version %d of the format, and this gry reads up to %d; use a newer one", path, m.Version, formatVersion)
	case err != nil || m.Format != formatName || m.Version < 1 || m.Pieces < 0 || m.Pieces > MaxPieces:
		return nil, input.Errorf("%s is damaged", path)
	}
	built, err := draughts.New(m.Game)
	if err != nil {
		return nil, input.Errorf("%s is damaged: %w", path, err)
	}
	return built, nil
}

// readManifest refuses the tables of other rules. Those built with draw
// counters also serve a game without any, but that game cannot add to them.
func (t *Tablebase) readManifest(building bool) error {
	m := &t.manifest
	built, err := m.read(t.dir)
	if err != nil {
		return err
	}
	spec, counters := t.game.Spec(), t.game.DrawCounters()
	switch {
	case !built.SamePlay(t.game):
		return input.Errorf("the tablebase %s is for %s, whose rules are not those of %s", t.dir, built.Spec().Name, spec.Name)
	case m.GameVersion != spec.Version:
		return input.Errorf("the tablebase %s is for version %d of the rules of %s, not %d", t.dir, m.GameVersion, built.Spec().Name, spec.Version)
	case built.DrawCounters() != counters && (building || counters != ""):
		return input.Errorf("the tablebase %s is for %s, whose draw counters are not those of %s", t.dir, built.Spec().Name, spec.Name)
	}
	return nil
}
