#include "textflag.h"

// The loops are written once, in terms of macros that each precision defines.
// BX is the number of the loop, SI and DX point at x and y, CX is their length
// in bytes, and AX runs from 0 up to it. The loops that write are there twice,
// with PUT an ordinary store and one that goes past the caches.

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
#define MOVE(o) VMOVUPS o(SI)(AX*1), Y0
#define FILL(o) ALTERNATE(Y8, Y9, Y0)

#define MAP(name, STEP) \
	PCALIGN $32; \
name: \
	STEP(0); PUT Y0, (DI)(AX*1); \
	STEP(32); PUT Y0, 32(DI)(AX*1); \
	ADDQ $64, AX; CMPQ AX, CX; JB name; \
	VZEROUPPER; FENCE; RET

#define MAPS \
	BROADCAST (R8), Y8; BROADCAST SIZE(R8), Y9; BROADCAST (2*SIZE)(R8), Y10; BROADCAST (3*SIZE)(R8), Y11; \
	XORL AX, AX; \
	CMPQ BX, $1; JB scale; JEQ cscale; \
	CMPQ BX, $3; JB axpy; JEQ caxpy; \
	CMPQ BX, $5; JB axpby; JEQ caxpby; \
	CMPQ BX, $7; JB product; JEQ cproduct; \
	CMPQ BX, $8; JA move; \
	MAP(fill, FILL); MAP(move, MOVE); \
	MAP(scale, SCALE); MAP(axpy, AXPY); MAP(axpby, AXPBY); MAP(product, PRODUCT); \
	MAP(cscale, CSCALE); MAP(caxpy, CAXPY); MAP(caxpby, CAXPBY); MAP(cproduct, CPRODUCT)

// Reshapings. CX and AX count the bytes of one part of each entry, so an array of
// pairs is at twice AX. A step takes 32 such bytes.

#define PAIRS VMOVUPS (SI)(AX*2), Y0; VMOVUPS 32(SI)(AX*2), Y1
#define PUTPAIRS PUT Y0, (DI)(AX*2); PUT Y1, 32(DI)(AX*2)
#define PUTPARTS VPERMPD $0xD8, Y0, Y0; PUT Y0, (DI)(AX*1)

#define REALPART PAIRS; EVEN(Y0, Y1, Y0); PUTPARTS
#define IMAGPART PAIRS; ODD(Y0, Y1, Y0); PUTPARTS
#define CONJUGATE PAIRS; VXORPS Y8, Y0, Y0; VXORPS Y8, Y1, Y1; PUTPAIRS
#define JOINZERO VPERMPD $0xD8, (SI)(AX*1), Y2; ZIP(Y2, Y9, Y0, Y1); PUTPAIRS
#define JOIN VPERMPD $0xD8, (DX)(AX*1), Y9; JOINZERO
#define MODULI(k, v) \
	WIDEN (k*SIZE)(SI)(AX*2), v; WIDEN ((k+4)*SIZE)(SI)(AX*2), Y3; \
	VMULPD v, v, v; VMULPD Y3, Y3, Y3; VHADDPD Y3, v, v; VPERMPD $0xD8, v, v

#define RESHAPE(name, STEP) PCALIGN $32; name: STEP; ADDQ $32, AX; CMPQ AX, CX; JB name; VZEROUPPER; FENCE; RET

// Y8 holds the sign bits of the imaginary parts, and Y9 zeros.
#define RESHAPES \
	VPXOR Y9, Y9, Y9; VPCMPEQQ Y8, Y8, Y8; VPSLLQ $63, Y8, Y8; ALTERNATE(Y9, Y8, Y8); \
	XORL AX, AX; \
	CMPQ BX, $1; JB realpart; JEQ imagpart; \
	CMPQ BX, $3; JB squaredmodulus; JEQ conjugate; \
	CMPQ BX, $5; JB join; JEQ joinzero; \
	RESHAPE(otherprecision, OTHERPRECISION); RESHAPE(squaredmodulus, SQUAREDMODULUS); \
	RESHAPE(realpart, REALPART); RESHAPE(imagpart, IMAGPART); RESHAPE(conjugate, CONJUGATE); \
	RESHAPE(join, JOIN); RESHAPE(joinzero, JOINZERO)

// Reductions. DI points at the lanes, whose first set is in Y4 to Y7 and second
// in Y8 to Y11, and Y12 holds sign bits. A step takes the numbers from k on.

#define X(k, v) WIDEN (k*SIZE)(SI)(AX*1), v
#define Y(k, v) WIDEN (k*SIZE)(DX)(AX*1), v
#define RAISE(lane, mark) VCMPPD $3, Y0, Y0, Y1; VORPD Y1, mark, mark; VMAXPD lane, Y0, lane
#define SQUARES(k) X(k, Y0); X((k+4), Y1); VMULPD Y0, Y0, Y0; VMULPD Y1, Y1, Y1; VHADDPD Y1, Y0, Y0; VPERMPD $0xD8, Y0, Y0

#define DOT(k, a, b) X(k, Y0); Y(k, Y1); ADDPRODUCT(Y0, Y1, a)
#define CDOT(k, a, b) DOT(k, a, b); VPERMILPD $5, Y1, Y1; ADDPRODUCT(Y0, Y1, b)
#define SUMSQUARES(k, a, b) X(k, Y0); ADDPRODUCT(Y0, Y0, a)
#define SUMABS(k, a, b) X(k, Y0); VANDNPD Y0, Y12, Y0; VADDPD Y0, a, a
#define SUMMODULI(k, a, b) SQUARES(k); VSQRTPD Y0, Y0; VADDPD Y0, a, a
#define SUM(k, a, b) X(k, Y0); VADDPD Y0, a, a
#define MAXSQUARE(k, a, b) SQUARES(k); RAISE(a, b)

// Left to itself, the processor fetches far enough ahead only in a double-precision product.
#define AHEAD(o) PREFETCHT0 (512+o)(SI)(AX*1)

#define NEXT(name) ADDQ $(16*SIZE), AX; CMPQ AX, CX; JB name; JMP done
#define STEPS(STEP) STEP(0, Y4, Y8); STEP(4, Y5, Y9); STEP(8, Y6, Y10); STEP(12, Y7, Y11)
#define GATHER(name, STEP) name: FETCH; STEPS(STEP); NEXT(name)
#define GATHERTWO(name, STEP) name: FETCHTWO; STEPS(STEP); NEXT(name)
#define GATHERPAIRS(name, STEP) name: FETCH; STEP(0, Y4, Y8); STEP(8, Y5, Y9); NEXT(name)

// The maxima of real numbers are taken in their own precision, two registers at a
// time, after a change of their sign bits.
#define KEEP(v)
#define NEGATE(v) VXORPS v, Y13, v
#define ABSOLUTE(v) VANDNPS v, Y13, v
#define RAISETWO(o, CHANGE, a, b) \
	AHEAD(o); VMOVUPS o(SI)(AX*1), Y0; VMOVUPS (o+32)(SI)(AX*1), Y1; CHANGE(Y0); CHANGE(Y1); \
	COMPARE $3, Y0, Y1, Y2; VORPS Y2, Y8, Y8; MAX a, Y0, a; MAX b, Y1, b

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
	CMPQ BX, $8; JA sumsquares; \
	GATHERPAIRS(maxsquare, MAXSQUARE); GATHERPAIRS(summoduli, SUMMODULI); \
	GATHERTWO(dot, DOT); GATHERTWO(cdot, CDOT); GATHER(sumabs, SUMABS); GATHER(sum, SUM); \
	GATHER(sumsquares, SUMSQUARES); \
	MAXIMUM(maxvalue, values, KEEP); MAXIMUM(maxnegated, negated, NEGATE); MAXIMUM(maxabs, absolute, ABSOLUTE); \
done: \
	VMOVUPD Y4, (DI); VMOVUPD Y5, 32(DI); VMOVUPD Y6, 64(DI); VMOVUPD Y7, 96(DI); \
	VMOVUPD Y8, 128(DI); VMOVUPD Y9, 160(DI); VMOVUPD Y10, 192(DI); VMOVUPD Y11, 224(DI); \
	VZEROUPPER; RET

#define SIZE 4
#define FETCH AHEAD(0)
#define FETCHTWO AHEAD(0); PREFETCHT0 512(DX)(AX*1)
#define ADD VADDPS
#define MUL VMULPS
#define ADDSUB VADDSUBPS
#define BROADCAST VBROADCASTSS
#define WIDEN VCVTPS2PD
#define SWAP(v, out) VPERMILPS $0xB1, v, out
#define PARTS(v, re, im) VMOVSLDUP v, re; VMOVSHDUP v, im
#define ALTERNATE(even, odd, out) VBLENDPS $0xAA, odd, even, out
#define MAX VMAXPS
#define COMPARE VCMPPS
#define EVEN(u, v, out) VSHUFPS $0x88, v, u, out
#define ODD(u, v, out) VSHUFPS $0xDD, v, u, out
#define ZIP(re, im, u, v) VUNPCKLPS im, re, u; VUNPCKHPS im, re, v
#define SQUAREDMODULUS MODULI(0, Y0); MODULI(8, Y1); VCVTPD2PSY Y0, X0; VCVTPD2PSY Y1, X1; PUT X0, (DI)(AX*1); PUT X1, 16(DI)(AX*1)
#define OTHERPRECISION VCVTPS2PD (SI)(AX*1), Y0; VCVTPS2PD 16(SI)(AX*1), Y1; PUTPAIRS

// The product of two float32 is exact in double precision, so fusing changes no bit.
#define ADDPRODUCT(u, v, sum) VFMADD231PD u, v, sum

#define SPREAD(v, x, low, high) VEXTRACTF128 $1, v, X0; VCVTPS2PD x, low; VCVTPS2PD X0, high
#define MAXIMUM(name, loop, CHANGE) \
name: \
	VCVTPD2PSY Y4, X4; VBROADCASTSS X4, Y4; VMOVAPS Y4, Y6; VPSRLQ $32, Y12, Y13; VPOR Y12, Y13, Y13; \
loop: \
	RAISETWO(0, CHANGE, Y4, Y6); ADDQ $64, AX; CMPQ AX, CX; JB loop; \
	SPREAD(Y4, X4, Y4, Y5); SPREAD(Y6, X6, Y6, Y7); SPREAD(Y8, X8, Y8, Y9); JMP done

#define PUT VMOVUPS
#define FENCE

TEXT ·map32(SB), NOSPLIT, $0-48
	MOVQ op+0(FP), BX
	MOVQ dst+8(FP), DI
	MOVQ x+16(FP), SI
	MOVQ y+24(FP), DX
	MOVQ bytes+32(FP), CX
	MOVQ c+40(FP), R8
	MAPS

TEXT ·reshape32(SB), NOSPLIT, $0-40
	MOVQ op+0(FP), BX
	MOVQ dst+8(FP), DI
	MOVQ x+16(FP), SI
	MOVQ y+24(FP), DX
	MOVQ bytes+32(FP), CX
	RESHAPES

#undef PUT
#undef FENCE
#define PUT VMOVNTPS
#define FENCE SFENCE

TEXT ·map32Past(SB), NOSPLIT, $0-48
	MOVQ op+0(FP), BX
	MOVQ dst+8(FP), DI
	MOVQ x+16(FP), SI
	MOVQ y+24(FP), DX
	MOVQ bytes+32(FP), CX
	MOVQ c+40(FP), R8
	MAPS

TEXT ·reshape32Past(SB), NOSPLIT, $0-40
	MOVQ op+0(FP), BX
	MOVQ dst+8(FP), DI
	MOVQ x+16(FP), SI
	MOVQ y+24(FP), DX
	MOVQ bytes+32(FP), CX
	RESHAPES

#undef PUT
#undef FENCE

TEXT ·gather32(SB), NOSPLIT, $0-40
	MOVQ op+0(FP), BX
	MOVQ l+8(FP), DI
	MOVQ x+16(FP), SI
	MOVQ y+24(FP), DX
	MOVQ bytes+32(FP), CX
	GATHERS

#undef SIZE
#undef FETCH
#undef FETCHTWO
#undef ADD
#undef MUL
#undef ADDSUB
#undef BROADCAST
#undef WIDEN
#undef SWAP
#undef PARTS
#undef ALTERNATE
#undef MAX
#undef COMPARE
#undef EVEN
#undef ODD
#undef ZIP
#undef SQUAREDMODULUS
#undef OTHERPRECISION
#undef ADDPRODUCT
#undef MAXIMUM

#define SIZE 8
#define FETCH AHEAD(0); AHEAD(64)
#define FETCHTWO
#define ADD VADDPD
#define MUL VMULPD
#define ADDSUB VADDSUBPD
#define BROADCAST VBROADCASTSD
#define WIDEN VMOVUPD
#define SWAP(v, out) VPERMILPD $5, v, out
#define PARTS(v, re, im) VMOVDDUP v, re; VPERMILPD $15, v, im
#define ALTERNATE(even, odd, out) VBLENDPD $10, odd, even, out
#define MAX VMAXPD
#define COMPARE VCMPPD
#define EVEN(u, v, out) VUNPCKLPD v, u, out
#define ODD(u, v, out) VUNPCKHPD v, u, out
#define ZIP(re, im, u, v) EVEN(re, im, u); ODD(re, im, v)
#define SQUAREDMODULUS MODULI(0, Y0); PUT Y0, (DI)(AX*1)
#define OTHERPRECISION VCVTPD2PSY (SI)(AX*1), X0; PUT X0, (DI); ADDQ $16, DI
#define ADDPRODUCT(u, v, sum) VMULPD u, v, Y2; VADDPD Y2, sum, sum
#define MAXIMUM(name, loop, CHANGE) \
name: \
	VMOVAPD Y12, Y13; \
loop: \
	RAISETWO(0, CHANGE, Y4, Y5); RAISETWO(64, CHANGE, Y6, Y7); NEXT(loop)

#define PUT VMOVUPS
#define FENCE

TEXT ·map64(SB), NOSPLIT, $0-48
	MOVQ op+0(FP), BX
	MOVQ dst+8(FP), DI
	MOVQ x+16(FP), SI
	MOVQ y+24(FP), DX
	MOVQ bytes+32(FP), CX
	MOVQ c+40(FP), R8
	MAPS

TEXT ·reshape64(SB), NOSPLIT, $0-40
	MOVQ op+0(FP), BX
	MOVQ dst+8(FP), DI
	MOVQ x+16(FP), SI
	MOVQ y+24(FP), DX
	MOVQ bytes+32(FP), CX
	RESHAPES

#undef PUT
#undef FENCE
#define PUT VMOVNTPS
#define FENCE SFENCE

TEXT ·map64Past(SB), NOSPLIT, $0-48
	MOVQ op+0(FP), BX
	MOVQ dst+8(FP), DI
	MOVQ x+16(FP), SI
	MOVQ y+24(FP), DX
	MOVQ bytes+32(FP), CX
	MOVQ c+40(FP), R8
	MAPS

TEXT ·reshape64Past(SB), NOSPLIT, $0-40
	MOVQ op+0(FP), BX
	MOVQ dst+8(FP), DI
	MOVQ x+16(FP), SI
	MOVQ y+24(FP), DX
	MOVQ bytes+32(FP), CX
	RESHAPES

#undef PUT
#undef FENCE

TEXT ·gather64(SB), NOSPLIT, $0-40
	MOVQ op+0(FP), BX
	MOVQ l+8(FP), DI
	MOVQ x+16(FP), SI
	MOVQ y+24(FP), DX
	MOVQ bytes+32(FP), CX
	GATHERS
