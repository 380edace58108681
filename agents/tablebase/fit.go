package tablebase

import (
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/gry/gry/internal/input"
)

const (
	// diskPerIndex is in bytes, and at the high end of what the presets take.
	diskPerIndex = 0.7
	// memoryPerIndex is a cell, and its share of the compressed blocks.
	memoryPerIndex = 4 + diskPerIndex
	// garbageFactor is how far the heap may grow past what is in use.
	garbageFactor = 2
)

// largest returns the most indices that are solved together.
func (b *builder) largest(pairs [][]material) (size int64) {
	for _, pair := range pairs {
		size = max(size, int64(len(pair))*b.indexer.size(pair[0]))
	}
	return size
}

// checkFit compares estimates of the memory and files that some pairs need with the room that there is. A system that will not say has room.
func (b *builder) checkFit(pairs [][]material) error {
	if len(pairs) == 0 {
		return nil
	}
	var files, decoded float64
	for _, m := range slices.Concat(pairs...) {
		files += diskPerIndex * float64(b.indexer.size(m))
	}
	for m := range b.tables {
		decoded += (1 + maxPlanes) * float64(b.indexer.size(m))
	}
	memory := garbageFactor * (memoryPerIndex*float64(b.largest(pairs)) + min(decoded, cacheBytes))
	refuse := func(room float64, what string) error {
		return input.Errorf("a tablebase of %s with %d pieces needs up to %s of memory and %s of disk, and there are %s of %s",
			b.game.Spec().Name, pairs[len(pairs)-1][0].pieces(), inBytes(memory), inBytes(files), inBytes(room), what)
	}
	room := float64(debug.SetMemoryLimit(-1))
	if system, err := mem.VirtualMemory(); err == nil {
		room = min(room, float64(system.Available))
	}
	if memory > room {
		return refuse(room, "memory")
	}
	for dir := b.dir; ; dir = filepath.Dir(dir) {
		usage, err := disk.Usage(dir)
		if err == nil && files > float64(usage.Free) {
			return refuse(float64(usage.Free), "disk")
		}
		if err == nil || dir == filepath.Dir(dir) {
			return nil
		}
	}
}

func inBytes(n float64) string {
	if n < 1<<30 {
		return fmt.Sprintf("%.1f MiB", n/(1<<20))
	}
	return fmt.Sprintf("%.1f GiB", n/(1<<30))
}
