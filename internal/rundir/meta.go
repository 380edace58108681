package rundir

import (
	"encoding/json"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/textfile"
)

// Meta is what a run notes in a checkpoint.
type Meta struct {
	Game      env.Identity `json:"game"`
	Algorithm string       `json:"algorithm"`
	Steps     int          `json:"steps"`
	Episodes  int          `json:"episodes"`
	Seconds   float64      `json:"seconds"`
	// Done is the share of the training that is done, from 0 to 1.
	Done float64 `json:"done"`
	// Discount is the γ of the value targets, or 0 if they have none of their own.
	Discount float64 `json:"discount,omitempty"`
	// Run is what resuming needs. Snapshots leave it out.
	Run json.RawMessage `json:"run,omitempty"`
}

// ParseMeta reads a checkpoint's metadata. The result is empty if no run wrote it.
func ParseMeta(data []byte) (meta Meta) {
	if json.Unmarshal(data, &meta) != nil {
		return Meta{}
	}
	var run struct {
		Version int    `json:"version"`
		Config  string `json:"config"`
	}
	if meta.Discount == 0 && json.Unmarshal(meta.Run, &run) == nil && run.Version == 1 {
		meta.Discount = configDiscount([]byte(run.Config))
	}
	return meta
}

// SnapshotDiscount returns the discount of a snapshot of run format 1, which only
// the config.toml of the run around it holds. It is 0 if there is none.
func SnapshotDiscount(path string) float64 {
	folder := filepath.Dir(path)
	if filepath.Base(folder) != snapshotsFolder {
		return 0
	}
	config, err := textfile.Read(Dir(filepath.Dir(folder)).Config())
	if err != nil {
		return 0
	}
	return configDiscount([]byte(config))
}

func configDiscount(text []byte) float64 {
	var config struct {
		Algo           string
		PPO, AlphaZero struct{ Discount float64 }
	}
	if toml.Unmarshal(text, &config) != nil {
		return 0
	}
	return map[string]float64{"ppo": config.PPO.Discount, "alphazero": config.AlphaZero.Discount}[config.Algo]
}
