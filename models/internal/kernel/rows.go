package kernel

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Add adds x to dst, which is padded.
func Add(dst, x []float32) {
	row := View(x, 1, len(dst), len(dst))
	SumRows(dst, dst, &row, []int32{0}, []float32{1}, NoFloor)
}

// SumRows sets dst to max(floor, start + Σ scale[i]·m[index[i]]).
func SumRows(dst, start []float32, m *Matrix, index []int32, scale []float32, floor Floor) {
	m.mustHaveRows(len(dst))
	sumRows(dst, start[:len(dst)], m.Data, m.RowStep, index, scale[:len(index)], floor)
}

// DotRows sets dst[i] to the dot product of x and m[index[i]].
func DotRows(dst []float32, m *Matrix, index []int32, x []float32) {
	m.mustHaveRows(len(x))
	dotRows(dst[:len(index)], m.Data, m.RowStep, index, x)
}

// NonZero lists the places and values of x's non-zero elements, and counts them.
// x is padded, and both lists have room for all of it.
func NonZero(index []int32, value, x []float32) int {
	return nonZero(index[:len(x)], value[:len(x)], padded(x))
}

// NonZeroBytes is NonZero for the products x[i]·scale[i], and any length.
func NonZeroBytes(index []int32, value []float32, x []byte, scale []float32) int {
	whole := len(x) &^ 7
	count := nonZeroPlaces(index[:whole], x[:whole])
	for at := whole; at < len(x); at++ {
		index[count] = int32(at)
		count += int(min(x[at], 1))
	}
	value, scale = value[:count], scale[:len(x)]
	for i, at := range index[:count] {
		value[i] = float32(x[at]) * scale[at]
	}
	return count
}

func nonZeroPortable(index []int32, value, x []float32) (count int) {
	for i, v := range x {
		index[count], value[count] = int32(i), v
		magnitude := math.Float32bits(v) << 1
		count += int((magnitude | -magnitude) >> 31) // a branch here would be a coin toss
	}
	return count
}

// nonZeroPlacesPortable takes a multiple of eight bytes.
func nonZeroPlacesPortable(index []int32, x []byte) (count int) {
	const low7 = 0x7f7f7f7f7f7f7f7f
	for base := 0; base < len(x); base += 64 {
		var set uint64
		block := x[base:min(base+64, len(x))]
		for i := 0; i+8 <= len(block); i += 8 {
			word := binary.LittleEndian.Uint64(block[i:])
			tops := (word&low7 + low7 | word) &^ low7 // each non-zero byte's top bit
			set |= tops >> 7 * 0x0102040810204080 >> 56 << (i & 63)
		}
		for ; set != 0; set &= set - 1 {
			index[count] = int32(base + bits.TrailingZeros64(set))
			count++
		}
	}
	return count
}
