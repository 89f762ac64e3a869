#include "textflag.h"

// CONTRACT is the loop of contract for entries of 1<<SHIFT bytes in the matrix. It computes two
// rows at a time; an odd last row is computed twice.
//
// DI: the first row in to; SI: the block of from; BX: bytes of inner; R8: bytes of a matrix row;
// R9: the first matrix row; R10, R11: distances to the second row in the matrix and in to;
// R12: rows left; R13: k in bytes; AX: walks down from; CX, DX: walk along the matrix row.
#define CONTRACT(SHIFT, ZERO, STEP, PUT) \
	SHLQ $SHIFT, R8 \
	SHLQ $(SHIFT+3), BX \
block: \
	MOVQ R15, R9 \
	MOVQ 0(SP), R12 \
rows: \
	MOVQ R8, R10 \
	MOVQ BX, R11 \
	XORQ R13, R13 \
	CMPQ R12, $1 \
	CMOVQEQ R13, R10 \
	CMOVQEQ R13, R11 \
	LEAQ (R9)(R8*1), DX \
line: \
	LEAQ (SI)(R13*1), AX \
	MOVQ R9, CX \
	ZERO \
column: \
	STEP \
	ADDQ BX, AX \
	ADDQ $(1<<SHIFT), CX \
	CMPQ CX, DX \
	JB column \
	PUT \
	ADDQ $(8<<SHIFT), DI \
	ADDQ $(8<<SHIFT), R13 \
	CMPQ R13, BX \
	JB line \
	ADDQ R11, DI \
	LEAQ (R9)(R8*2), R9 \
	SUBQ $2, R12 \
	JG rows \
	LEAQ (8<<SHIFT)(AX), SI \
	SUBQ BX, SI \
	DECQ R14 \
	JG block \
	VZEROUPPER

#define ZERO32 VXORPS Y0, Y0, Y0; VXORPS Y1, Y1, Y1
#define ZERO64 ZERO32; VXORPS Y2, Y2, Y2; VXORPS Y3, Y3, Y3

#define STEP32 \
	VBROADCASTSS (CX), Y4; VBROADCASTSS (CX)(R10*1), Y5; VMOVUPS (AX), Y6 \
	VMULPS Y4, Y6, Y8; VADDPS Y8, Y0, Y0; VMULPS Y5, Y6, Y9; VADDPS Y9, Y1, Y1

#define STEP64 \
	VBROADCASTSD (CX), Y4; VBROADCASTSD (CX)(R10*1), Y5; VMOVUPD (AX), Y6; VMOVUPD 32(AX), Y7 \
	VMULPD Y4, Y6, Y8; VADDPD Y8, Y0, Y0; VMULPD Y5, Y6, Y9; VADDPD Y9, Y1, Y1 \
	VMULPD Y4, Y7, Y10; VADDPD Y10, Y2, Y2; VMULPD Y5, Y7, Y11; VADDPD Y11, Y3, Y3

#define PUT32 VMOVUPS Y0, (DI); VMOVUPS Y1, (DI)(R11*1)
#define PUT64 PUT32; VMOVUPS Y2, 32(DI); VMOVUPS Y3, 32(DI)(R11*1)

#define CONTRACT_ARGS \
	MOVQ to+0(FP), DI; MOVQ from+8(FP), SI; MOVQ m+16(FP), R15 \
	MOVQ rows+24(FP), AX; MOVQ AX, 0(SP); MOVQ cols+32(FP), R8; MOVQ inner+40(FP), BX; MOVQ outer+48(FP), R14

TEXT ·contract64(SB), NOSPLIT, $8-56
	CONTRACT_ARGS
	CONTRACT(3, ZERO64, STEP64, PUT64)
	RET

TEXT ·contract32(SB), NOSPLIT, $8-56
	CONTRACT_ARGS
	CONTRACT(2, ZERO32, STEP32, PUT32)
	RET
