#include "textflag.h"

// EACH runs BODY on every 32 bytes, with Y0 from a, and stores Y0.
#define EACH(NAME, BODY) \
NAME: \
	VMOVUPS (SI)(AX*1), Y0 \
	BODY \
	VMOVUPS Y0, (DI)(AX*1) \
	ADDQ $32, AX \
	CMPQ AX, CX \
	JB NAME \
	VZEROUPPER \
	RET

#define WITH_B(OP) OP (DX)(AX*1), Y0, Y0
#define INTO(OP, MUL) WITH_B(MUL); VMOVUPS (DI)(AX*1), Y1; OP Y0, Y1, Y0
#define ALONE(OP) OP Y0, Y0

// The steps are numbered as in lanes.go.
#define ELEMENTWISE(MUL, ADD, SUB, DIV, SQRT) \
	MOVQ s+0(FP), BX; MOVQ dst+8(FP), DI; MOVQ a+16(FP), SI; MOVQ b+24(FP), DX; MOVQ bytes+32(FP), CX \
	XORQ AX, AX \
	CMPQ BX, $1; JLT set; JEQ add \
	CMPQ BX, $3; JLT subtract; JEQ quotient \
	EACH(root, ALONE(SQRT)) \
	EACH(set, WITH_B(MUL)) \
	EACH(add, INTO(ADD, MUL)) \
	EACH(subtract, INTO(SUB, MUL)) \
	EACH(quotient, WITH_B(DIV))

TEXT ·elementwise64(SB), NOSPLIT, $0-40
	ELEMENTWISE(VMULPD, VADDPD, VSUBPD, VDIVPD, VSQRTPD)
	RET

TEXT ·elementwise32(SB), NOSPLIT, $0-40
	ELEMENTWISE(VMULPS, VADDPS, VSUBPS, VDIVPS, VSQRTPS)
	RET
