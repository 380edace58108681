#include "go_asm.h"
#include "textflag.h"
#include "constants.h"
#include "neon_arm64.h"

#define CONSTANT(i, v) MOVD $constants<>+(4*i)(SB), R9; VLD1R (R9), [v.S4]
#define BROADCAST(from, v) MOVWU from, R9; VDUP R9, v.S4

// func widenVector(dst []float32, x []byte, scale []float32)
TEXT ·widenVector(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R1
	MOVD x_base+24(FP), R2
	MOVD x_len+32(FP), R0
	MOVD scale_base+48(FP), R3
	FOR
	VLD1.P 8(R2), [V0.B8]
	VLD1.P 32(R3), [V2.S4, V3.S4]
	VUXTL  V0.B8, V0.H8
	VUXTL2 V0.H8, V1.S4
	VUXTL  V0.H4, V0.S4
	VEC_TO_FLOAT(0, 0)
	VEC_TO_FLOAT(1, 1)
	VEC_MUL(2, 0, 0)
	VEC_MUL(3, 1, 1)
	VST1.P [V0.S4, V1.S4], 32(R1)
	END(8)
	RET

#define GATE(dy, y) VEC_NOT_POSITIVE(y, y); VEC_CLEAR(y, dy, dy)

// func gateVector(dst, dy, y []float32)
TEXT ·gateVector(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R1
	MOVD dst_len+8(FP), R0
	MOVD dy_base+24(FP), R2
	MOVD y_base+48(FP), R3
	FOR
	VLD1.P 64(R2), BLOCK0
	VLD1.P 64(R3), BLOCK4
	GATE(0, 4); GATE(1, 5); GATE(2, 6); GATE(3, 7)
	VST1.P BLOCK0, 64(R1)
	END(16)
	RET

#define SQUARE(r, low, high) \
	VEC_LOW_TO64(r, 6);         \
	VEC_HIGH_TO64(r, 7);        \
	VFMLA V6.D2, V6.D2, low.D2; \
	VFMLA V7.D2, V7.D2, high.D2

// func sumSquaresVector(x []float32) float64
TEXT ·sumSquaresVector(SB), NOSPLIT, $0-32
	MOVD x_base+0(FP), R1
	MOVD x_len+8(FP), R0
	ZERO(V0); ZERO(V1); ZERO(V2); ZERO(V3)
	FOR
	VLD1.P 32(R1), [V4.S4, V5.S4]
	SQUARE(4, V0, V1)
	SQUARE(5, V2, V3)
	END(8)
	VEC_ADD64(1, 0, 0)
	VEC_ADD64(3, 2, 2)
	VEC_ADD64(2, 0, 0)
	VEC_ADD_PAIRS64(0, 0, 0)
	FMOVD F0, ret+24(FP)
	RET

// func largestVector(x []float32, top float32) float32
TEXT ·largestVector(SB), NOSPLIT, $0-36
	MOVD x_base+0(FP), R1
	MOVD x_len+8(FP), R0
	BROADCAST(top+24(FP), V0)
	FOR
	VLD1.P 32(R1), [V1.S4, V2.S4]
	VEC_MAX(2, 1, 1)
	VEC_MAX(1, 0, 0)
	END(8)
	VEC_MAX_LANE(0, 0)
	FMOVS F0, ret+32(FP)
	RET

// func totalVector(x []float32) float32
TEXT ·totalVector(SB), NOSPLIT, $0-28
	MOVD x_base+0(FP), R1
	MOVD x_len+8(FP), R0
	ZERO(V0)
	FOR
	VLD1.P 32(R1), [V1.S4, V2.S4]
	VEC_ADD(2, 1, 1)
	VEC_ADD(1, 0, 0)
	END(8)
	SUM_LANES(0)
	FMOVS F0, ret+24(FP)
	RET

// func subtractVector(x []float32, first, second float32)
TEXT ·subtractVector(SB), NOSPLIT, $0-32
	MOVD x_base+0(FP), R1
	MOVD x_len+8(FP), R0
	BROADCAST(first+24(FP), V1)
	BROADCAST(second+28(FP), V2)
	FOR
	VLD1   (R1), [V0.S4]
	VEC_SUB(1, 0, 0)
	VEC_SUB(2, 0, 0)
	VST1.P [V0.S4], 16(R1)
	END(4)
	RET

// func subtractScaledVector(dst, x []float32, scale float32)
TEXT ·subtractScaledVector(SB), NOSPLIT, $0-52
	MOVD dst_base+0(FP), R1
	MOVD x_base+24(FP), R2
	MOVD x_len+32(FP), R0
	BROADCAST(scale+48(FP), V2)
	FOR
	VLD1.P 16(R2), [V0.S4]
	VLD1   (R1), [V1.S4]
	VFMLS  V2.S4, V1.S4, V0.S4
	VST1.P [V0.S4], 16(R1)
	END(4)
	RET

// HORNER sets next to coefficient + last·r.
#define HORNER(coefficient, last, next) VMOV coefficient.B16, next.B16; VFMLA V0.S4, last.S4, next.S4

// The method is that of vector_amd64.s.
//
// func expVector(x []float32, shift float32) float32
TEXT ·expVector(SB), NOSPLIT, $0-36
	MOVD x_base+0(FP), R1
	MOVD x_len+8(FP), R0
	BROADCAST(shift+24(FP), V15)
	CONSTANT(0, V14)
	CONSTANT(4, V16)
	CONSTANT(5, V17)
	CONSTANT(6, V18)
	CONSTANT(7, V19)
	CONSTANT(8, V20)
	CONSTANT(9, V21)
	CONSTANT(10, V22)
	CONSTANT(11, V23)
	CONSTANT(12, V24)
	ZERO(V5)
	FOR
	VLD1   (R1), [V0.S4]
	VEC_SUB(15, 0, 0)
	VEC_GREATER(0, 16, 3)       // x < minExponent
	VEC_MAX(16, 0, 0)
	VEC_MUL(17, 0, 1)
	VEC_TO_NEAREST_INT(1, 1)    // n
	VEC_TO_FLOAT(1, 2)
	VFMLS  V18.S4, V2.S4, V0.S4
	VFMLS  V19.S4, V2.S4, V0.S4 // r
	HORNER(V23, V24, V4)
	HORNER(V22, V4, V2)
	HORNER(V21, V2, V4)
	HORNER(V20, V4, V2)
	HORNER(V14, V2, V4)
	HORNER(V14, V4, V2)
	VSHL   $23, V1.S4, V1.S4
	VADD   V1.S4, V2.S4, V2.S4
	VEC_CLEAR(3, 2, 2)
	VST1.P [V2.S4], 16(R1)
	VEC_ADD(2, 5, 5)
	END(4)
	SUM_LANES(5)
	FMOVS F5, ret+32(FP)
	RET

// FLUSH zeroes the lanes of r whose size is below limit.
#define FLUSH(r, limit) VEC_LARGER(r, limit, 4); VEC_CLEAR(4, r, r)

// func adamVector(weight, grad, mean, square []float32, s *AdamStep)
TEXT ·adamVector(SB), NOSPLIT, $0-104
	MOVD weight_base+0(FP), R1
	MOVD weight_len+8(FP), R0
	MOVD grad_base+24(FP), R2
	MOVD mean_base+48(FP), R3
	MOVD square_base+72(FP), R4
	MOVD s+96(FP), R5
	BROADCAST(AdamStep_GradScale(R5), V15)
	BROADCAST(AdamStep_Beta1(R5), V14)
	BROADCAST(AdamStep_Beta2(R5), V13)
	BROADCAST(AdamStep_Keep(R5), V12)
	BROADCAST(AdamStep_Rate(R5), V11)
	BROADCAST(AdamStep_Epsilon(R5), V10)
	CONSTANT(0, V0)
	VEC_SUB(14, 0, 9)
	VEC_SUB(13, 0, 8)
	CONSTANT(3, V7)
	CONSTANT(2, V6)
	FOR
	VLD1.P 16(R2), [V0.S4]
	VLD1   (R3), [V1.S4]
	VLD1   (R4), [V2.S4]
	VLD1   (R1), [V3.S4]
	VEC_MUL(15, 0, 0)
	FLUSH(0, 6)
	VEC_MUL(14, 1, 1)
	VFMLA  V9.S4, V0.S4, V1.S4
	FLUSH(1, 6)
	VST1.P [V1.S4], 16(R3)
	VEC_MUL(0, 0, 0)
	VEC_MUL(13, 2, 2)
	VFMLA  V8.S4, V0.S4, V2.S4
	FLUSH(2, 7)
	VST1.P [V2.S4], 16(R4)
	VEC_SQRT(2, 2)
	VEC_ADD(10, 2, 2)
	VEC_DIV(2, 1, 1)
	VEC_MUL(12, 3, 3)
	VFMLS  V11.S4, V1.S4, V3.S4
	FLUSH(3, 6)
	VST1.P [V3.S4], 16(R1)
	END(4)
	RET
