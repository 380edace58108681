// Package threads holds what all parallel work shares.
package threads

import (
	"runtime"

	"github.com/gry/gry/internal/input"
)

const maxWorkers = 1024

// Check refuses a number of workers that is out of range.
func Check(workers int) error {
	if workers < 0 || workers > maxWorkers {
		return input.Errorf("the number of workers must be 0 to %d, not %d", maxWorkers, workers)
	}
	return nil
}

// Count resolves a number of workers, where 0 means one for each core.
func Count(workers int) int {
	if workers <= 0 {
		return min(runtime.GOMAXPROCS(0), maxWorkers)
	}
	return workers
}
