#include "textflag.h"

// QUAD stores four rows of eight floats: four floats at offset, from each of
// the eight rows of src. Rows 0 to 3 start at SI, and rows 4 to 7 at R8.
#define QUAD(offset) \
	VMOVUPS     offset(SI), X0;               \
	VMOVUPS     offset(SI)(DX*1), X1;         \
	VMOVUPS     offset(SI)(DX*2), X2;         \
	VMOVUPS     offset(SI)(R9*1), X3;         \
	VINSERTF128 $1, offset(R8), Y0, Y0;       \
	VINSERTF128 $1, offset(R8)(DX*1), Y1, Y1; \
	VINSERTF128 $1, offset(R8)(DX*2), Y2, Y2; \
	VINSERTF128 $1, offset(R8)(R9*1), Y3, Y3; \
	VUNPCKLPS   Y1, Y0, Y4;                   \
	VUNPCKHPS   Y1, Y0, Y5;                   \
	VUNPCKLPS   Y3, Y2, Y6;                   \
	VUNPCKHPS   Y3, Y2, Y7;                   \
	VUNPCKLPD   Y6, Y4, Y0;                   \
	VUNPCKHPD   Y6, Y4, Y1;                   \
	VUNPCKLPD   Y7, Y5, Y2;                   \
	VUNPCKHPD   Y7, Y5, Y3;                   \
	VMOVUPS     Y0, (DI);                     \
	VMOVUPS     Y1, (DI)(BX*1);               \
	VMOVUPS     Y2, (DI)(BX*2);               \
	VMOVUPS     Y3, (DI)(R10*1);              \
	LEAQ        (DI)(BX*4), DI

// func transposeVector(dst []float32, dstRow int, src []float32, srcRow, n int)
TEXT ·transposeVector(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dstRow+24(FP), BX
	MOVQ src_base+32(FP), SI
	MOVQ srcRow+56(FP), DX
	MOVQ n+64(FP), CX
	SHLQ $2, BX
	SHLQ $2, DX
	LEAQ (SI)(DX*4), R8
	LEAQ (DX)(DX*2), R9
	LEAQ (BX)(BX*2), R10
	JMP  test

block:
	QUAD(0)
	QUAD(16)
	ADDQ $32, SI
	ADDQ $32, R8

test:
	SUBQ $8, CX
	JGE  block
	VZEROUPPER
	RET

// func copyStripVector(dst []float32, dstRow int, src []float32, srcRow, n int)
TEXT ·copyStripVector(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dstRow+24(FP), BX
	MOVQ src_base+32(FP), SI
	MOVQ srcRow+56(FP), DX
	MOVQ n+64(FP), CX
	JMP  test

row:
	VMOVUPS (SI), Y0
	VMOVUPS 32(SI), Y1
	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	LEAQ    (SI)(DX*4), SI
	LEAQ    (DI)(BX*4), DI

test:
	DECQ CX
	JGE  row
	VZEROUPPER
	RET
