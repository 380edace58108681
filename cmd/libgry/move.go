package main

import (
	"fmt"
	"unsafe"
)

// moveKind has its twin in python/src/gry/_library.py.
type moveKind int

const (
	moveReset moveKind = iota
	moveStep
	moveSample
	moveMasks
	moveQuestion
	moveAnswer
)

// mover is an object that works on Python's arrays. A move's result is nil, or
// the handle of a job that goes on with it.
type mover interface {
	move(kind moveKind, seed uint64, arrays *arrays) (any, error)
}

func move(handle uint64, kind moveKind, seed uint64, list []array) (any, error) {
	m, err := lookUp[mover](handle)
	if err != nil {
		return nil, err
	}
	return m.move(kind, seed, &arrays{list: list})
}

// array is memory that Python owns.
type array struct {
	data  unsafe.Pointer
	bytes uintptr
}

// arrays hands out a move's arrays in order. Check err before using any.
type arrays struct {
	list []array
	err  error
}

func take[T any](a *arrays, name string, length int) []T {
	var element T
	if want := uintptr(length) * unsafe.Sizeof(element); a.err == nil && (len(a.list) == 0 || a.list[0].bytes != want) {
		a.err = fmt.Errorf("the array of %s must have %d bytes", name, want)
	}
	if a.err != nil {
		return nil
	}
	data := a.list[0].data
	a.list = a.list[1:]
	return unsafe.Slice((*T)(data), length)
}
