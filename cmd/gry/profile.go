package main

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"

	"github.com/spf13/pflag"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

// profiler writes the pprof profiles of one command.
type profiler struct {
	cpuPath, memoryPath string
	cpu, memory         *safefile.File
}

func (p *profiler) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&p.cpuPath, "cpuprofile", "", "write a CPU profile to this `file`, for go tool pprof")
	flags.StringVar(&p.memoryPath, "memprofile", "", "write a profile of memory allocations to this `file`, for go tool pprof")
}

// start creates the files, so that a bad path is refused before the work.
func (p *profiler) start() error {
	if p.cpuPath != "" && filepath.Clean(p.cpuPath) == filepath.Clean(p.memoryPath) {
		return input.Errorf("--cpuprofile and --memprofile need two files")
	}
	cpu, err := createProfile("cpuprofile", p.cpuPath)
	if err != nil {
		return err
	}
	memory, err := createProfile("memprofile", p.memoryPath)
	if err == nil && cpu != nil {
		err = pprof.StartCPUProfile(cpu)
	}
	if err == nil {
		p.cpu, p.memory = cpu, memory
		return nil
	}
	for _, file := range []*safefile.File{cpu, memory} {
		if file != nil {
			file.Discard()
		}
	}
	return err
}

// createProfile returns nil for no path.
func createProfile(flag, path string) (*safefile.File, error) {
	if path == "" {
		return nil, nil
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, input.Errorf("--%s: %s is not a plain file", flag, path)
	}
	if !replaceable(path) {
		return nil, input.Errorf("--%s: %s exists, and is not an earlier profile", flag, path)
	}
	file, err := safefile.Create(path)
	if err != nil {
		return nil, input.Errorf("--%s: %w", flag, err)
	}
	return file, nil
}

// replaceable reports whether a path holds nothing, or gzip as a profile is.
func replaceable(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true // or creating it will say why not
	}
	defer func() { _ = file.Close() }()
	_, err = gzip.NewReader(file)
	return err == nil || errors.Is(err, io.EOF)
}

// stop writes the profiles that were started.
func (p *profiler) stop() error {
	var cpuErr, memoryErr error
	if p.cpu != nil {
		pprof.StopCPUProfile()
		cpuErr = p.cpu.Commit()
	}
	if p.memory != nil {
		memoryErr = p.writeMemory()
	}
	return errors.Join(cpuErr, memoryErr)
}

func (p *profiler) writeMemory() error {
	defer p.memory.Discard()
	runtime.GC() // the profile counts only up to the last collection
	if err := pprof.Lookup("allocs").WriteTo(p.memory, 0); err != nil {
		return fmt.Errorf("--memprofile: %w", err)
	}
	return p.memory.Commit()
}
