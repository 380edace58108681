#include "go_asm.h"
#include "textflag.h"

// Baseline ARMv8 instructions that Go's assembler lacks. Operands are register
// numbers, with the result last. Adding UPPER takes a register's upper half.
#define OP(code, m, n, d) WORD $((code) | (m)<<16 | (n)<<5 | (d))
#define UPPER 0x40000000
#define SMULL8 0x0e20c000
#define SMLAL8 0x0e208000
#define SADDW16 0x0e601000
#define SQXTN32 0x0e614800
#define SQXTN16 0x0e214800
#define UMAX32 0x6ea06400
#define UMAXV32 0x6eb0a800
#define FABS32 0x4ea0f800
#define FADD32 0x4e20d400
#define FMUL32 0x6e20dc00
#define FMAX32 0x4e20f400
#define FCVTNS32 0x4e21a800
#define SCVTF32 0x4e21d800

// EACH applies an instruction to four registers from d, in place. Its other operand is m, m+step, ….
#define EACH(code, m, step, d) \
	OP(code, m, d, d);            \
	OP(code, m+step, d+1, d+1);   \
	OP(code, m+2*step, d+2, d+2); \
	OP(code, m+3*step, d+3, d+3)

#define FLOATS0 [V0.S4, V1.S4, V2.S4, V3.S4]
#define FLOATS4 [V4.S4, V5.S4, V6.S4, V7.S4]

// NARROW rounds the sixteen floats of V0 to V3, and stores them as bytes at R0, which moves on.
#define NARROW \
	EACH(FCVTNS32, 0, 0, 0);    \
	OP(SQXTN32, 0, 0, 0);       \
	OP(SQXTN32+UPPER, 0, 1, 0); \
	OP(SQXTN32, 0, 2, 2);       \
	OP(SQXTN32+UPPER, 0, 3, 2); \
	OP(SQXTN16, 0, 0, 0);       \
	OP(SQXTN16+UPPER, 0, 2, 0); \
	VST1.P [V0.B16], 16(R0)

// func raiseNEON(largest, x []float32)
TEXT ·raiseNEON(SB), NOSPLIT, $0-48
	MOVD largest_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD x_len+32(FP), R2

sixteen:
	VLD1.P 64(R1), FLOATS0
	VLD1   (R0), FLOATS4
	EACH(FABS32, 0, 0, 0)
	EACH(UMAX32, 4, 1, 0)
	VST1.P FLOATS0, 64(R0)
	SUBS   $16, R2
	BGT    sixteen
	RET

// func largestNEON(x []float32) float32
TEXT ·largestNEON(SB), NOSPLIT, $0-28
	MOVD  x_base+0(FP), R1
	MOVD  x_len+8(FP), R2
	VMOVI $0, V4.B16
	B     test

sixteen:
	VLD1.P 64(R1), FLOATS0
	OP(UMAX32, 1, 0, 0)
	OP(UMAX32, 3, 2, 2)
	OP(UMAX32, 2, 0, 0)
	OP(UMAX32, 0, 4, 4)

test:
	SUBS  $16, R2
	BGE   sixteen
	OP(UMAXV32, 0, 4, 4)
	FMOVS F4, ret+24(FP)
	RET

// func roundNEON(dst []int8, x []float32, factor float32)
TEXT ·roundNEON(SB), NOSPLIT, $0-52
	MOVD  dst_base+0(FP), R0
	MOVD  x_base+24(FP), R1
	MOVD  x_len+32(FP), R2
	FMOVS factor+48(FP), F4
	VDUP  V4.S[0], V4.S4
	B     test

sixteen:
	VLD1.P 64(R1), FLOATS0
	EACH(FMUL32, 4, 0, 0)
	NARROW

test:
	SUBS $16, R2
	BGE  sixteen
	RET

#define PACK \
	VLD1.P 64(R1), FLOATS0; \
	VLD1.P 64(R3), FLOATS4; \
	EACH(FMUL32, 4, 1, 0);  \
	NARROW

// func packNEON(dst []int8, stripBytes int, x, factors []float32)
TEXT ·packNEON(SB), NOSPLIT, $0-80
	MOVD dst_base+0(FP), R0
	MOVD stripBytes+24(FP), R4
	MOVD x_base+32(FP), R1
	MOVD x_len+40(FP), R2
	MOVD factors_base+56(FP), R3
	SUB  $64, R4

strip:
	PACK; PACK; PACK; PACK
	ADD  R4, R0
	SUBS $64, R2
	BGT  strip
	RET

#define CLEAR(a, b, c, d) VMOVI $0, a.B16; VMOVI $0, b.B16; VMOVI $0, c.B16; VMOVI $0, d.B16

// PAIR adds sixteen columns of two weight rows, in registers w and w+4, to four
// accumulators from d. V24 and V25 hold the rows' inputs in every byte.
#define PAIR(w, d) \
	OP(SMULL8, 24, w, 26);           \
	OP(SMULL8+UPPER, 24, w, 27);     \
	OP(SMLAL8, 25, w+4, 26);         \
	OP(SMLAL8+UPPER, 25, w+4, 27);   \
	OP(SADDW16, 26, d, d);           \
	OP(SADDW16+UPPER, 26, d+1, d+1); \
	OP(SADDW16, 27, d+2, d+2);       \
	OP(SADDW16+UPPER, 27, d+3, d+3)

// FINISH turns four accumulators from d into outputs. V30 is the input's scale, and V31 zero.
#define FINISH(d) \
	VLD1.P 64(R3), [V16.S4, V17.S4, V18.S4, V19.S4]; \
	VLD1.P 64(R4), [V20.S4, V21.S4, V22.S4, V23.S4]; \
	EACH(SCVTF32, 0, 0, d);                          \
	EACH(FMUL32, 30, 0, d);                          \
	EACH(FMUL32, 16, 1, d);                          \
	EACH(FADD32, 20, 1, d);                          \
	EACH(FMAX32, 31, 0, d)

// func multiplyNEON(p *product)
TEXT ·multiplyNEON(SB), NOSPLIT, $0-8
	MOVD  p+0(FP), R0
	MOVD  product_y(R0), R1
	MOVD  (product_y+8)(R0), R2
	MOVD  product_scale(R0), R3
	MOVD  product_bias(R0), R4
	MOVD  product_weights(R0), R5
	MOVD  product_stripBytes(R0), R6
	FMOVS product_inputScale(R0), F30
	VDUP  V30.S[0], V30.S4
	VMOVI $0, V31.B16

strip:
	CLEAR(V0, V1, V2, V3)
	CLEAR(V4, V5, V6, V7)
	CLEAR(V8, V9, V10, V11)
	CLEAR(V12, V13, V14, V15)
	MOVD product_index(R0), R7
	MOVD (product_index+8)(R0), R8
	MOVD product_ints(R0), R9
	B    test

pair:
	LDPW.P  8(R7), (R10, R11)
	ADD     R10<<6, R5, R10
	ADD     R11<<6, R5, R11
	VLD1    (R10), [V16.B16, V17.B16, V18.B16, V19.B16]
	VLD1    (R11), [V20.B16, V21.B16, V22.B16, V23.B16]
	VLD1R.P 1(R9), [V24.B16]
	VLD1R.P 1(R9), [V25.B16]
	PAIR(16, 0)
	PAIR(17, 4)
	PAIR(18, 8)
	PAIR(19, 12)

test:
	SUBS   $2, R8
	BGE    pair
	FINISH(0)
	FINISH(4)
	FINISH(8)
	FINISH(12)
	VST1.P FLOATS0, 64(R1)
	VST1.P FLOATS4, 64(R1)
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], 64(R1)
	VST1.P [V12.S4, V13.S4, V14.S4, V15.S4], 64(R1)
	ADD    R6, R5
	SUBS   $64, R2
	BGT    strip
	RET
