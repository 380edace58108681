package kernel

import "golang.org/x/sys/cpu"

// AVX-512 has a tile of its own, where nearly all the arithmetic is. The other
// routines wait on memory, and use AVX2 at both levels.

func supported() []level {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasPOPCNT:
		return []level{portable}
	case cpu.X86.HasAVX512F:
		return []level{portable, avx2, avx512}
	}
	return []level{portable, avx2}
}

func runTile(l level, width int, t *tile) {
	switch {
	case l == portable:
		tilePortable(t)
	case width == Lanes:
		tileAVX2(t)
	default:
		tileAVX512(t)
	}
}

func nonZero(index []int32, value, x []float32) int {
	if active == portable {
		return nonZeroPortable(index, value, x)
	}
	return nonZeroAVX2(index, value, x, &setBits)
}

func nonZeroPlaces(index []int32, x []byte) int {
	if active == portable {
		return nonZeroPlacesPortable(index, x)
	}
	return nonZeroPlacesAVX2(index, x, &setBits)
}

// setBits lists the places of each byte's set bits.
var setBits = func() (table [256][8]uint8) {
	for set := range table {
		count := 0
		for place := range uint8(8) {
			if set>>place&1 != 0 {
				table[set][count] = place
				count++
			}
		}
	}
	return table
}()

//go:noescape
func tileAVX2(t *tile)

//go:noescape
func tileAVX512(t *tile)

//go:noescape
func nonZeroAVX2(index []int32, value, x []float32, places *[256][8]uint8) int

//go:noescape
func nonZeroPlacesAVX2(index []int32, x []byte, places *[256][8]uint8) int
