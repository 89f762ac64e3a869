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

// func productAVX(c, a, b *Wide, form Form)
TEXT ·productAVX(SB), NOSPLIT, $0-32
	MOVQ c+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DX
	MOVQ form+24(FP), AX
	CMPQ AX, $2
	JEQ  adjointRight
	VMOVUPD 0(DX), Y0
	VMOVUPD 32(DX), X1
	VMOVUPD 48(DX), Y2
	VMOVUPD 80(DX), X3
	VMOVUPD 96(DX), Y4
	VMOVUPD 128(DX), X5
	CMPQ AX, $1
	JNE  rows
	ADJOINTROW(0, Y6, X7)
	ADJOINTROW(16, Y8, X9)
	ADJOINTROW(32, Y10, X11)
	JMP  store

adjointRight:
	VBROADCASTF128 imagSigns<>(SB), Y14
	CONJCOLUMN(0, Y0, X0, X1)
	CONJCOLUMN(16, Y2, X2, X3)
	CONJCOLUMN(32, Y4, X4, X5)

rows:
	ROW(0, Y6, X7)
	ROW(48, Y8, X9)
	ROW(96, Y10, X11)

store:
	VMOVUPD Y6, 0(DI)
	VMOVUPD X7, 32(DI)
	VMOVUPD Y8, 48(DI)
	VMOVUPD X9, 80(DI)
	VMOVUPD Y10, 96(DI)
	VMOVUPD X11, 128(DI)
	VZEROUPPER
	RET
