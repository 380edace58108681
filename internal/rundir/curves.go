package rundir

import (
	"encoding/json"
	"io"
	"os"

	"github.com/gry/gry/internal/safefile"
)

// maxMetricsBytes is thousands of times what a run writes.
const maxMetricsBytes = 64 << 20

// Point is one measurement.
type Point struct {
	Seconds float64 `json:"seconds"`
	Value   float64 `json:"value"`
	Steps   int     `json:"steps"`
}

// Curves returns the run's measurements by key. It reads as far as it can, for
// the run may be writing them.
func (d Dir) Curves() map[string][]Point {
	curves := map[string][]Point{}
	if info, err := os.Stat(d.Metrics()); err != nil || !info.Mode().IsRegular() {
		return curves
	}
	file, err := safefile.Open(d.Metrics())
	if err != nil {
		return curves
	}
	defer func() { _ = file.Close() }()
	for lines := json.NewDecoder(io.LimitReader(file, maxMetricsBytes)); ; {
		var line map[string]float64
		if lines.Decode(&line) != nil {
			return curves
		}
		for key, value := range line {
			if key != "steps" && key != "seconds" && key != "time" && key != "episodes" {
				curves[key] = append(curves[key], Point{line["seconds"], value, int(line["steps"])})
			}
		}
	}
}
