#include "textflag.h"

// Row k of the right factor is held in Y(2k), two entries, and X(2k+1), one.

DATA imagSigns<>+0(SB)/8, $0
DATA imagSigns<>+8(SB)/8, $0x8000000000000000
GLOBL imagSigns<>(SB), RODATA|NOPTR, $16

// SUM sets y and x to the sum over k of row k times the real at offset o+k*step of a.
#define SUM(o, step, y, x) \
	VBROADCASTSD (o)(SI), Y14; \
	VMULPD Y14, Y0, y; \
	VMULPD X14, X1, x; \
	VBROADCASTSD (o+step)(SI), Y14; \
	VMULPD Y14, Y2, Y15; \
	VMULPD X14, X3, X14; \
	VADDPD Y15, y, y; \
	VADDPD X14, x, x; \
	VBROADCASTSD (o+2*step)(SI), Y14; \
	VMULPD Y14, Y4, Y15; \
	VMULPD X14, X5, X14; \
	VADDPD Y15, y, y; \
	VADDPD X14, x, x

// PARTS sets y and x to the sum with the real parts of a's entries, and Y12
// and X13 to the sum with the imaginary parts, its halves exchanged.
#define PARTS(o, step, y, x) \
	SUM(o, step, y, x); \
	SUM(o+8, step, Y12, X13); \
	VPERMILPD $5, Y12, Y12; \
	VPERMILPD $1, X13, X13

#define ROW(o, y, x) \
	PARTS(o, 16, y, x); \
	VADDSUBPD Y12, y, y; \
	VADDSUBPD X13, x, x

#define ADJOINTROW(o, y, x) \
	PARTS(o, 48, y, x); \
	VBROADCASTSD imagSigns<>+8(SB), Y14; \
	VXORPD Y14, Y12, Y12; \
	VXORPD X14, X13, X13; \
	VADDSUBPD Y12, y, y; \
	VADDSUBPD X13, x, x

// CONJCOLUMN loads the conjugate of a column of b, given the signs in Y14.
#define CONJCOLUMN(o, y, low, x) \
	VMOVUPD (o)(DX), low; \
	VINSERTF128 $1, (o+48)(DX), y, y; \
	VXORPD Y14, y, y; \
	VXORPD (o+96)(DX), X14, x

// RIGHT makes the matrix at DX the right factor, and RIGHTADJOINT its adjoint.
#define RIGHT \
	VMOVUPD 0(DX), Y0; \
	VMOVUPD 32(DX), X1; \
	VMOVUPD 48(DX), Y2; \
	VMOVUPD 80(DX), X3; \
	VMOVUPD 96(DX), Y4; \
	VMOVUPD 128(DX), X5

#define RIGHTADJOINT \
	VBROADCASTF128 imagSigns<>(SB), Y14; \
	CONJCOLUMN(0, Y0, X0, X1); \
	CONJCOLUMN(16, Y2, X2, X3); \
	CONJCOLUMN(32, Y4, X4, X5)

// TIMES sets Y6 to X11 to the product with the matrix at SI, and ADJOINTTIMES with its adjoint.
#define TIMES ROW(0, Y6, X7); ROW(48, Y8, X9); ROW(96, Y10, X11)
#define ADJOINTTIMES ADJOINTROW(0, Y6, X7); ADJOINTROW(16, Y8, X9); ADJOINTROW(32, Y10, X11)

#define STORE(to) \
	VMOVUPD Y6, 0(to); \
	VMOVUPD X7, 32(to); \
	VMOVUPD Y8, 48(to); \
	VMOVUPD X9, 80(to); \
	VMOVUPD Y10, 96(to); \
	VMOVUPD X11, 128(to)

// WITH combines the product with a matrix in memory, real by real.
#define WITH(OP, from) \
	OP 0(from), Y6, Y6; \
	OP 32(from), X7, X7; \
	OP 48(from), Y8, Y8; \
	OP 80(from), X9, X9; \
	OP 96(from), Y10, Y10; \
	OP 128(from), X11, X11

// func productsAVX(c, a, b *Wide, n int, form Form)
TEXT ·productsAVX(SB), NOSPLIT, $0-40
	MOVQ c+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DX
	MOVQ n+24(FP), CX
	MOVQ form+32(FP), AX

next:
	CMPQ AX, $2
	JEQ  adjointRight
	RIGHT
	CMPQ AX, $1
	JNE  rows
	ADJOINTTIMES
	JMP  store

adjointRight:
	RIGHTADJOINT

rows:
	TIMES

store:
	STORE(DI)
	ADDQ $144, DI
	ADDQ $144, SI
	ADDQ $144, DX
	DECQ CX
	JG   next
	VZEROUPPER
	RET

// func addStaplesAVX(sum *Wide, m *[6]*Wide)
TEXT ·addStaplesAVX(SB), NOSPLIT, $288-16
	MOVQ sum+0(FP), DI
	MOVQ m+8(FP), AX
	MOVQ SP, R8
	LEAQ 144(SP), R9
	MOVQ 0(AX), SI
	MOVQ 8(AX), DX
	RIGHT
	TIMES
	STORE(R8)
	MOVQ 24(AX), SI
	MOVQ 32(AX), DX
	RIGHT
	ADJOINTTIMES
	STORE(R9)
	MOVQ R8, SI
	MOVQ 16(AX), DX
	RIGHTADJOINT
	TIMES
	WITH(VADDPD, DI)
	STORE(DI)
	MOVQ R9, SI
	MOVQ 40(AX), DX
	RIGHT
	TIMES
	WITH(VADDPD, DI)
	STORE(DI)
	VZEROUPPER
	RET

// ROWSUM sets the first real of low to the sum of a row, entry by entry.
#define ROWSUM(y, low, x) \
	VEXTRACTF128 $1, y, X12; \
	VHADDPD X12, low, low; \
	VHADDPD x, x, x; \
	VHADDPD low, low, low; \
	VADDSD  x, low, low

// func closedAVX(sides *[4]*Wide) float64
TEXT ·closedAVX(SB), NOSPLIT, $144-16
	MOVQ   sides+0(FP), AX
	MOVQ   SP, DI
	MOVQ   0(AX), SI
	MOVQ   8(AX), DX
	RIGHT
	TIMES
	STORE(DI)
	MOVQ   16(AX), SI
	MOVQ   24(AX), DX
	RIGHT
	TIMES
	WITH(VMULPD, DI)
	ROWSUM(Y6, X6, X7)
	ROWSUM(Y8, X8, X9)
	ROWSUM(Y10, X10, X11)
	VADDSD X8, X6, X6
	VADDSD X10, X6, X6
	VMOVSD X6, ret+8(FP)
	VZEROUPPER
	RET

// CONJPAIR loads the conjugates of entry o of the rows at DX and BX.
#define CONJPAIR(o, y, low) \
	VMOVUPD (o)(DX), low; \
	VINSERTF128 $1, (o)(BX), y, y; \
	VXORPD Y14, y, y

#define PAIRSUM(o, row, y) \
	VBROADCASTSD (o)(row), Y8; \
	VBROADCASTSD (o+16)(row), Y9; \
	VBROADCASTSD (o+32)(row), Y10; \
	VMULPD Y8, Y0, y; \
	VMULPD Y9, Y2, Y9; \
	VMULPD Y10, Y4, Y10; \
	VADDPD Y9, y, y; \
	VADDPD Y10, y, y

#define PAIRROW(row, o) \
	PAIRSUM(0, row, Y6); \
	PAIRSUM(8, row, Y7); \
	VPERMILPD $5, Y7, Y7; \
	VADDSUBPD Y7, Y6, Y6; \
	VMOVUPD Y6, (o)(DI)

// func blocksAVX(w *Mat2[complex128], ai, aj, bi, bj *[3]complex128, n int)
TEXT ·blocksAVX(SB), NOSPLIT, $0-48
	MOVQ           w+0(FP), DI
	MOVQ           ai+8(FP), SI
	MOVQ           aj+16(FP), AX
	MOVQ           bi+24(FP), DX
	MOVQ           bj+32(FP), BX
	MOVQ           n+40(FP), CX
	VBROADCASTF128 imagSigns<>(SB), Y14

next:
	CONJPAIR(0, Y0, X0)
	CONJPAIR(16, Y2, X2)
	CONJPAIR(32, Y4, X4)
	PAIRROW(SI, 0)
	PAIRROW(AX, 32)
	ADDQ $64, DI
	ADDQ $144, SI
	ADDQ $144, AX
	ADDQ $144, DX
	ADDQ $144, BX
	DECQ CX
	JG   next
	VZEROUPPER
	RET

// MIXSUM is SUM for two rows.
#define MIXSUM(o, y, x) \
	VBROADCASTSD (o)(SI), Y14; \
	VBROADCASTSD (o+16)(SI), Y11; \
	VMULPD Y14, Y0, y; \
	VMULPD X14, X1, x; \
	VMULPD Y11, Y2, Y15; \
	VMULPD X11, X3, X14; \
	VADDPD Y15, y, y; \
	VADDPD X14, x, x

#define MIXROW(o, row) \
	MIXSUM(o, Y6, X7); \
	MIXSUM(o+8, Y12, X13); \
	VPERMILPD $5, Y12, Y12; \
	VPERMILPD $1, X13, X13; \
	VADDSUBPD Y12, Y6, Y6; \
	VADDSUBPD X13, X7, X7; \
	VMOVUPD Y6, 0(row); \
	VMOVUPD X7, 32(row)

// func mixRowsAVX(ai, aj *[3]complex128, w *Mat2[complex128], n int)
TEXT ·mixRowsAVX(SB), NOSPLIT, $0-32
	MOVQ ai+0(FP), DX
	MOVQ aj+8(FP), BX
	MOVQ w+16(FP), SI
	MOVQ n+24(FP), CX

next:
	VMOVUPD 0(DX), Y0
	VMOVUPD 32(DX), X1
	VMOVUPD 0(BX), Y2
	VMOVUPD 32(BX), X3
	MIXROW(0, DX)
	MIXROW(32, BX)
	ADDQ    $64, SI
	ADDQ    $144, DX
	ADDQ    $144, BX
	DECQ    CX
	JG      next
	VZEROUPPER
	RET

// func widenAVX(w *Wide, a *Mat[complex64])
TEXT ·widenAVX(SB), NOSPLIT, $0-16
	MOVQ       w+0(FP), DI
	MOVQ       a+8(FP), SI
	VCVTPS2PD  0(SI), Y6
	VCVTPS2PD  16(SI), X7
	VCVTPS2PD  24(SI), Y8
	VCVTPS2PD  40(SI), X9
	VCVTPS2PD  48(SI), Y10
	VCVTPS2PD  64(SI), X11
	STORE(DI)
	VZEROUPPER
	RET
