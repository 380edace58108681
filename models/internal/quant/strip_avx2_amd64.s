#include "go_asm.h"
#include "textflag.h"

#define VECTOR 32
#define XOR VPXOR
#define STRIP(op) op(0, Y0, Y1, Y2, Y3); op(32, Y4, Y5, Y6, Y7)
#define T0 Y8
#define T1 Y9
#define T2 Y10
#define T3 Y11
#define T4 Y12
#define PAIR0 Y13
#define PAIR1 Y14
#define ONES Y15

#include "strip_amd64.h"

// func packAVX2(dst []int8, stripBytes int, x, factors []float32)
TEXT ·packAVX2(SB), NOSPLIT, $0-80
	MOVQ dst_base+0(FP), DI
	MOVQ stripBytes+24(FP), DX
	MOVQ x_base+32(FP), SI
	MOVQ x_len+40(FP), CX
	MOVQ factors_base+56(FP), BX
	PACK_ROW
	RET

// func multiplyAVX2(p *product)
TEXT ·multiplyAVX2(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), DI
	MULTIPLY
	RET
