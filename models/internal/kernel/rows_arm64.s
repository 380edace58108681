#include "textflag.h"
#include "neon_arm64.h"

// The routines here take the columns in blocks of 64, and then of 16.
#define NARROW(op) op(0, V0, V1, V2, V3)
#define WIDE(op) NARROW(op); op(4, V4, V5, V6, V7); op(8, V8, V9, V10, V11); op(12, V12, V13, V14, V15)

// EACH_ROW runs op on the block of each of the R6 listed rows, with R9 at the
// block and the row's scale in F28. R3 is the block in row 0, R4 the stride in
// bytes, R5 index and R7 scale.
#define EACH_ROW(width, op, body, test) \
	MOVD  $-1, R8;          \
	B     test;             \
body:                       \
	MOVW  (R5)(R8<<2), R9;  \
	MADD  R4, R3, R9, R9;   \
	FMOVS (R7)(R8<<2), F28; \
	width(op);              \
test:                       \
	ADD   $1, R8;           \
	CMP   R6, R8;           \
	BLT   body

#define LOAD(r, a, b, c, d) VLD1.P 64(R2), [a.S4, b.S4, c.S4, d.S4]
#define GATHER(r, a, b, c, d) VLD1.P 64(R9), BLOCK16; FOUR(VEC_ADD_SCALED, 28, 16, r)
#define STORE(r, a, b, c, d) FOUR(VEC_MAX, 29, r, r); VST1.P [a.S4, b.S4, c.S4, d.S4], 64(R1)
#define ADVANCE(n) ADD $(4*n), R3; SUB $n, R0

// func sumRowsVector(dst, start, m []float32, stride int, index []int32, scale []float32, floor Floor)
TEXT ·sumRowsVector(SB), NOSPLIT, $0-132
	MOVD  dst_base+0(FP), R1
	MOVD  dst_len+8(FP), R0
	MOVD  start_base+24(FP), R2
	MOVD  m_base+48(FP), R3
	MOVD  stride+72(FP), R4
	MOVD  index_base+80(FP), R5
	MOVD  index_len+88(FP), R6
	MOVD  scale_base+104(FP), R7
	FMOVS floor+128(FP), F29
	VDUP  V29.S[0], V29.S4
	LSL   $2, R4

wide:
	CMP $64, R0
	BLT narrow
	WIDE(LOAD)
	EACH_ROW(WIDE, GATHER, wideRow, wideTest)
	WIDE(STORE)
	ADVANCE(64)
	B   wide

narrow:
	CMP $16, R0
	BLT done
	NARROW(LOAD)
	EACH_ROW(NARROW, GATHER, narrowRow, narrowTest)
	NARROW(STORE)
	ADVANCE(16)
	B   narrow

done:
	RET

// func dotRowsVector(dst, m []float32, stride int, index []int32, x []float32)
TEXT ·dotRowsVector(SB), NOSPLIT, $0-104
	MOVD dst_base+0(FP), R1
	MOVD m_base+24(FP), R3
	MOVD stride+48(FP), R4
	MOVD index_base+56(FP), R5
	MOVD index_len+64(FP), R0
	LSL  $2, R4
	FOR
	MOVW.P 4(R5), R9
	MADD   R4, R3, R9, R9
	MOVD   x_base+80(FP), R2
	MOVD   x_len+88(FP), R8
	ZERO(V0); ZERO(V1); ZERO(V2); ZERO(V3)

block:
	VLD1.P 64(R2), BLOCK4
	VLD1.P 64(R9), BLOCK8
	VFMLA  V4.S4, V8.S4, V0.S4
	VFMLA  V5.S4, V9.S4, V1.S4
	VFMLA  V6.S4, V10.S4, V2.S4
	VFMLA  V7.S4, V11.S4, V3.S4
	SUBS   $16, R8
	BGT    block

	VEC_ADD(1, 0, 0)
	VEC_ADD(3, 2, 2)
	VEC_ADD(2, 0, 0)
	SUM_LANES(0)
	FMOVS.P F0, 4(R1)
	END(1)
	RET
