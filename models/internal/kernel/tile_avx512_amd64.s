#include "go_asm.h"
#include "textflag.h"

#define VECTOR 64
#define C00 Z0
#define C01 Z1
#define C10 Z2
#define C11 Z3
#define C20 Z4
#define C21 Z5
#define C30 Z6
#define C31 Z7
#define C40 Z8
#define C41 Z9
#define C50 Z10
#define C51 Z11
#define B0 Z12
#define B1 Z13
#define A0 Z14
#define A1 Z15

// func tileAVX512(t *tile)
TEXT ·tileAVX512(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), DI

#include "tile_amd64.h"
	RET
