// Package metrics writes a run's measurements as JSON Lines and as TensorBoard events.
package metrics

import (
	"encoding/json"
	"io"
	"maps"
)

// Record holds what was measured at one moment of a run.
type Record struct {
	Steps   int     `json:"steps"`
	Seconds float64 `json:"seconds"`
	// Time is in seconds since 1970.
	Time   float64            `json:"time"`
	Values map[string]float64 `json:"values"`
}

// WriteLines writes each record as one flat JSON object.
func WriteLines(w io.Writer, records []Record) error {
	encoder := json.NewEncoder(w)
	for _, r := range records {
		line := map[string]float64{"steps": float64(r.Steps), "seconds": r.Seconds, "time": r.Time}
		maps.Copy(line, r.Values)
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return nil
}
