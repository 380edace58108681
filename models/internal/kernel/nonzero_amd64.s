#include "textflag.h"

// Both routines take eight elements at a time with no branch: they store eight
// entries, the wanted ones first, and count only those. DI is index, DX the
// count and R9 the table of places. Y2 is where the eight start, in every lane.

#define START \
	XORL         DX, DX;     \
	MOVL         $8, AX;     \
	VMOVD        AX, X3;     \
	VPBROADCASTD X3, Y3;     \
	VPXOR        Y2, Y2, Y2; \
	VPXOR        Y4, Y4, Y4

// LIST stores the places of BX's set bits, and leaves them, from 0 to 7, in Y1.
#define LIST \
	VPMOVZXBD (R9)(BX*8), Y1; \
	VPADDD    Y1, Y2, Y5;     \
	VMOVDQU   Y5, (DI)(DX*4); \
	VPADDD    Y3, Y2, Y2;     \
	POPCNTL   BX, BX

// func nonZeroAVX2(index []int32, value, x []float32, places *[256][8]uint8) int
TEXT ·nonZeroAVX2(SB), NOSPLIT, $0-88
	MOVQ index_base+0(FP), DI
	MOVQ value_base+24(FP), R8
	MOVQ x_base+48(FP), SI
	MOVQ x_len+56(FP), CX
	MOVQ places+72(FP), R9
	START
	JMP  test

eight:
	VMOVUPS   (SI), Y0
	VCMPPS    $4, Y4, Y0, Y1 // not equal, or NaN
	VMOVMSKPS Y1, BX
	LIST
	VPERMPS   Y0, Y1, Y0
	VMOVUPS   Y0, (R8)(DX*4)
	ADDQ      BX, DX
	ADDQ      $32, SI

test:
	SUBQ $8, CX
	JGE  eight
	MOVQ DX, ret+80(FP)
	VZEROUPPER
	RET

// func nonZeroPlacesAVX2(index []int32, x []byte, places *[256][8]uint8) int
TEXT ·nonZeroPlacesAVX2(SB), NOSPLIT, $0-64
	MOVQ index_base+0(FP), DI
	MOVQ x_base+24(FP), SI
	MOVQ x_len+32(FP), CX
	MOVQ places+48(FP), R9
	START
	JMP  test

eight:
	VMOVQ     (SI), X0
	VPCMPEQB  X4, X0, X0
	VPMOVMSKB X0, BX
	XORL      $0xffff, BX
	LIST
	ADDQ      BX, DX
	ADDQ      $8, SI

test:
	SUBQ $8, CX
	JGE  eight
	MOVQ DX, ret+56(FP)
	VZEROUPPER
	RET
