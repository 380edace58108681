#include "textflag.h"
#include "neon_arm64.h"

// TURN loads four floats from each of the next four rows at R5, and leaves
// their four columns in a, b, c and d.
#define TURN(a, b, c, d) \
	VLD1.P (R5)(R4), [V16.S4];     \
	VLD1.P (R5)(R4), [V17.S4];     \
	VLD1.P (R5)(R4), [V18.S4];     \
	VLD1.P (R5)(R4), [V19.S4];     \
	VZIP1  V18.S4, V16.S4, V20.S4; \
	VZIP2  V18.S4, V16.S4, V21.S4; \
	VZIP1  V19.S4, V17.S4, V22.S4; \
	VZIP2  V19.S4, V17.S4, V23.S4; \
	VZIP1  V22.S4, V20.S4, a.S4;   \
	VZIP2  V22.S4, V20.S4, b.S4;   \
	VZIP1  V23.S4, V21.S4, c.S4;   \
	VZIP2  V23.S4, V21.S4, d.S4

// func transposeVector(dst []float32, dstRow int, src []float32, srcRow, n int)
TEXT ·transposeVector(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R1
	MOVD dstRow+24(FP), R2
	MOVD src_base+32(FP), R3
	MOVD srcRow+56(FP), R4
	MOVD n+64(FP), R0
	LSL  $2, R2
	LSL  $2, R4
	FOR
	MOVD   R3, R5
	TURN(V0, V2, V4, V6)
	TURN(V1, V3, V5, V7)
	VST1.P [V0.S4, V1.S4], (R1)(R2)
	VST1.P [V2.S4, V3.S4], (R1)(R2)
	VST1.P [V4.S4, V5.S4], (R1)(R2)
	VST1.P [V6.S4, V7.S4], (R1)(R2)
	ADD    $16, R3
	END(4)
	RET

// func copyStripVector(dst []float32, dstRow int, src []float32, srcRow, n int)
TEXT ·copyStripVector(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R1
	MOVD dstRow+24(FP), R2
	MOVD src_base+32(FP), R3
	MOVD srcRow+56(FP), R4
	MOVD n+64(FP), R0
	FOR
	VLD1 (R3), BLOCK0
	VST1 BLOCK0, (R1)
	ADD  R4<<2, R3
	ADD  R2<<2, R1
	END(1)
	RET
