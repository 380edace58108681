#include "go_asm.h"
#include "textflag.h"

#define VECTOR 64
#define XOR VPXORD
#define STRIP(op) op(0, Z0, Z1, Z2, Z3)
#define T0 Z8
#define T1 Z9
#define T2 Z10
#define T3 Z11
#define T4 Z12
#define PAIR0 Z13
#define PAIR1 Z14
#define ONES Z15

#include "strip_amd64.h"

// func packAVX512(dst []int8, stripBytes int, x, factors []float32)
TEXT ·packAVX512(SB), NOSPLIT, $0-80
	MOVQ dst_base+0(FP), DI
	MOVQ stripBytes+24(FP), DX
	MOVQ x_base+32(FP), SI
	MOVQ x_len+40(FP), CX
	MOVQ factors_base+56(FP), BX
	PACK_ROW
	RET

// func multiplyAVX512(p *product)
TEXT ·multiplyAVX512(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), DI
	MULTIPLY
	RET
