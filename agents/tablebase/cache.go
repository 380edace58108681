package tablebase

import (
	"sync"
	"sync/atomic"
)

// cacheBytes bounds the blocks that a tablebase keeps in memory.
const cacheBytes = 256 << 20

// cache drops the oldest blocks first. A hit takes no lock.
type cache struct {
	mutex sync.Mutex
	room  int
	slots []*atomic.Pointer[[]byte]
}

// block returns the block that holds an index.
func (c *cache) block(f *file, index int64) ([]byte, error) {
	slot := &f.cached[index/blockSize]
	if data := slot.Load(); data != nil {
		return *data, nil
	}
	data, err := f.read(int(index / blockSize))
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if slot.CompareAndSwap(nil, &data) {
		c.slots, c.room = append(c.slots, slot), c.room-len(data)
	}
	for c.room < 0 {
		c.room += len(*c.slots[0].Swap(nil))
		c.slots = c.slots[1:]
	}
	return data, nil
}
