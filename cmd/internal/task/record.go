package task

import (
	"cmp"
	"context"
	"time"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/selfplay"
)

// DefaultEpisodes is the size of a new dataset.
const DefaultEpisodes = 1000

// Recording sums up a dataset after self-play.
type Recording struct {
	Game       string    `json:"game"`
	Agents     []string  `json:"agents"`
	Episodes   int       `json:"episodes"`
	Resumed    int       `json:"resumed"`
	Steps      int       `json:"steps"`
	Truncated  int       `json:"truncated"`
	MeanReturn []float64 `json:"mean_return"`
	Bytes      int64     `json:"bytes"`
	Seconds    float64   `json:"seconds"`
	Out        string    `json:"out"`
	datasets.Diversity
}

// Record is selfplay.Record, with cfg's Episodes and Progress filled in. If
// episodes is nil, it plays what a resumed dataset was to hold, or the default.
func Record(ctx context.Context, cfg selfplay.Config, episodes *int, progress func(done, total int)) (Recording, error) {
	cfg.Episodes = DefaultEpisodes
	if episodes != nil {
		cfg.Episodes = *episodes
	} else if cfg.Resume {
		if reader, err := datasets.Open(cfg.Out); err == nil { // Record reports any error
			cfg.Episodes = cmp.Or(reader.Planned(), DefaultEpisodes)
		}
	}
	cfg.Progress = func(done, _ int) { progress(done, cfg.Episodes) }
	start := time.Now()
	result, err := selfplay.Record(ctx, cfg)
	r := Recording{
		Game: cfg.Game.Spec().Name, Episodes: result.Episodes, Resumed: result.Resumed, Steps: result.Steps, Truncated: result.Truncated,
		MeanReturn: result.MeanReturn, Bytes: result.Bytes, Seconds: time.Since(start).Seconds(), Out: cfg.Out, Diversity: result.Diversity,
	}
	for _, player := range cfg.Players {
		r.Agents = append(r.Agents, player.Name)
	}
	return r, err
}
