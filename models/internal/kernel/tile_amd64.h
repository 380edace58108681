// The body of func(t *tile), for six rows of two vectors. The including file
// names the registers (C00..C51, B0, B1, A0, A1) and sets VECTOR to their size
// in bytes, so AVX2 and AVX-512 run the same instructions in the same order.
//
// Rows past t.rows repeat the last real one: they compute and store the same
// values again, so a partial tile needs no code of its own.

// NEXT moves R14 on by BX floats, if row i is real. R15 is t.rows.
#define NEXT(i) \
	LEAQ    (R14)(BX*4), AX; \
	CMPQ    R15, $i;         \
	CMOVQGT AX, R14

#define LOAD(left, right) \
	VMOVUPS (R14), left; \
	VMOVUPS VECTOR(R14), right

#define MULTIPLY(row, a, left, right) \
	VBROADCASTSS (row)(AX*4), a; \
	VFMADD231PS  B0, a, left;    \
	VFMADD231PS  B1, a, right

// VMAXPS passes a NaN on from the operand that is written first here.
#define STORE(left, right) \
	VMAXPS  left, B0, left;   \
	VMAXPS  right, B0, right; \
	VMOVUPS left, (R14);      \
	VMOVUPS right, VECTOR(R14)

	MOVQ tile_rows(DI), R15
	MOVQ tile_start(DI), R14
	MOVQ tile_startRow(DI), BX
	LOAD(C00, C01)
	NEXT(1); LOAD(C10, C11)
	NEXT(2); LOAD(C20, C21)
	NEXT(3); LOAD(C30, C31)
	NEXT(4); LOAD(C40, C41)
	NEXT(5); LOAD(C50, C51)

	MOVQ tile_a(DI), R14
	MOVQ tile_aRow(DI), BX
	MOVQ R14, R8
	NEXT(1); MOVQ R14, R9
	NEXT(2); MOVQ R14, R10
	NEXT(3); MOVQ R14, R11
	NEXT(4); MOVQ R14, R12
	NEXT(5); MOVQ R14, R13

	MOVQ tile_aCol(DI), BX
	MOVQ tile_b(DI), SI
	MOVQ tile_bRow(DI), DX
	MOVQ tile_runs(DI), R14
	XORL AX, AX

run:
	MOVQ tile_depth(DI), CX
	PCALIGN $32

step:
	VMOVUPS (SI), B0
	VMOVUPS VECTOR(SI), B1
	MULTIPLY(R8, A0, C00, C01)
	MULTIPLY(R9, A1, C10, C11)
	MULTIPLY(R10, A0, C20, C21)
	MULTIPLY(R11, A1, C30, C31)
	MULTIPLY(R12, A0, C40, C41)
	MULTIPLY(R13, A1, C50, C51)
	LEAQ    (SI)(DX*4), SI
	ADDQ    BX, AX
	DECQ    CX
	JNZ     step

	ADDQ tile_aGap(DI), AX
	MOVQ tile_bGap(DI), CX
	LEAQ (SI)(CX*4), SI
	DECQ R14
	JNZ  run

	VBROADCASTSS tile_floor(DI), B0
	MOVQ         tile_c(DI), R14
	MOVQ         tile_cRow(DI), BX
	STORE(C00, C01)
	NEXT(1); STORE(C10, C11)
	NEXT(2); STORE(C20, C21)
	NEXT(3); STORE(C30, C31)
	NEXT(4); STORE(C40, C41)
	NEXT(5); STORE(C50, C51)
	VZEROUPPER
