#include "textflag.h"

// One register of products, added to its sum.
#define TERM(MUL, ADD, at, sum) \
	VMOVUPS at(R8)(AX*1), Y4    \
	MUL     at(R9)(AX*1), Y4, Y4 \
	ADD     Y4, sum, sum

// DI is dst, CX its bytes, SI the terms (two slices, 48 bytes each), DX their
// number. Leaves in AX whether a sum is NaN. The processor cannot follow dozens
// of bands by itself, so each is prefetched.
#define SUMTERMS(MUL, ADD, CMP) \
	XORQ    AX, AX           \
	VXORPS  Y5, Y5, Y5       \
rows:                        \
	VXORPS  Y0, Y0, Y0       \
	VXORPS  Y1, Y1, Y1       \
	VXORPS  Y2, Y2, Y2       \
	VXORPS  Y3, Y3, Y3       \
	MOVQ    SI, BX           \
	MOVQ    DX, R10          \
terms:                       \
	MOVQ    (BX), R8         \
	MOVQ    24(BX), R9       \
	PREFETCHT0 256(R8)(AX*1) \
	PREFETCHT0 320(R8)(AX*1) \
	TERM(MUL, ADD, 0, Y0)    \
	TERM(MUL, ADD, 32, Y1)   \
	TERM(MUL, ADD, 64, Y2)   \
	TERM(MUL, ADD, 96, Y3)   \
	ADDQ    $48, BX          \
	DECQ    R10              \
	JNZ     terms            \
	VMOVUPS Y0, (DI)(AX*1)   \
	VMOVUPS Y1, 32(DI)(AX*1) \
	VMOVUPS Y2, 64(DI)(AX*1) \
	VMOVUPS Y3, 96(DI)(AX*1) \
	CMP     $3, Y0, Y1, Y0   \
	CMP     $3, Y2, Y3, Y2   \
	VORPS   Y0, Y5, Y5       \
	VORPS   Y2, Y5, Y5       \
	ADDQ    $128, AX         \
	CMPQ    AX, CX           \
	JLT     rows             \
	VPTEST  Y5, Y5           \
	SETNE   AX               \
	VZEROUPPER

TEXT ·sumTerms32(SB), NOSPLIT, $0-33
	MOVQ dst+0(FP), DI
	MOVQ bytes+8(FP), CX
	MOVQ terms+16(FP), SI
	MOVQ count+24(FP), DX
	SUMTERMS(VMULPS, VADDPS, VCMPPS)
	MOVB AX, anyNaN+32(FP)
	RET

TEXT ·sumTerms64(SB), NOSPLIT, $0-33
	MOVQ dst+0(FP), DI
	MOVQ bytes+8(FP), CX
	MOVQ terms+16(FP), SI
	MOVQ count+24(FP), DX
	SUMTERMS(VMULPD, VADDPD, VCMPPD)
	MOVB AX, anyNaN+32(FP)
	RET
