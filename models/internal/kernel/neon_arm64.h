// The NEON instructions that Go's assembler lacks, on four float32 lanes unless
// a name says otherwise. Operands are register numbers, with the result last:
// (m, n, d) computes d = n op m, as in Go's own instructions.

#define THREE(code, m, n, d) WORD $(code | (m)<<16 | (n)<<5 | (d))

#define VEC_ADD(m, n, d) THREE(0x4e20d400, m, n, d) // FADD
#define VEC_SUB(m, n, d) THREE(0x4ea0d400, m, n, d) // FSUB
#define VEC_MUL(m, n, d) THREE(0x6e20dc00, m, n, d) // FMUL
#define VEC_DIV(m, n, d) THREE(0x6e20fc00, m, n, d) // FDIV
#define VEC_MAX(m, n, d) THREE(0x4e20f400, m, n, d) // FMAX, which passes a NaN on
#define VEC_ADD_PAIRS(m, n, d) THREE(0x6e20d400, m, n, d) // FADDP
#define VEC_GREATER(m, n, d) THREE(0x6ea0e400, m, n, d) // FCMGT
#define VEC_LARGER(m, n, d) THREE(0x6ea0ec00, m, n, d) // FACGT: |n| > |m|
#define VEC_CLEAR(m, n, d) THREE(0x4e601c00, m, n, d) // BIC
#define VEC_ADD_SCALED(m, n, d) THREE(0x4f801000, m, n, d) // FMLA: d += n · the first lane of m
#define VEC_ADD64(m, n, d) THREE(0x4e60d400, m, n, d) // FADD on two float64
#define VEC_ADD_PAIRS64(m, n, d) THREE(0x6e60d400, m, n, d) // FADDP on two float64

#define VEC_SQRT(n, d) THREE(0x6ea1f800, 0, n, d) // FSQRT
#define VEC_NOT_POSITIVE(n, d) THREE(0x6ea0d800, 0, n, d) // FCMLE with zero
#define VEC_MAX_LANE(n, d) THREE(0x6e30f800, 0, n, d) // FMAXV
#define VEC_TO_FLOAT(n, d) THREE(0x4e21d800, 0, n, d) // SCVTF
#define VEC_TO_NEAREST_INT(n, d) THREE(0x4e21a800, 0, n, d) // FCVTNS
#define VEC_LOW_TO64(n, d) THREE(0x0e617800, 0, n, d) // FCVTL
#define VEC_HIGH_TO64(n, d) THREE(0x4e617800, 0, n, d) // FCVTL2

// SUM_LANES leaves the sum of r's lanes in its first.
#define SUM_LANES(r) VEC_ADD_PAIRS(r, r, r); VEC_ADD_PAIRS(r, r, r)

#define ZERO(v) VEOR v.B16, v.B16, v.B16

// FOUR applies an instruction with one m to four registers from n and from d.
#define FOUR(op, m, n, d) op(m, n, d); op(m, n+1, d+1); op(m, n+2, d+2); op(m, n+3, d+3)

// Sixteen floats.
#define BLOCK0 [V0.S4, V1.S4, V2.S4, V3.S4]
#define BLOCK4 [V4.S4, V5.S4, V6.S4, V7.S4]
#define BLOCK8 [V8.S4, V9.S4, V10.S4, V11.S4]
#define BLOCK12 [V12.S4, V13.S4, V14.S4, V15.S4]
#define BLOCK16 [V16.S4, V17.S4, V18.S4, V19.S4]
#define BLOCK20 [V20.S4, V21.S4, V22.S4, V23.S4]
#define BLOCK24 [V24.S4, V25.S4, V26.S4, V27.S4]

// FOR and END run what is between them once for each step that R0 holds.
#define FOR B test; body:
#define END(step) test: SUBS $step, R0; BGE body
