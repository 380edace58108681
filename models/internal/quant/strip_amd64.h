// The bodies of pack and multiply. The including file names the registers, sets
// VECTOR to their size in bytes, and has STRIP apply a macro to each vector of a
// strip's row, with its offset and four accumulators. So AVX2 and AVX-512 run
// the same instructions.
//
// Packing and unpacking both work inside 128-bit lanes. The one scrambles the
// columns, and the other puts them back.

#define ROUND(at, r) \
	VMOVUPS   (at)(SI), r;    \
	VMULPS    (at)(BX), r, r; \
	VCVTPS2DQ r, r

#define PACK(at, a, b, c, d) \
	ROUND(4*at, a);          \
	ROUND(4*at+VECTOR, b);   \
	ROUND(4*at+2*VECTOR, c); \
	ROUND(4*at+3*VECTOR, d); \
	VPACKSSDW b, a, a;       \
	VPACKSSDW d, c, c;       \
	VPACKSSWB c, a, a;       \
	VMOVUPS   a, at(DI)

// DI is dst, DX stripBytes, SI x, CX its length and BX factors.
#define PACK_ROW \
strip:             \
	STRIP(PACK);   \
	ADDQ DX, DI;   \
	ADDQ $256, SI; \
	ADDQ $256, BX; \
	SUBQ $64, CX;  \
	JGT  strip;    \
	VZEROUPPER

#define CLEAR(at, a, b, c, d) XOR a, a, a; XOR b, b, b; XOR c, c, c; XOR d, d, d

// PAIR leaves x₀·w₀ + x₁·w₁ for each column of two weight rows, as int16.
#define PAIR(at, first, second, inputs, low, high) \
	VMOVUPS    at(SI)(first*1), high;         \
	VPUNPCKLBW at(SI)(second*1), high, low;   \
	VPUNPCKHBW at(SI)(second*1), high, high;  \
	VPMADDUBSW low, inputs, low;              \
	VPMADDUBSW high, inputs, high

// WIDEN adds both pairs' sums to two accumulators. It overwrites one.
#define WIDEN(one, other, a, b) \
	VPUNPCKLWD other, one, T4;  \
	VPUNPCKHWD other, one, one; \
	VPMADDWD   ONES, T4, T4;    \
	VPMADDWD   ONES, one, one;  \
	VPADDD     T4, a, a;        \
	VPADDD     one, b, b

#define GROUP(at, a, b, c, d) \
	PAIR(at, R10, R11, PAIR0, T0, T1); \
	PAIR(at, R12, R13, PAIR1, T2, T3); \
	WIDEN(T0, T2, a, b);             \
	WIDEN(T1, T3, c, d)

// VMAXPS passes a NaN on from the operand that is written first here.
#define FINISH(at, r) \
	VCVTDQ2PS r, r;            \
	VMULPS    T0, r, r;        \
	VMULPS    (at)(R14), r, r; \
	VADDPS    (at)(R15), r, r; \
	VMAXPS    r, T1, r;        \
	VMOVUPS   r, (at)(DX)

#define STORE(at, a, b, c, d) \
	FINISH(4*at, a);          \
	FINISH(4*at+VECTOR, b);   \
	FINISH(4*at+2*VECTOR, c); \
	FINISH(4*at+3*VECTOR, d)

#define ROW(i, r) MOVL (4*i)(R8)(AX*4), r; SHLL $6, r

// DI is the product. SI walks the strips, and AX the groups, up from minus their length.
#define MULTIPLY \
	MOVQ         product_y(DI), DX;          \
	MOVQ         product_y+8(DI), BX;        \
	MOVQ         product_scale(DI), R14;     \
	MOVQ         product_bias(DI), R15;      \
	MOVQ         product_weights(DI), SI;    \
	MOVQ         product_index(DI), R8;      \
	MOVQ         product_index+8(DI), CX;    \
	MOVQ         product_ints(DI), R9;       \
	LEAQ         (R8)(CX*4), R8;             \
	ADDQ         CX, R9;                     \
	NEGQ         CX;                         \
	MOVL         $1, AX;                     \
	VMOVD        AX, X0;                     \
	VPBROADCASTW X0, ONES;                   \
strip:                                       \
	STRIP(CLEAR);                            \
	MOVQ         CX, AX;                     \
	TESTQ        AX, AX;                     \
	JZ           store;                      \
	PCALIGN      $32;                        \
group:                                       \
	ROW(0, R10);                             \
	ROW(1, R11);                             \
	ROW(2, R12);                             \
	ROW(3, R13);                             \
	VPBROADCASTW (R9)(AX*1), PAIR0;            \
	VPBROADCASTW 2(R9)(AX*1), PAIR1;           \
	STRIP(GROUP);                            \
	ADDQ         $4, AX;                     \
	JNZ          group;                      \
store:                                       \
	VBROADCASTSS product_inputScale(DI), T0; \
	XOR          T1, T1, T1;                 \
	STRIP(STORE);                            \
	ADDQ         product_stripBytes(DI), SI; \
	ADDQ         $256, DX;                   \
	ADDQ         $256, R14;                  \
	ADDQ         $256, R15;                  \
	SUBQ         $64, BX;                    \
	JGT          strip;                      \
	VZEROUPPER
