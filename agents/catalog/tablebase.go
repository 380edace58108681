package catalog

import (
	"path/filepath"

	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
)

// Tablebase opens the game's tablebase in a folder, once for all who ask, so that they share its cache.
func (o *Opener) Tablebase(dir string) (*tablebase.Tablebase, error) {
	if o.Confined {
		return nil, input.Errorf("a tablebase is not allowed here, as it opens a path")
	}
	key := filepath.Clean(dir)
	if o.tablebases[key] == nil {
		t, err := tablebase.Open(dir, o.Game)
		if err != nil {
			return nil, err
		}
		if o.tablebases == nil {
			o.tablebases = map[string]*tablebase.Tablebase{}
		}
		o.tablebases[key] = t
	}
	return o.tablebases[key], nil
}

func (r *request) tablebaseOption(help string) option.Option {
	return option.Text("tablebase", help, &r.tablebaseDir)
}

// tablebase returns the one that the agent's name gives, or nil.
func (r *request) tablebase() (*tablebase.Tablebase, error) {
	if !r.named.Has("tablebase") {
		return nil, nil
	}
	t, err := r.Tablebase(r.tablebaseDir)
	if err == nil {
		r.contents["tablebase"] = t.ID()
	}
	return t, err
}
