package workspace

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/selfplay/league"
)

// These bound a scan.
const (
	maxDepth   = 6
	maxFolders = 5000
	maxEntries = 1000 // of each kind
)

// Contents lists what a workspace holds, by paths with slashes.
type Contents struct {
	Runs     []Run     `json:"runs"`
	Models   []Model   `json:"models"`
	Datasets []Dataset `json:"datasets"`
	Leagues  []string  `json:"leagues"`
	// Cut says that there was more to search than the limits allow.
	Cut bool `json:"cut"`

	tablebases []string
}

// Dataset is a folder of episodes.
type Dataset struct {
	Path   string   `json:"path"`
	Game   string   `json:"game"`
	Agents []string `json:"agents"`
	// Preset names the game of draughts that has the same play, if any.
	Preset string `json:"preset,omitempty"`
	// Episodes is 0 while it is unfinished.
	Episodes int `json:"episodes"`
	// Live says that a running command adds to it.
	Live bool `json:"live"`
	// Problem says why it cannot be read.
	Problem string `json:"problem,omitempty"`

	identity env.Identity
}

// Scan searches the nearest folders first. It skips hidden ones, and follows no link.
func (w *Workspace) Scan(ctx context.Context) (Contents, error) {
	c := Contents{Runs: []Run{}, Models: []Model{}, Datasets: []Dataset{}, Leagues: []string{}}
	root, err := os.OpenRoot(w.dir)
	if err != nil {
		return c, nil // what cannot be read is not offered
	}
	defer func() { _ = root.Close() }()
	queue := []string{"."}
	for at := 0; at < len(queue) && ctx.Err() == nil; at++ {
		name := queue[at]
		entries := list(root, name)
		w.examine(name, entries, &c)
		for _, entry := range entries {
			switch {
			case strings.HasPrefix(entry.Name(), "."):
			case entry.Type().IsRegular() && rundir.IsONNX(entry.Name()):
				c.Cut = c.Cut || len(c.Models) == maxEntries
				if len(c.Models) < maxEntries && ctx.Err() == nil {
					c.Models = append(c.Models, w.describeModel(root, path.Join(name, entry.Name())))
				}
			case !entry.IsDir():
			case len(queue) == maxFolders:
				c.Cut = true
			case strings.Count(name, "/")+1 < maxDepth:
				queue = append(queue, path.Join(name, entry.Name()))
			}
		}
	}
	slices.SortFunc(c.Runs, func(a, b Run) int { return cmp.Or(b.saved.Compare(a.saved), cmp.Compare(a.Path, b.Path)) })
	return c, ctx.Err()
}

func (w *Workspace) examine(name string, entries []fs.DirEntry, c *Contents) {
	dir := filepath.Join(w.dir, name)
	holds := func(pattern string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
			matched, _ := path.Match(pattern, entry.Name())
			return matched
		})
	}
	switch {
	case max(len(c.Runs), len(c.Datasets), len(c.Leagues)) == maxEntries:
		c.Cut = true
	case holds(filepath.Base(rundir.Dir(dir).Checkpoint())):
		c.Runs = append(c.Runs, w.Run(name))
	case holds("*.json") && league.Exists(dir):
		c.Leagues = append(c.Leagues, name)
	case holds("*.wdl") && tablebase.Exists(dir):
		c.tablebases = append(c.tablebases, name)
	case holds("shard-*.gry"):
		c.Datasets = append(c.Datasets, w.describeDataset(name))
	}
}

func (w *Workspace) describeDataset(name string) Dataset {
	d := Dataset{Path: name, Agents: []string{}}
	reader, err := w.Dataset(name)
	if err != nil {
		d.Problem = w.Relative(err.Error())
		return d
	}
	if !reader.Summary().Unfinished {
		d.Episodes, _ = reader.Len() // the manifest has it
	}
	d.identity, d.Live = reader.Header().Game, w.inUse(name)
	d.Preset = w.preset(d.identity)
	d.Game, d.Agents = d.identity.Name, append(d.Agents, reader.Header().Agents...)
	return d
}

// Dataset opens the dataset at a name.
func (w *Workspace) Dataset(name string) (*datasets.Reader, error) {
	dir, err := w.Resolve(name)
	if err != nil {
		return nil, err
	}
	return datasets.Open(dir)
}
