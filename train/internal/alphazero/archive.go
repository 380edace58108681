package alphazero

import (
	"fmt"
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/train/internal/learn"
)

// archive is the dataset of the self-play games. It is opened by the first
// episode, and then cut back to those that the run's checkpoint counts.
type archive struct {
	dir      string
	header   datasets.Header
	writer   *datasets.Writer
	episodes int
}

func newArchive(setup learn.Setup, cfg Config, dir string) archive {
	name := fmt.Sprintf("alphazero:sims=%d", cfg.Simulations)
	return archive{dir: dir, header: datasets.NewHeader(setup.Game, []string{name}, setup.Seed)}
}

func (a *archive) open() (err error) {
	if a.writer == nil {
		a.writer, err = datasets.AppendAfter(a.dir, a.header, a.episodes)
	}
	return err
}

func (a *archive) write(episodes []*datasets.Episode) error {
	for _, e := range episodes {
		if err := a.open(); err != nil {
			return err
		}
		e.Agents = slices.Repeat(a.header.Agents, a.header.Players)
		if err := a.writer.Write(e); err != nil {
			return err
		}
		a.episodes++
	}
	return nil
}

func (a *archive) sync() error {
	if a.writer == nil {
		return nil
	}
	return a.writer.Sync()
}

func (a *archive) finish() error {
	if a.writer == nil {
		return nil
	}
	defer a.close()
	return a.writer.Finish()
}

func (a *archive) close() {
	if a.writer != nil {
		_ = a.writer.Close() // what it fails to store, no checkpoint counts
		a.writer = nil
	}
}
