#include "textflag.h"

// func raiseAVX2(largest, x []float32)
TEXT ·raiseAVX2(SB), NOSPLIT, $0-48
	MOVQ     largest_base+0(FP), DI
	MOVQ     x_base+24(FP), SI
	MOVQ     x_len+32(FP), CX
	VPCMPEQD Y2, Y2, Y2
	VPSRLD   $1, Y2, Y2

sixteen:
	VPAND   (SI), Y2, Y0
	VPAND   32(SI), Y2, Y1
	VPMAXUD (DI), Y0, Y0
	VPMAXUD 32(DI), Y1, Y1
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	ADDQ    $64, SI
	ADDQ    $64, DI
	SUBQ    $16, CX
	JGT     sixteen
	VZEROUPPER
	RET

// func largestAVX2(x []float32) float32
TEXT ·largestAVX2(SB), NOSPLIT, $0-28
	MOVQ  x_base+0(FP), SI
	MOVQ  x_len+8(FP), CX
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	JMP   test

sixteen:
	VPMAXUD (SI), Y0, Y0
	VPMAXUD 32(SI), Y1, Y1
	ADDQ    $64, SI

test:
	SUBQ         $16, CX
	JGE          sixteen
	VPMAXUD      Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPMAXUD      X1, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPMAXUD      X1, X0, X0
	VPSHUFD      $0xb1, X0, X1
	VPMAXUD      X1, X0, X0
	VMOVSS       X0, ret+24(FP)
	VZEROUPPER
	RET

// func roundAVX2(dst []int8, x []float32, factor float32)
TEXT ·roundAVX2(SB), NOSPLIT, $0-52
	MOVQ         dst_base+0(FP), DI
	MOVQ         x_base+24(FP), SI
	MOVQ         x_len+32(FP), CX
	VBROADCASTSS factor+48(FP), Y2
	JMP          test

sixteen:
	VMULPS       (SI), Y2, Y0
	VMULPS       32(SI), Y2, Y1
	VCVTPS2DQ    Y0, Y0
	VCVTPS2DQ    Y1, Y1
	VPACKSSDW    Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKSSWB    X1, X0, X0
	VPSHUFD      $0xd8, X0, X0
	VMOVDQU      X0, (DI)
	ADDQ         $64, SI
	ADDQ         $16, DI

test:
	SUBQ $16, CX
	JGE  sixteen
	VZEROUPPER
	RET
