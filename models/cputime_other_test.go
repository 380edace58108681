//go:build !unix

package models

import "time"

var started = time.Now()

// cpuTime falls back on the clock.
func cpuTime() time.Duration { return time.Since(started) }
