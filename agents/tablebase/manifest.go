package tablebase

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

const (
	manifestName  = "tablebase.json"
	formatName    = "gry-tablebase"
	formatVersion = 1
)

// manifest says what a folder holds.
type manifest struct {
	Format      string `json:"format"`
	Version     int    `json:"version"`
	Game        string `json:"game"`
	GameVersion int    `json:"game_version"`
	// Pieces is the most for which every table is finished, or 0.
	Pieces   int    `json:"pieces"`
	Checksum uint32 `json:"checksum"`
}

func newManifest(game *draughts.Game) manifest {
	return manifest{Format: formatName, Version: formatVersion, Game: game.Spec().Name, GameVersion: game.Spec().Version}
}

// rules starts the text of the manifest's checksum, and of each table's.
func (m *manifest) rules() string { return fmt.Sprintf("%s\n%d\n", m.Game, m.GameVersion) }

func (m *manifest) checksum() uint32 {
	return crc32.Checksum(fmt.Append(nil, m.rules(), m.Pieces), castagnoli)
}

func (t *Tablebase) writeManifest() error {
	t.manifest.Checksum = t.manifest.checksum()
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
	data, err := safefile.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, input.Errorf("there is no tablebase at %s; gry tablebase builds one", input.Quote(dir))
	} else if err != nil {
		return nil, input.Errorf("cannot read %s: %w", path, safefile.Cause(err))
	}
	err = json.Unmarshal(data, m)
	switch {
	case m.Format == formatName && m.Version > formatVersion:
		return nil, input.Errorf("%s has version %d of the format, and this gry reads up to %d; use a newer one", path, m.Version, formatVersion)
	case err != nil || m.Format != formatName || m.Version < 1 || m.Checksum != m.checksum() || m.Pieces < 0 || m.Pieces > MaxPieces:
		return nil, input.Errorf("%s is damaged; the gry tablebase command that built the folder writes it again", path)
	}
	built, err := draughts.Rebuild(env.Identity{Name: m.Game, Version: m.GameVersion})
	if err != nil {
		return nil, input.Errorf("cannot use %s: %w", path, err)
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
	name, counters := t.game.CurrentName(), t.game.DrawCounters()
	switch {
	case !built.SamePlay(t.game):
		return input.Errorf("the tablebase %s is for %s, whose rules are not those of %s", t.dir, built.CurrentName(), name)
	case built.DrawCounters() != counters && (building || counters != ""):
		return input.Errorf("the tablebase %s is for %s, whose draw counters are not those of %s", t.dir, built.CurrentName(), name)
	}
	return nil
}
