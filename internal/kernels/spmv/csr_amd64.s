#include "textflag.h"

// 64 bytes of ones and then 64 of zeros, from which masks are loaded.
DATA ones<>+0(SB)/8, $-1
DATA ones<>+8(SB)/8, $-1
DATA ones<>+16(SB)/8, $-1
DATA ones<>+24(SB)/8, $-1
DATA ones<>+32(SB)/8, $-1
DATA ones<>+40(SB)/8, $-1
DATA ones<>+48(SB)/8, $-1
DATA ones<>+56(SB)/8, $-1
GLOBL ones<>(SB), RODATA|NOPTR, $128

// Two column indices, from a byte offset past entry AX, in R12 and R13.
#define COLUMNS(at) \
	MOVL at(R8)(AX*4), R12 \
	MOVL at+4(R8)(AX*4), R13

// The products of four entries, from the k-th past AX, masked and added to the
// sums of the even and the odd entries in X0.
#define FOUR64(k) \
	COLUMNS(4*k)                      \
	VMOVSD       (R10)(R12*8), X1     \
	VMOVHPD      (R10)(R13*8), X1, X1 \
	COLUMNS(4*k+8)                    \
	VMOVSD       (R10)(R12*8), X2     \
	VMOVHPD      (R10)(R13*8), X2, X2 \
	VINSERTF128  $1, X2, Y1, Y1       \
	VMULPD       (8*k)(R9)(AX*8), Y1, Y1 \
	VANDPD       (64+8*k)(R11)(DX*8), Y1, Y1 \
	VEXTRACTF128 $1, Y1, X2           \
	VADDPD       X1, X0, X0           \
	VADDPD       X2, X0, X0

#define FOUR32(k) \
	COLUMNS(4*k)                          \
	VMOVSS    (R10)(R12*4), X1            \
	VINSERTPS $0x10, (R10)(R13*4), X1, X1 \
	COLUMNS(4*k+8)                        \
	VINSERTPS $0x20, (R10)(R12*4), X1, X1 \
	VINSERTPS $0x30, (R10)(R13*4), X1, X1 \
	VMULPS    (4*k)(R9)(AX*4), X1, X1     \
	VANDPS    (64+4*k)(R11)(DX*4), X1, X1 \
	VMOVHLPS  X1, X1, X2                  \
	VADDPS    X1, X0, X0                  \
	VADDPS    X2, X0, X0

// DI is dst, CX the rows, SI their pointers, R8 col, R9 val and R10 x. In a row,
// AX is the next entry, BX the end, and DX minus the number that count of the next eight.
#define SUMROWS(size, FOUR, HADD, STORE) \
	LEAQ       ones<>(SB), R11       \
	MOVQ       $-8, R14              \
row:                                 \
	MOVQ       (SI), AX              \
	MOVQ       8(SI), BX             \
	VXORPS     X0, X0, X0            \
eight:                               \
	PREFETCHT0 (256*size)(R9)(AX*size) \
	PREFETCHT0 1024(R8)(AX*4)        \
	MOVQ       AX, DX                \
	SUBQ       BX, DX                \
	CMPQ       DX, R14               \
	CMOVQLT    R14, DX               \
	FOUR(0)                          \
	FOUR(4)                          \
	ADDQ       $8, AX                \
	CMPQ       AX, BX                \
	JLT        eight                 \
	HADD       X0, X0, X0            \
	STORE      X0, (DI)              \
	ADDQ       $size, DI             \
	ADDQ       $8, SI                \
	DECQ       CX                    \
	JNZ        row                   \
	VZEROUPPER

TEXT ·sumRows32(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ rows+8(FP), CX
	MOVQ ptr+16(FP), SI
	MOVQ col+24(FP), R8
	MOVQ val+32(FP), R9
	MOVQ x+40(FP), R10
	SUMROWS(4, FOUR32, VHADDPS, VMOVSS)
	RET

TEXT ·sumRows64(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ rows+8(FP), CX
	MOVQ ptr+16(FP), SI
	MOVQ col+24(FP), R8
	MOVQ val+32(FP), R9
	MOVQ x+40(FP), R10
	SUMROWS(8, FOUR64, VHADDPD, VMOVSD)
	RET
