#include "go_asm.h"
#include "textflag.h"
#include "constants.h"

// FOR and END run what is between them for AX = 0, step, ... below CX.
#define FOR XORL AX, AX; JMP test; body:
#define END(step) ADDQ $step, AX; test: CMPQ AX, CX; JLT body

#define CONSTANT(i, r) VBROADCASTSS constants<>+(4*i)(SB), r

// FOLD combines the lanes of a register, named in both sizes, into the first of X0.
#define FOLD(op, y, x) \
	VEXTRACTF128 $1, y, X1;  \
	op           X1, x, X0;  \
	VMOVHLPS     X0, X0, X1; \
	op           X1, X0, X0; \
	VMOVSHDUP    X0, X1;     \
	op           X1, X0, X0

// func widenVector(dst []float32, x []byte, scale []float32)
TEXT ·widenVector(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ x_base+24(FP), SI
	MOVQ x_len+32(FP), CX
	MOVQ scale_base+48(FP), DX
	FOR
	VPMOVZXBD (SI)(AX*1), Y0
	VCVTDQ2PS Y0, Y0
	VMULPS    (DX)(AX*4), Y0, Y0
	VMOVUPS   Y0, (DI)(AX*4)
	END(8)
	VZEROUPPER
	RET

// func gateVector(dst, dy, y []float32)
TEXT ·gateVector(SB), NOSPLIT, $0-72
	MOVQ   dst_base+0(FP), DI
	MOVQ   dst_len+8(FP), CX
	MOVQ   dy_base+24(FP), SI
	MOVQ   y_base+48(FP), DX
	VXORPS Y1, Y1, Y1
	FOR
	VCMPPS  $0x19, (DX)(AX*4), Y1, Y0 // not 0 >= y
	VANDPS  (SI)(AX*4), Y0, Y0
	VMOVUPS Y0, (DI)(AX*4)
	END(8)
	VZEROUPPER
	RET

#define SQUARE(at, sum) VCVTPS2PD at(SI)(AX*4), Y4; VFMADD231PD Y4, Y4, sum

// func sumSquaresVector(x []float32) float64
TEXT ·sumSquaresVector(SB), NOSPLIT, $0-32
	MOVQ   x_base+0(FP), SI
	MOVQ   x_len+8(FP), CX
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3
	FOR
	SQUARE(0, Y0)
	SQUARE(16, Y1)
	SQUARE(32, Y2)
	SQUARE(48, Y3)
	END(16)
	VADDPD       Y1, Y0, Y0
	VADDPD       Y3, Y2, Y2
	VADDPD       Y2, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPD       X1, X0, X0
	VHADDPD      X0, X0, X0
	VMOVSD       X0, ret+24(FP)
	VZEROUPPER
	RET

// func largestVector(x []float32, top float32) float32
TEXT ·largestVector(SB), NOSPLIT, $0-36
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSS top+24(FP), Y0
	FOR
	VMAXPS (SI)(AX*4), Y0, Y0
	END(8)
	FOLD(VMAXPS, Y0, X0)
	VMOVSS X0, ret+32(FP)
	VZEROUPPER
	RET

// func totalVector(x []float32) float32
TEXT ·totalVector(SB), NOSPLIT, $0-28
	MOVQ   x_base+0(FP), SI
	MOVQ   x_len+8(FP), CX
	VXORPS Y0, Y0, Y0
	FOR
	VADDPS (SI)(AX*4), Y0, Y0
	END(8)
	FOLD(VADDPS, Y0, X0)
	VMOVSS X0, ret+24(FP)
	VZEROUPPER
	RET

// func subtractVector(x []float32, first, second float32)
TEXT ·subtractVector(SB), NOSPLIT, $0-32
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSS first+24(FP), Y1
	VBROADCASTSS second+28(FP), Y2
	FOR
	VMOVUPS (SI)(AX*4), Y0
	VSUBPS  Y1, Y0, Y0
	VSUBPS  Y2, Y0, Y0
	VMOVUPS Y0, (SI)(AX*4)
	END(8)
	VZEROUPPER
	RET

// func subtractScaledVector(dst, x []float32, scale float32)
TEXT ·subtractScaledVector(SB), NOSPLIT, $0-52
	MOVQ         dst_base+0(FP), DI
	MOVQ         x_base+24(FP), SI
	MOVQ         x_len+32(FP), CX
	VBROADCASTSS scale+48(FP), Y1
	FOR
	VMOVUPS      (SI)(AX*4), Y0
	VFNMADD231PS (DI)(AX*4), Y1, Y0
	VMOVUPS      Y0, (DI)(AX*4)
	END(8)
	VZEROUPPER
	RET

// exp(x) = 2ⁿ·exp(r), with n the whole number nearest to x/ln 2. Then |r| is
// at most 0.35, where the Taylor series to r⁶ is within 2e-7.
//
// func expVector(x []float32, shift float32) float32
TEXT ·expVector(SB), NOSPLIT, $0-36
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSS shift+24(FP), Y15
	CONSTANT(0, Y14)
	CONSTANT(4, Y13)
	CONSTANT(5, Y12)
	CONSTANT(6, Y11)
	CONSTANT(7, Y10)
	CONSTANT(8, Y9)
	CONSTANT(9, Y8)
	CONSTANT(10, Y7)
	CONSTANT(11, Y6)
	VXORPS       Y5, Y5, Y5
	FOR
	VMOVUPS      (SI)(AX*4), Y0
	VSUBPS       Y15, Y0, Y0
	VCMPPS       $0x15, Y13, Y0, Y3 // not x < minExponent
	VMAXPS       Y0, Y13, Y0
	VMULPS       Y12, Y0, Y1
	VCVTPS2DQ    Y1, Y1             // n
	VCVTDQ2PS    Y1, Y2
	VFNMADD231PS Y11, Y2, Y0
	VFNMADD231PS Y10, Y2, Y0        // r
	CONSTANT(12, Y2)
	VFMADD213PS  Y6, Y0, Y2
	VFMADD213PS  Y7, Y0, Y2
	VFMADD213PS  Y8, Y0, Y2
	VFMADD213PS  Y9, Y0, Y2
	VFMADD213PS  Y14, Y0, Y2
	VFMADD213PS  Y14, Y0, Y2
	VPSLLD       $23, Y1, Y1
	VPADDD       Y1, Y2, Y2
	VANDPS       Y3, Y2, Y2
	VMOVUPS      Y2, (SI)(AX*4)
	VADDPS       Y2, Y5, Y5
	END(8)
	FOLD(VADDPS, Y5, X5)
	VMOVSS       X0, ret+32(FP)
	VZEROUPPER
	RET

// FLUSH zeroes the lanes of r whose size is below limit.
#define FLUSH(r, limit) VANDPS Y5, r, Y4; VCMPPS $0x15, limit, Y4, Y4; VANDPS Y4, r, r

// func adamVector(weight, grad, mean, square []float32, s *AdamStep)
TEXT ·adamVector(SB), NOSPLIT, $0-104
	MOVQ         weight_base+0(FP), DI
	MOVQ         weight_len+8(FP), CX
	MOVQ         grad_base+24(FP), SI
	MOVQ         mean_base+48(FP), R8
	MOVQ         square_base+72(FP), R9
	MOVQ         s+96(FP), DX
	VBROADCASTSS AdamStep_GradScale(DX), Y15
	VBROADCASTSS AdamStep_Beta1(DX), Y14
	VBROADCASTSS AdamStep_Beta2(DX), Y13
	VBROADCASTSS AdamStep_Keep(DX), Y12
	VBROADCASTSS AdamStep_Rate(DX), Y11
	VBROADCASTSS AdamStep_Epsilon(DX), Y10
	CONSTANT(0, Y0)
	VSUBPS       Y14, Y0, Y9
	VSUBPS       Y13, Y0, Y8
	CONSTANT(3, Y7)
	CONSTANT(2, Y6)
	CONSTANT(1, Y5)
	FOR
	VMULPS       (SI)(AX*4), Y15, Y0
	FLUSH(Y0, Y6)
	VMULPS       (R8)(AX*4), Y14, Y1
	VFMADD231PS  Y9, Y0, Y1
	FLUSH(Y1, Y6)
	VMOVUPS      Y1, (R8)(AX*4)
	VMULPS       Y0, Y0, Y0
	VMULPS       (R9)(AX*4), Y13, Y2
	VFMADD231PS  Y8, Y0, Y2
	FLUSH(Y2, Y7)
	VMOVUPS      Y2, (R9)(AX*4)
	VPTEST       Y1, Y1
	JZ           decay // an unused weight needs no root
	VSQRTPS      Y2, Y2
	VADDPS       Y10, Y2, Y2
	VDIVPS       Y2, Y1, Y1

decay:
	VMULPS       (DI)(AX*4), Y12, Y3
	VFNMADD231PS Y11, Y1, Y3
	FLUSH(Y3, Y6)
	VMOVUPS      Y3, (DI)(AX*4)
	END(8)
	VZEROUPPER
	RET
