//go:build unix

package models

import (
	"syscall"
	"time"
)

// cpuTime is the process's time on a CPU, which other programs disturb less than the clock.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
