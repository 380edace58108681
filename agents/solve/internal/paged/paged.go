// Package paged holds an array that grows without copying, so that its peak
// memory is its size.
package paged

const (
	pageBits = 12
	pageSize = 1 << pageBits
)

// Array is an endless array of zero values. Its elements never move.
type Array[T any] struct{ pages []*[pageSize]T }

// At returns element i. Once it exists, concurrent calls are safe.
func (a *Array[T]) At(i int32) *T {
	for int(i>>pageBits) >= len(a.pages) {
		a.pages = append(a.pages, new([pageSize]T))
	}
	return &a.pages[i>>pageBits][i&(pageSize-1)]
}
