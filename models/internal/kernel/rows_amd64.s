#include "textflag.h"

// The routines here take the columns in blocks of 64, and then of 16.
#define NARROW(op) op(0, Y0); op(32, Y1)
#define WIDE(op) NARROW(op); op(64, Y2); op(96, Y3); op(128, Y4); op(160, Y5); op(192, Y6); op(224, Y7)

// ROW points BX at the block in row index[AX], and broadcasts scale[AX] over Y8.
// SI is the block in row 0, DX the stride, R8 index and R9 scale.
#define ROW \
	MOVLQSX      (R8)(AX*4), BX; \
	IMULQ        DX, BX;         \
	LEAQ         (SI)(BX*4), BX; \
	VBROADCASTSS (R9)(AX*4), Y8

// EACH_ROW runs op on the block of each of the R10 listed rows.
#define EACH_ROW(width, op, body, test) \
	MOVQ $-1, AX; \
	JMP  test;    \
body:             \
	ROW;          \
	width(op);    \
test:             \
	INCQ AX;      \
	CMPQ AX, R10; \
	JLT  body

#define LOAD(at, r) VMOVUPS at(R11), r
#define GATHER(at, r) VFMADD231PS at(BX), Y8, r
#define STORE(at, r) VMAXPS r, Y9, r; VMOVUPS r, at(DI)
#define ADVANCE(n) ADDQ $(4*n), DI; ADDQ $(4*n), SI; ADDQ $(4*n), R11; SUBQ $n, CX

// func sumRowsVector(dst, start, m []float32, stride int, index []int32, scale []float32, floor Floor)
TEXT ·sumRowsVector(SB), NOSPLIT, $0-132
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         start_base+24(FP), R11
	MOVQ         m_base+48(FP), SI
	MOVQ         stride+72(FP), DX
	MOVQ         index_base+80(FP), R8
	MOVQ         index_len+88(FP), R10
	MOVQ         scale_base+104(FP), R9
	VBROADCASTSS floor+128(FP), Y9

wide:
	CMPQ CX, $64
	JLT  narrow
	WIDE(LOAD)
	EACH_ROW(WIDE, GATHER, wideRow, wideTest)
	WIDE(STORE)
	ADVANCE(64)
	JMP  wide

narrow:
	CMPQ CX, $16
	JLT  done
	NARROW(LOAD)
	EACH_ROW(NARROW, GATHER, narrowRow, narrowTest)
	NARROW(STORE)
	ADVANCE(16)
	JMP  narrow

done:
	VZEROUPPER
	RET

// func dotRowsVector(dst, m []float32, stride int, index []int32, x []float32)
TEXT ·dotRowsVector(SB), NOSPLIT, $0-104
	MOVQ dst_base+0(FP), DI
	MOVQ m_base+24(FP), SI
	MOVQ stride+48(FP), DX
	MOVQ index_base+56(FP), R8
	MOVQ index_len+64(FP), R10
	MOVQ x_base+80(FP), R11
	MOVQ x_len+88(FP), CX
	JMP  test

row:
	MOVLQSX (R8), BX
	IMULQ   DX, BX
	LEAQ    (SI)(BX*4), BX
	VXORPS  Y0, Y0, Y0
	VXORPS  Y1, Y1, Y1
	XORL    AX, AX

block:
	VMOVUPS     (R11)(AX*4), Y2
	VMOVUPS     32(R11)(AX*4), Y3
	VFMADD231PS (BX)(AX*4), Y2, Y0
	VFMADD231PS 32(BX)(AX*4), Y3, Y1
	ADDQ        $16, AX
	CMPQ        AX, CX
	JLT         block

	VADDPS       Y1, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VMOVHLPS     X0, X0, X1
	VADDPS       X1, X0, X0
	VMOVSHDUP    X0, X1
	VADDSS       X1, X0, X0
	VMOVSS       X0, (DI)
	ADDQ         $4, DI
	ADDQ         $4, R8

test:
	DECQ R10
	JGE  row
	VZEROUPPER
	RET
