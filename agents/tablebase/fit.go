package tablebase

import (
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/gry/gry/internal/input"
)

const (
	// diskPerIndex is in bytes, and at the high end of what the presets take.
	diskPerIndex = 0.7
	// memoryPerIndex is a cell, and its share of the compressed blocks.
	memoryPerIndex = 4 + diskPerIndex
	gib            = 1 << 30
)

// largest returns the most indices that are solved together.
func (b *builder) largest(pieces int) (size int64) {
	for _, pair := range withTwins(b.indexer.materials(pieces)) {
		size = max(size, int64(len(pair))*b.indexer.size(pair[0]))
	}
	return size
}

// checkFit compares estimates of the build's memory and files with the room that there is. A system that will not say has room.
func (b *builder) checkFit() error {
	var files float64
	for _, m := range b.indexer.materials(b.config.Pieces) {
		if _, err := os.Stat(b.newTable(m).wdl.path); err != nil {
			files += diskPerIndex * float64(b.indexer.size(m))
		}
	}
	memory := memoryPerIndex*float64(b.largest(b.config.Pieces)) + min(files, cacheBytes)
	refuse := func(room float64, what string) error {
		return input.Errorf("a tablebase of %s with %d pieces needs about %.1f GiB of memory and %.1f GiB of disk, and there are %.1f GiB of %s; ask for fewer pieces",
			b.game.Spec().Name, b.config.Pieces, memory/gib, files/gib, room/gib, what)
	}
	room := float64(debug.SetMemoryLimit(-1))
	if system, err := mem.VirtualMemory(); err == nil {
		room = min(room, float64(system.Available))
	}
	if files > 0 && memory > room {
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
