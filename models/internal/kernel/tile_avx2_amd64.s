#include "go_asm.h"
#include "textflag.h"

#define VECTOR 32
#define C00 Y0
#define C01 Y1
#define C10 Y2
#define C11 Y3
#define C20 Y4
#define C21 Y5
#define C30 Y6
#define C31 Y7
#define C40 Y8
#define C41 Y9
#define C50 Y10
#define C51 Y11
#define B0 Y12
#define B1 Y13
#define A0 Y14
#define A1 Y15

// func tileAVX2(t *tile)
TEXT ·tileAVX2(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), DI

#include "tile_amd64.h"
	RET
