#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// Six rows of sixteen floats are V0 to V23. As on amd64, rows past t.rows
// repeat the last real one.

// NEXT moves R2 on by R3 floats, if row i is real. R1 is t.rows.
#define NEXT(i) \
	ADD  R3<<2, R2, R4; \
	CMP  $i, R1;        \
	CSEL GT, R4, R2, R2

#define MULTIPLY(a, row) FOUR(VEC_ADD_SCALED, a, 24, 4*row)

// func tileNEON(t *tile)
TEXT ·tileNEON(SB), NOSPLIT, $0-8
	MOVD t+0(FP), R0
	MOVD tile_rows(R0), R1
	MOVD tile_start(R0), R2
	MOVD tile_startRow(R0), R3
	VLD1 (R2), BLOCK0
	NEXT(1); VLD1 (R2), BLOCK4
	NEXT(2); VLD1 (R2), BLOCK8
	NEXT(3); VLD1 (R2), BLOCK12
	NEXT(4); VLD1 (R2), BLOCK16
	NEXT(5); VLD1 (R2), BLOCK20

	MOVD tile_a(R0), R2
	MOVD tile_aRow(R0), R3
	MOVD R2, R8
	NEXT(1); MOVD R2, R9
	NEXT(2); MOVD R2, R10
	NEXT(3); MOVD R2, R11
	NEXT(4); MOVD R2, R12
	NEXT(5); MOVD R2, R13

	MOVD tile_aCol(R0), R3
	MOVD tile_b(R0), R5
	MOVD tile_bRow(R0), R6
	MOVD tile_runs(R0), R7
	LSL  $2, R3
	LSL  $2, R6
	MOVD $0, R2 // bytes along each row of a

run:
	MOVD tile_depth(R0), R4

step:
	VLD1  (R5), BLOCK24
	FMOVS (R8)(R2), F28
	FMOVS (R9)(R2), F29
	FMOVS (R10)(R2), F30
	FMOVS (R11)(R2), F31
	MULTIPLY(28, 0)
	FMOVS (R12)(R2), F28
	MULTIPLY(29, 1)
	FMOVS (R13)(R2), F29
	MULTIPLY(30, 2)
	MULTIPLY(31, 3)
	MULTIPLY(28, 4)
	MULTIPLY(29, 5)
	ADD   R6, R5
	ADD   R3, R2
	SUBS  $1, R4
	BNE   step

	MOVD tile_aGap(R0), R4
	ADD  R4<<2, R2
	MOVD tile_bGap(R0), R4
	ADD  R4<<2, R5
	SUBS $1, R7
	BNE  run

	FMOVS tile_floor(R0), F24
	VDUP  V24.S[0], V24.S4
	MOVD  tile_c(R0), R2
	MOVD  tile_cRow(R0), R3
	FOUR(VEC_MAX, 24, 0, 0); VST1 BLOCK0, (R2)
	NEXT(1); FOUR(VEC_MAX, 24, 4, 4); VST1 BLOCK4, (R2)
	NEXT(2); FOUR(VEC_MAX, 24, 8, 8); VST1 BLOCK8, (R2)
	NEXT(3); FOUR(VEC_MAX, 24, 12, 12); VST1 BLOCK12, (R2)
	NEXT(4); FOUR(VEC_MAX, 24, 16, 16); VST1 BLOCK16, (R2)
	NEXT(5); FOUR(VEC_MAX, 24, 20, 20); VST1 BLOCK20, (R2)
	RET
