#include "textflag.h"

DATA signs<>+0(SB)/4, $0x00010001
DATA signs<>+4(SB)/4, $0xffffffff
GLOBL signs<>(SB), RODATA|NOPTR, $8

#define ADD_ROW(offset, sum) \
	VPMULLW offset(AX), Y8, Y9 \
	VPADDW  Y9, sum, sum

// func updateVector(sums, rows []int16, changes []Change)
TEXT ·updateVector(SB), NOSPLIT, $0-72
	MOVQ sums_base+0(FP), DI
	MOVQ sums_len+8(FP), R8
	MOVQ rows_base+24(FP), SI
	MOVQ changes_base+48(FP), R9
	MOVQ changes_len+56(FP), R10
	LEAQ signs<>(SB), R11
	MOVQ R8, R12

strip:
	VMOVDQU (DI), Y0
	VMOVDQU 32(DI), Y1
	VMOVDQU 64(DI), Y2
	VMOVDQU 96(DI), Y3
	VMOVDQU 128(DI), Y4
	VMOVDQU 160(DI), Y5
	VMOVDQU 192(DI), Y6
	VMOVDQU 224(DI), Y7
	XORL    CX, CX

change:
	MOVWLZX      (R9)(CX*2), AX
	MOVL         AX, BX
	ANDL         $1, BX
	VPBROADCASTD (R11)(BX*4), Y8
	SUBL         BX, AX
	IMULQ        R8, AX            // twice the row times the width, in bytes
	ADDQ         SI, AX
	ADD_ROW(0, Y0)
	ADD_ROW(32, Y1)
	ADD_ROW(64, Y2)
	ADD_ROW(96, Y3)
	ADD_ROW(128, Y4)
	ADD_ROW(160, Y5)
	ADD_ROW(192, Y6)
	ADD_ROW(224, Y7)
	INCQ         CX
	CMPQ         CX, R10
	JLT          change

	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	VMOVDQU Y4, 128(DI)
	VMOVDQU Y5, 160(DI)
	VMOVDQU Y6, 192(DI)
	VMOVDQU Y7, 224(DI)
	ADDQ    $256, DI
	ADDQ    $256, SI
	SUBQ    $128, R12
	JGT     strip
	VZEROUPPER
	RET

// Sum i holds four partial sums of output i, and then of output i+8.
#define MULTIPLY(offset, sum) \
	VPMADDWD offset(R9), Y8, Y9 \
	VPADDD   Y9, sum, sum

// func forwardVector(y, x []int16, blocks []outputs, weights []tile)
TEXT ·forwardVector(SB), NOSPLIT, $0-96
	MOVQ  y_base+0(FP), DI
	MOVQ  x_base+24(FP), SI
	MOVQ  x_len+32(FP), R8
	MOVQ  blocks_base+48(FP), BX
	MOVQ  blocks_len+56(FP), DX
	MOVQ  weights_base+72(FP), R9
	VPXOR Y10, Y10, Y10

block:
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	VPXOR Y4, Y4, Y4
	VPXOR Y5, Y5, Y5
	VPXOR Y6, Y6, Y6
	VPXOR Y7, Y7, Y7
	XORL  CX, CX

group:
	VBROADCASTI128 (SI)(CX*2), Y8
	VPMAXSW        Y10, Y8, Y8
	MULTIPLY(0, Y0)
	MULTIPLY(32, Y1)
	MULTIPLY(64, Y2)
	MULTIPLY(96, Y3)
	MULTIPLY(128, Y4)
	MULTIPLY(160, Y5)
	MULTIPLY(192, Y6)
	MULTIPLY(224, Y7)
	ADDQ           $256, R9
	ADDQ           $8, CX
	CMPQ           CX, R8
	JLT            group

	VPHADDD Y1, Y0, Y0
	VPHADDD Y3, Y2, Y2
	VPHADDD Y5, Y4, Y4
	VPHADDD Y7, Y6, Y6
	VPHADDD Y2, Y0, Y0 // outputs 0-3 and 8-11
	VPHADDD Y6, Y4, Y4 // outputs 4-7 and 12-15

	VPERM2I128 $0x20, Y4, Y0, Y1
	VPERM2I128 $0x31, Y4, Y0, Y2
	VPADDD     (BX), Y1, Y1
	VPADDD     32(BX), Y2, Y2
	VPSRAVD    64(BX), Y1, Y1
	VPSRAVD    96(BX), Y2, Y2
	VPACKSSDW  Y2, Y1, Y1
	VPERMQ     $0xd8, Y1, Y1
	VMOVDQU    Y1, (DI)
	ADDQ       $32, DI
	ADDQ       $128, BX
	DECQ       DX
	JGT        block
	VZEROUPPER
	RET
