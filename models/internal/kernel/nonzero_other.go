//go:build !amd64

package kernel

func nonZero(index []int32, value, x []float32) int { return nonZeroPortable(index, value, x) }

func nonZeroPlaces(index []int32, x []byte) int { return nonZeroPlacesPortable(index, x) }
