package workspace

import (
	"context"
	"maps"
	"os"
	"strings"

	"github.com/gry/gry/cmd/gry/internal/session"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/textfile"
)

// Game builds the game of a name. An option's value may be a TOML file in the
// workspace, or the hash of one that a run or a dataset there has kept.
func (w *Workspace) Game(ctx context.Context, name string) (env.Game, error) {
	parsed, err := option.Parse(name)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, pair := range parsed.Pairs {
		switch value := pair.Value; {
		case strings.HasSuffix(option.Fold(value), ".toml"):
			files[value], err = w.text(value)
		case strings.HasPrefix(value, "sha256-") && len(files) == 0:
			err = w.addKeptFiles(ctx, files)
		}
		if err != nil {
			return nil, err
		}
	}
	return catalog.OpenConfined(name, files)
}

// preset names the game of draughts that plays like a stored one, if any: an import's own name need not show it.
func (w *Workspace) preset(id env.Identity) string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	preset, known := w.presets[id.Name]
	if known {
		return preset
	}
	if game, err := catalog.Rebuild(id); err == nil {
		preset = session.Start(game).Preset
	}
	if len(w.presets) > 2*maxEntries {
		clear(w.presets)
	}
	w.presets[id.Name] = preset
	return preset
}

func (w *Workspace) text(name string) (string, error) {
	return within(w, func(root *os.Root) (string, error) {
		cleaned, _, err := stat(root, name)
		if err != nil {
			return "", err
		}
		text, err := textfile.ReadIn(root, cleaned)
		if err != nil {
			return "", input.Errorf("cannot read %s: %w", name, err)
		}
		return text, nil
	})
}

func (w *Workspace) addKeptFiles(ctx context.Context, files map[string]string) error {
	contents, err := w.Scan(ctx)
	for _, run := range contents.Runs {
		maps.Copy(files, run.meta.Game.Files)
	}
	for _, dataset := range contents.Datasets {
		maps.Copy(files, dataset.identity.Files)
	}
	return err
}
