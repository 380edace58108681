package main

// #include <stdint.h>
// #include <stdlib.h>
import "C"

import "unsafe"

// gryCall runs the named method. The caller frees the reply with gryFree.
//
//export gryCall
func gryCall(method *C.char, handle C.uint64_t, arguments *C.char) *C.char {
	return C.CString(reply(func() (any, error) {
		return call(C.GoString(method), uint64(handle), []byte(C.GoString(arguments)))
	}))
}

// gryOperate runs an operation on an object, and returns NULL or a reply as gryCall does. arrays
// points at count pairs of an address and a length in bytes. They must stay
// valid until it returns or, if it replies with a job, until that is released.
//
//export gryOperate
func gryOperate(handle C.uint64_t, kind C.int, seed C.uint64_t, arrays unsafe.Pointer, count C.int) *C.char {
	text := reply(func() (any, error) {
		return operate(uint64(handle), operation(kind), uint64(seed), unsafe.Slice((*array)(arrays), count))
	})
	if text == "" {
		return nil
	}
	return C.CString(text)
}

//export gryFree
func gryFree(text unsafe.Pointer) { C.free(text) }
