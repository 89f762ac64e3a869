#include "textflag.h"

// SPLAT sets every 64 bits of out to a constant, by way of AX and X15.
#define SPLAT(bits, out) MOVQ $bits, AX; VMOVQ AX, X15; VPBROADCASTQ X15, out

// Philox, on two groups of four blocks. A word is the low half of a 64-bit lane.
// Y8 and Y9 hold the round's keys, and Y10 and Y11 the multipliers. After a
// round, the words (a, b, c, d) are in the registers (b, c, d, a).

#define HALF(a, b, c, d) \
	VPMULUDQ Y10, a, a; VPMULUDQ Y11, c, c; VPXOR Y8, b, b; VPXOR Y9, d, d; \
	VPSHUFD $0xB1, c, Y15; VPXOR Y15, b, b; VPSHUFD $0xB1, a, Y15; VPXOR Y15, d, d
#define ROUND(a, b, c, d, e, f, g, h) HALF(a, b, c, d); HALF(e, f, g, h); VPADDD Y12, Y8, Y8; VPADDD Y13, Y9, Y9
#define TWOROUNDS(a, b, c, d, e, f, g, h) ROUND(a, b, c, d, e, f, g, h); ROUND(b, c, d, a, f, g, h, e)
#define COUNT(a, b) VMOVDQA Y14, a; VPSRLQ $32, Y14, b; VPBROADCASTQ order<>+32(SB), Y15; VPADDQ Y15, Y14, Y14
#define STORE(o, a, b, c, d) \
	VPSLLQ $32, b, b; VPBLENDD $0xAA, b, a, a; VPSLLQ $32, d, d; VPBLENDD $0xAA, d, c, c; \
	VPUNPCKLQDQ c, a, b; VPUNPCKHQDQ c, a, d; VMOVDQU b, o(DI); VMOVDQU d, (o+32)(DI)

// The order of a group's blocks in the lanes, which STORE undoes, and their number.
DATA order<>+0(SB)/8, $0
DATA order<>+8(SB)/8, $2
DATA order<>+16(SB)/8, $1
DATA order<>+24(SB)/8, $3
DATA order<>+32(SB)/8, $4
GLOBL order<>(SB), RODATA|NOPTR, $40

TEXT ·blocks(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ eights+8(FP), CX
	LEAQ key+16(FP), SI
	LEAQ lane+24(FP), DX
	VPBROADCASTQ first+32(FP), Y14
	VPADDQ order<>(SB), Y14, Y14
	SPLAT(0xD2511F53, Y10)
	SPLAT(0xCD9E8D57, Y11)
	SPLAT(0x9E3779B9, Y12)
	SPLAT(0xBB67AE85, Y13)
next:
	VPBROADCASTD (SI), Y8
	VPBROADCASTD 4(SI), Y9
	COUNT(Y0, Y1)
	COUNT(Y4, Y5)
	VPBROADCASTD (DX), Y2
	VPBROADCASTD 4(DX), Y3
	VMOVDQA Y2, Y6
	VMOVDQA Y3, Y7
	TWOROUNDS(Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7)
	TWOROUNDS(Y2, Y3, Y0, Y1, Y6, Y7, Y4, Y5)
	TWOROUNDS(Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7)
	TWOROUNDS(Y2, Y3, Y0, Y1, Y6, Y7, Y4, Y5)
	TWOROUNDS(Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7)
	STORE(0, Y2, Y3, Y0, Y1)
	STORE(64, Y6, Y7, Y4, Y5)
	ADDQ $128, DI
	DECQ CX
	JNZ next
	VZEROUPPER
	RET

// The laws of laws.go, step for step, in terms of macros that each precision
// defines. Y0 and Y1 go from words to values. SI points at the Affine and DX at
// the series. Y8 holds 1, Y9 log 2, Y10 √½, Y11 the mask of a mantissa, and Y12
// to Y15 what the precision needs.

// POLYNOMIAL sets Y4 to the value at Y3 of the terms at an offset in the series.
#define POLYNOMIAL(terms, name) \
	MOVQ terms(DX), R8; MOVQ (terms+8)(DX), R9; BROADCAST -SIZE(R8)(R9*SIZE), Y4; DECQ R9; \
name: \
	MUL Y3, Y4, Y4; BROADCAST -SIZE(R8)(R9*SIZE), Y5; ADD Y5, Y4, Y4; DECQ R9; JNZ name

#define EXPONENTIAL(v, name) \
	OPENUNIT(v); \
	ISUB Y10, v, Y2; VPAND Y11, Y2, Y2; IADD Y10, Y2, Y2; ISUB v, Y2, v; HALVINGS(v); \
	ADD Y8, Y2, Y3; SUB Y8, Y2, Y2; DIV Y3, Y2, Y2; MUL Y2, Y2, Y3; POLYNOMIAL(0, name); \
	MUL Y4, Y2, Y2; MUL Y9, v, v; SUB Y2, v, v

#define NORMAL \
	UNZIP(Y0, Y1, Y6, Y7); \
	EXPONENTIAL(Y6, radius); ADD Y6, Y6, Y6; SQRT Y6, Y6; \
	ANGLE(Y7, Y2); MUL Y2, Y2, Y3; \
	POLYNOMIAL(48, cosine); MUL Y4, Y6, Y0; \
	POLYNOMIAL(24, sine); MUL Y4, Y2, Y1; MUL Y1, Y6, Y1; \
	SHIFT $(8*SIZE-1), Y7, Y2; VPXOR Y2, Y0, Y0; \
	SHIFT $(8*SIZE-2), Y7, Y2; CHOOSE Y2, Y1, Y0, Y6; CHOOSE Y2, Y0, Y1, Y7; \
	ZIP(Y6, Y7, Y0, Y1)

// BOTH applies an instruction with field k of the Affine to Y0 and Y1.
#define BOTH(INSTRUCTION, k) PAIR (2*SIZE*k)(SI), Y2; INSTRUCTION Y0, Y2, Y0; INSTRUCTION Y1, Y2, Y1
#define LOAD(name) name: VMOVDQU (DI), Y0; VMOVDQU 32(DI), Y1
#define AFFINE BOTH(MUL, 1); BOTH(ADD, 0)
#define NEXT(name) VMOVDQU Y0, (DI); VMOVDQU Y1, 32(DI); ADDQ $64, DI; SUBQ $64, CX; JNZ name; VZEROUPPER; RET

#define LAWS \
	CMPQ BX, $1; JB uniform; JEQ normal; \
	LOAD(exponential); EXPONENTIAL(Y0, first); EXPONENTIAL(Y1, second); AFFINE; NEXT(exponential); \
	LOAD(normal); NORMAL; AFFINE; NEXT(normal); \
uniform: \
	UNITCONSTANTS; LOAD(units); UNIT(Y0); UNIT(Y1); AFFINE; BOTH(MUL, 3); BOTH(MIN, 2); NEXT(units)

#define SIZE 4
#define ADD VADDPS
#define SUB VSUBPS
#define MUL VMULPS
#define DIV VDIVPS
#define MIN VMINPS
#define SQRT VSQRTPS
#define IADD VPADDD
#define ISUB VPSUBD
#define SHIFT VPSLLD
#define CHOOSE VBLENDVPS
#define BROADCAST VBROADCASTSS
#define PAIR VBROADCASTSD
#define UNZIP(u, v, a, b) VSHUFPS $0x88, v, u, a; VSHUFPS $0xDD, v, u, b
#define ZIP(a, b, u, v) VUNPCKLPS b, a, u; VUNPCKHPS b, a, v
#define UNITCONSTANTS SPLAT(0x3380000033800000, Y12)
#define UNIT(v) VPSRLD $8, v, v; VCVTDQ2PS v, v; VMULPS Y12, v, v
#define OPENUNIT(v) VPSRLD $1, v, v; VPOR Y12, v, v; VCVTDQ2PS v, v; VPSUBD Y13, v, v
#define HALVINGS(v) VPSRLD $23, v, v; VCVTDQ2PS v, v
#define ANGLE(w, v) VPSRAD $1, w, v; VPOR Y12, v, v; VCVTDQ2PS v, v; VMULPS Y14, v, v

TEXT ·transform32(SB), NOSPLIT, $0-40
	MOVQ law+0(FP), BX
	MOVQ data+8(FP), DI
	MOVQ bytes+16(FP), CX
	MOVQ affine+24(FP), SI
	MOVQ series+32(FP), DX
	SPLAT(0x3F8000003F800000, Y8)
	SPLAT(0x3F3172183F317218, Y9)
	SPLAT(0x3F3504F33F3504F3, Y10)
	SPLAT(0x007FFFFF007FFFFF, Y11)
	SPLAT(0x0000000100000001, Y12)
	SPLAT(0x0F8000000F800000, Y13) // 31 in the exponent
	SPLAT(0x30490FDB30490FDB, Y14) // π/4 · 2⁻³⁰
	LAWS

#undef SIZE
#undef ADD
#undef SUB
#undef MUL
#undef DIV
#undef MIN
#undef SQRT
#undef IADD
#undef ISUB
#undef SHIFT
#undef CHOOSE
#undef BROADCAST
#undef PAIR
#undef UNZIP
#undef ZIP
#undef UNITCONSTANTS
#undef UNIT
#undef OPENUNIT
#undef HALVINGS
#undef ANGLE

#define SIZE 8
#define ADD VADDPD
#define SUB VSUBPD
#define MUL VMULPD
#define DIV VDIVPD
#define MIN VMINPD
#define SQRT VSQRTPD
#define IADD VPADDQ
#define ISUB VPSUBQ
#define SHIFT VPSLLQ
#define CHOOSE VBLENDVPD
#define BROADCAST VBROADCASTSD
#define PAIR VBROADCASTF128
#define UNZIP(u, v, a, b) VUNPCKLPD v, u, a; VUNPCKHPD v, u, b
#define ZIP(a, b, u, v) UNZIP(a, b, u, v)
#define ONETOTWO(w, v) VPSRLQ $12, w, v; VPOR Y8, v, v
#define OPENUNIT(v) ONETOTWO(v, v); VSUBPD Y12, v, v
#define HALVINGS(v) VPSRLQ $52, v, v; VPOR Y13, v, v; VSUBPD Y13, v, v
#define ANGLE(w, v) ONETOTWO(w, v); VSUBPD Y14, v, v; VMULPD Y15, v, v

// The high 52 bits make 1 + u, and the next one chooses between 1 and 1 - 2⁻⁵³ to subtract.
#define UNITCONSTANTS
#define UNIT(v) VPSLLQ $52, v, Y2; VBLENDVPD Y2, Y12, Y8, Y2; ONETOTWO(v, v); VSUBPD Y2, v, v

TEXT ·transform64(SB), NOSPLIT, $0-40
	MOVQ law+0(FP), BX
	MOVQ data+8(FP), DI
	MOVQ bytes+16(FP), CX
	MOVQ affine+24(FP), SI
	MOVQ series+32(FP), DX
	SPLAT(0x3FF0000000000000, Y8)
	SPLAT(0x3FE62E42FEFA39EF, Y9)
	SPLAT(0x3FE6A09E667F3BCD, Y10)
	SPLAT(0x000FFFFFFFFFFFFF, Y11)
	SPLAT(0x3FEFFFFFFFFFFFFF, Y12) // 1 - 2⁻⁵³
	SPLAT(0x4330000000000000, Y13) // 2⁵²
	SPLAT(0x3FF8000000000000, Y14) // 3/2
	SPLAT(0x3FF921FB54442D18, Y15) // π/2
	LAWS
