package main

import (
	"errors"
	"sync"
	"sync/atomic"
)

// object is what Python holds a handle to.
type object interface{ close() error }

var (
	objects    sync.Map
	lastHandle atomic.Uint64
)

func hold(o object) uint64 {
	handle := lastHandle.Add(1)
	objects.Store(handle, o)
	return handle
}

func lookUp[T any](handle uint64) (T, error) {
	found, _ := objects.Load(handle)
	o, ok := found.(T)
	if !ok {
		return o, errors.New("the object is closed, or of another kind")
	}
	return o, nil
}

// release closes an object. A second release does nothing.
func release(handle uint64) error {
	if o, ok := objects.LoadAndDelete(handle); ok {
		return o.(object).close()
	}
	return nil
}
