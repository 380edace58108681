// The float32 constants of the vector routines.

DATA constants<>+0(SB)/4, $0x3f800000 // 1
DATA constants<>+4(SB)/4, $0x7fffffff // all but the sign
DATA constants<>+8(SB)/4, $0x26901d7d // tiny
DATA constants<>+12(SB)/4, $0x0da24260 // tiny²
DATA constants<>+16(SB)/4, $0xc2480000 // minExponent
DATA constants<>+20(SB)/4, $0x3fb8aa3b // 1/ln 2
DATA constants<>+24(SB)/4, $0x3f317200 // ln 2 to 16 bits, so that its multiples are exact
DATA constants<>+28(SB)/4, $0x35bfbe8e // the rest of ln 2
DATA constants<>+32(SB)/4, $0x3f000000 // 1/2!
DATA constants<>+36(SB)/4, $0x3e2aaaab // 1/3!
DATA constants<>+40(SB)/4, $0x3d2aaaab // 1/4!
DATA constants<>+44(SB)/4, $0x3c088889 // 1/5!
DATA constants<>+48(SB)/4, $0x3ab60b61 // 1/6!
GLOBL constants<>(SB), RODATA|NOPTR, $52
