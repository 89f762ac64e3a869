#include "textflag.h"

// The loops are written once, in terms of macros that each precision defines.
// BX is the number of the loop, SI and DX point at x and y, CX is their length
// in bytes, and AX runs from 0 up to it.

// Elementwise loops. DI points at dst, and Y8 to Y11 hold the coefficients'
// parts. A step leaves in Y0 the result for the 32 bytes at an offset.

#define TIMES(v, re, im, out) SWAP(v, Y3); MUL im, Y3, Y3; MUL re, v, out; ADDSUB Y3, out, out

#define SCALE(o) MUL o(SI)(AX*1), Y8, Y0
#define AXPY(o) SCALE(o); ADD o(DX)(AX*1), Y0, Y0
#define AXPBY(o) SCALE(o); MUL o(DX)(AX*1), Y10, Y1; ADD Y1, Y0, Y0
#define PRODUCT(o) VMOVUPS o(SI)(AX*1), Y0; MUL o(DX)(AX*1), Y0, Y0
#define CSCALE(o) VMOVUPS o(SI)(AX*1), Y0; TIMES(Y0, Y8, Y9, Y0)
#define CAXPY(o) CSCALE(o); ADD o(DX)(AX*1), Y0, Y0
#define CAXPBY(o) CSCALE(o); VMOVUPS o(DX)(AX*1), Y1; TIMES(Y1, Y10, Y11, Y1); ADD Y1, Y0, Y0
#define CPRODUCT(o) VMOVUPS o(DX)(AX*1), Y1; PARTS(Y1, Y8, Y9); CSCALE(o)
#define FILL(o) ALTERNATE(Y8, Y9, Y0)

#define MAP(name, STEP) \
	PCALIGN $32; \
name: \
	STEP(0); VMOVUPS Y0, (DI)(AX*1); \
	STEP(32); VMOVUPS Y0, 32(DI)(AX*1); \
	ADDQ $64, AX; CMPQ AX, CX; JB name; \
	VZEROUPPER; RET

#define MAPS \
	BROADCAST (R8), Y8; BROADCAST SIZE(R8), Y9; BROADCAST (2*SIZE)(R8), Y10; BROADCAST (3*SIZE)(R8), Y11; \
	XORL AX, AX; \
	CMPQ BX, $1; JB scale; JEQ cscale; \
	CMPQ BX, $3; JB axpy; JEQ caxpy; \
	CMPQ BX, $5; JB axpby; JEQ caxpby; \
	CMPQ BX, $7; JB product; JEQ cproduct; \
	MAP(fill, FILL); \
	MAP(scale, SCALE); MAP(axpy, AXPY); MAP(axpby, AXPBY); MAP(product, PRODUCT); \
	MAP(cscale, CSCALE); MAP(caxpy, CAXPY); MAP(caxpby, CAXPBY); MAP(cproduct, CPRODUCT)

// Reductions. DI points at the lanes, whose first set is in Y4 to Y7 and second
// in Y8 to Y11, and Y12 holds sign bits. A step takes the numbers from k on.

#define X(k, v) WIDEN (k*SIZE)(SI)(AX*1), v
#define Y(k, v) WIDEN (k*SIZE)(DX)(AX*1), v
#define RAISE(lane, mark) VCMPPD $3, Y0, Y0, Y1; VORPD Y1, mark, mark; VMAXPD lane, Y0, lane
#define SQUARES(k) X(k, Y0); X((k+4), Y1); VMULPD Y0, Y0, Y0; VMULPD Y1, Y1, Y1; VHADDPD Y1, Y0, Y0; VPERMPD $0xD8, Y0, Y0

#define DOT(k, a, b) X(k, Y0); Y(k, Y1); VMULPD Y0, Y1, Y2; VADDPD Y2, a, a
#define CDOT(k, a, b) DOT(k, a, b); VPERMILPD $5, Y1, Y1; VMULPD Y0, Y1, Y2; VADDPD Y2, b, b
#define SUMABS(k, a, b) X(k, Y0); VANDNPD Y0, Y12, Y0; VADDPD Y0, a, a
#define SUMMODULI(k, a, b) SQUARES(k); VSQRTPD Y0, Y0; VADDPD Y0, a, a
#define SUM(k, a, b) X(k, Y0); VADDPD Y0, a, a
#define MAXVALUE(k, a, b) X(k, Y0); RAISE(a, b)
#define MAXNEGATED(k, a, b) X(k, Y0); VXORPD Y0, Y12, Y0; RAISE(a, b)
#define MAXABS(k, a, b) X(k, Y0); VANDNPD Y0, Y12, Y0; RAISE(a, b)
#define MAXSQUARE(k, a, b) SQUARES(k); RAISE(a, b)

#define NEXT(name) ADDQ $(16*SIZE), AX; CMPQ AX, CX; JB name; JMP done
#define GATHER(name, STEP) name: STEP(0, Y4, Y8); STEP(4, Y5, Y9); STEP(8, Y6, Y10); STEP(12, Y7, Y11); NEXT(name)
#define GATHERPAIRS(name, STEP) name: STEP(0, Y4, Y8); STEP(8, Y5, Y9); NEXT(name)

// The lanes start out equal, so one number of each set is read.
#define GATHERS \
	VBROADCASTSD (DI), Y4; VMOVAPD Y4, Y5; VMOVAPD Y4, Y6; VMOVAPD Y4, Y7; \
	VBROADCASTSD 128(DI), Y8; VMOVAPD Y8, Y9; VMOVAPD Y8, Y10; VMOVAPD Y8, Y11; \
	VPCMPEQQ Y12, Y12, Y12; VPSLLQ $63, Y12, Y12; \
	XORL AX, AX; \
	CMPQ BX, $1; JB dot; JEQ cdot; \
	CMPQ BX, $3; JB sumabs; JEQ summoduli; \
	CMPQ BX, $5; JB sum; JEQ maxvalue; \
	CMPQ BX, $7; JB maxnegated; JEQ maxabs; \
	GATHERPAIRS(maxsquare, MAXSQUARE); GATHERPAIRS(summoduli, SUMMODULI); \
	GATHER(dot, DOT); GATHER(cdot, CDOT); GATHER(sumabs, SUMABS); GATHER(sum, SUM); \
	GATHER(maxvalue, MAXVALUE); GATHER(maxnegated, MAXNEGATED); GATHER(maxabs, MAXABS); \
done: \
	VMOVUPD Y4, (DI); VMOVUPD Y5, 32(DI); VMOVUPD Y6, 64(DI); VMOVUPD Y7, 96(DI); \
	VMOVUPD Y8, 128(DI); VMOVUPD Y9, 160(DI); VMOVUPD Y10, 192(DI); VMOVUPD Y11, 224(DI); \
	VZEROUPPER; RET

#define SIZE 4
#define ADD VADDPS
#define MUL VMULPS
#define ADDSUB VADDSUBPS
#define BROADCAST VBROADCASTSS
#define WIDEN VCVTPS2PD
#define SWAP(v, out) VPERMILPS $0xB1, v, out
#define PARTS(v, re, im) VMOVSLDUP v, re; VMOVSHDUP v, im
#define ALTERNATE(even, odd, out) VBLENDPS $0xAA, odd, even, out

TEXT ·map32(SB), NOSPLIT, $0-48
	MOVQ op+0(FP), BX
	MOVQ dst+8(FP), DI
	MOVQ x+16(FP), SI
	MOVQ y+24(FP), DX
	MOVQ bytes+32(FP), CX
	MOVQ c+40(FP), R8
	MAPS

TEXT ·gather32(SB), NOSPLIT, $0-40
	MOVQ op+0(FP), BX
	MOVQ l+8(FP), DI
	MOVQ x+16(FP), SI
	MOVQ y+24(FP), DX
	MOVQ bytes+32(FP), CX
	GATHERS

#undef SIZE
#undef ADD
#undef MUL
#undef ADDSUB
#undef BROADCAST
#undef WIDEN
#undef SWAP
#undef PARTS
#undef ALTERNATE

#define SIZE 8
#define ADD VADDPD
#define MUL VMULPD
#define ADDSUB VADDSUBPD
#define BROADCAST VBROADCASTSD
#define WIDEN VMOVUPD
#define SWAP(v, out) VPERMILPD $5, v, out
#define PARTS(v, re, im) VMOVDDUP v, re; VPERMILPD $15, v, im
#define ALTERNATE(even, odd, out) VBLENDPD $10, odd, even, out

TEXT ·map64(SB), NOSPLIT, $0-48
	MOVQ op+0(FP), BX
	MOVQ dst+8(FP), DI
	MOVQ x+16(FP), SI
	MOVQ y+24(FP), DX
	MOVQ bytes+32(FP), CX
	MOVQ c+40(FP), R8
	MAPS

TEXT ·gather64(SB), NOSPLIT, $0-40
	MOVQ op+0(FP), BX
	MOVQ l+8(FP), DI
	MOVQ x+16(FP), SI
	MOVQ y+24(FP), DX
	MOVQ bytes+32(FP), CX
	GATHERS
