// Package threads holds what all parallel work shares.
package threads

import (
	"fmt"
	"runtime"

	"github.com/gry/gry/internal/input"
)

const most = 1024

// Check refuses a number of workers that is out of range.
func Check(workers int) error {
	if workers < 0 || workers > most {
		return input.Errorf("the number of workers must be 0 to %d, not %d", most, workers)
	}
	return nil
}

// Count resolves a number of workers, where 0 means one for each core.
func Count(workers int) int {
	if workers <= 0 {
		return min(runtime.GOMAXPROCS(0), most)
	}
	return workers
}

// Catch turns a panic into an error: games and agents may be the user's own.
func Catch(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return f()
}
