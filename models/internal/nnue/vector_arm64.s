#include "textflag.h"

// Baseline ARMv8 instructions that Go's assembler lacks. Operands are register
// numbers, with the result last. Adding UPPER takes a register's upper half.
#define OP(code, m, n, d) WORD $((code) | (m)<<16 | (n)<<5 | (d))
#define UPPER 0x40000000
#define MLA16 0x4e609400
#define SMAX16 0x4e606400
#define SMLAL16 0x0e608000
#define SSHL32 0x4ea04400
#define NEG32 0x6ea0b800
#define SQXTN32 0x0e614800

#define SUMS0 [V0.H8, V1.H8, V2.H8, V3.H8]
#define SUMS4 [V4.H8, V5.H8, V6.H8, V7.H8]
#define SUMS8 [V8.H8, V9.H8, V10.H8, V11.H8]
#define SUMS12 [V12.H8, V13.H8, V14.H8, V15.H8]
#define WEIGHTS [V16.H8, V17.H8, V18.H8, V19.H8]

#define ADD_ROW(d) \
	VLD1.P 64(R7), WEIGHTS; \
	OP(MLA16, 20, 16, d);   \
	OP(MLA16, 20, 17, d+1); \
	OP(MLA16, 20, 18, d+2); \
	OP(MLA16, 20, 19, d+3)

// func updateVector(sums, rows []int16, changes []Change)
TEXT ·updateVector(SB), NOSPLIT, $0-72
	MOVD sums_base+0(FP), R0
	MOVD sums_len+8(FP), R1
	MOVD rows_base+24(FP), R2
	MOVD R1, R3

strip:
	MOVD   R0, R4
	VLD1.P 64(R4), SUMS0
	VLD1.P 64(R4), SUMS4
	VLD1.P 64(R4), SUMS8
	VLD1   (R4), SUMS12
	MOVD   changes_base+48(FP), R5
	MOVD   changes_len+56(FP), R6

change:
	MOVHU.P 2(R5), R7
	AND     $1, R7, R8
	SUB     R8, R7
	MUL     R1, R7      // twice the row times the width, in bytes
	ADD     R2, R7
	NEG     R8, R8
	ORR     $1, R8
	VDUP    R8, V20.H8
	ADD_ROW(0)
	ADD_ROW(4)
	ADD_ROW(8)
	ADD_ROW(12)
	SUBS    $1, R6
	BGT     change

	VST1.P SUMS0, 64(R0)
	VST1.P SUMS4, 64(R0)
	VST1.P SUMS8, 64(R0)
	VST1.P SUMS12, 64(R0)
	ADD    $256, R2
	SUBS   $128, R3
	BGT    strip
	RET

#define PRODUCT(n, d) OP(SMLAL16, 20, n, d); OP(SMLAL16+UPPER, 20, n, d)

// Register i holds four partial sums of output i.
#define MULTIPLY(d) \
	VLD1.P 64(R5), WEIGHTS; \
	PRODUCT(16, d);         \
	PRODUCT(17, d+8);       \
	PRODUCT(18, d+1);       \
	PRODUCT(19, d+9)

#define ZERO(a, b, c, d) VMOV V21.B16, a.B16; VMOV V21.B16, b.B16; VMOV V21.B16, c.B16; VMOV V21.B16, d.B16

// REDUCE leaves four outputs in a, with their bias.
#define REDUCE(a, b, c, d, bias) \
	VADDP b.S4, a.S4, a.S4; \
	VADDP d.S4, c.S4, c.S4; \
	VADDP c.S4, a.S4, a.S4; \
	VADD  bias.S4, a.S4, a.S4

#define SHIFT(by, d) OP(NEG32, 0, by, by); OP(SSHL32, by, d, d)

// func forwardVector(y, x []int16, blocks []outputs, weights []tile)
TEXT ·forwardVector(SB), NOSPLIT, $0-96
	MOVD y_base+0(FP), R0
	MOVD blocks_base+48(FP), R3
	MOVD blocks_len+56(FP), R4
	MOVD weights_base+72(FP), R5
	VEOR V21.B16, V21.B16, V21.B16

block:
	MOVD x_base+24(FP), R1
	MOVD x_len+32(FP), R2
	ZERO(V0, V1, V2, V3)
	ZERO(V4, V5, V6, V7)
	ZERO(V8, V9, V10, V11)
	ZERO(V12, V13, V14, V15)

group:
	VLD1.P 16(R1), [V20.H8]
	OP(SMAX16, 21, 20, 20)
	MULTIPLY(0)
	MULTIPLY(2)
	MULTIPLY(4)
	MULTIPLY(6)
	SUBS   $8, R2
	BGT    group

	VLD1.P 64(R3), [V16.S4, V17.S4, V18.S4, V19.S4]
	REDUCE(V0, V1, V2, V3, V16)
	REDUCE(V4, V5, V6, V7, V17)
	REDUCE(V8, V9, V10, V11, V18)
	REDUCE(V12, V13, V14, V15, V19)
	VLD1.P 64(R3), [V16.S4, V17.S4, V18.S4, V19.S4]
	SHIFT(16, 0)
	SHIFT(17, 4)
	SHIFT(18, 8)
	SHIFT(19, 12)
	OP(SQXTN32, 0, 0, 0)
	OP(SQXTN32+UPPER, 0, 4, 0)
	OP(SQXTN32, 0, 8, 1)
	OP(SQXTN32+UPPER, 0, 12, 1)
	VST1.P [V0.H8, V1.H8], 32(R0)
	SUBS   $1, R4
	BGT    block
	RET
