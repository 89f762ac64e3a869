#include "textflag.h"

// The first two loops keep the rows to visit in SI, their end in R8, and in R9 the place
// up to which they may look ahead. They keep b's offsets in R10 and its columns
// in R11, the stamps in R12, the stamp in R13 and the count of columns in AX.
#define LOAD_ROWS \
	MOVQ rows_base+0(FP), SI \
	MOVQ rows_len+8(FP), R8  \
	MOVQ rows_cap+16(FP), R9 \
	LEAQ (SI)(R8*4), R8      \
	LEAQ -64(SI)(R9*4), R9   \
	MOVQ ptr+24(FP), R10     \
	MOVQ col+32(FP), R11     \
	MOVQ stamps+40(FP), R12  \
	MOVL stamp+48(FP), R13   \
	XORL AX, AX

// LOOK_AHEAD fetches what later rows need, and leaves the start of one in BX.
#define LOOK_AHEAD \
	MOVL       64(SI), BX      \
	PREFETCHT0 (R10)(BX*8)     \
	MOVL       32(SI), BX      \
	MOVQ       (R10)(BX*8), BX \
	PREFETCHT0 (R11)(BX*4)

// NEXT_ROW leaves the entries of the next row in [BX, CX), and compares the two.
#define NEXT_ROW \
	MOVL (SI), CX         \
	ADDQ $4, SI           \
	MOVQ (R10)(CX*8), BX  \
	MOVQ 8(R10)(CX*8), CX \
	CMPQ BX, CX

// STAMP counts the column in DX unless it has the stamp, which is above all earlier ones.
#define STAMP \
	CMPL (R12)(DX*4), R13 \
	ADCQ $0, AX           \
	MOVL R13, (R12)(DX*4)

// func countFast(rows []int32, ptr *int64, col *int32, stamps *uint32, stamp uint32) int
TEXT ·countFast(SB), NOSPLIT, $0-64
	LOAD_ROWS

row:
	CMPQ SI, R8
	JAE  done
	CMPQ SI, R9
	JAE  near
	LOOK_AHEAD

near:
	NEXT_ROW
	JAE row

entry:
	MOVL (R11)(BX*4), DX
	STAMP
	INCQ BX
	CMPQ BX, CX
	JB   entry
	JMP  row

done:
	MOVQ AX, ret+56(FP)
	RET

// func gatherFast(rows []int32, ptr *int64, col *int32, stamps *uint32, stamp uint32, scales, val, sums unsafe.Pointer, found *int32) int
TEXT ·gatherFast(SB), NOSPLIT, $0-96
	LOAD_ROWS
	MOVQ val+64(FP), R14
	MOVQ sums+72(FP), R15
	MOVQ found+80(FP), DI

row:
	CMPQ SI, R8
	JAE  done
	CMPQ SI, R9
	JAE  near
	LOOK_AHEAD
	PREFETCHT0 (R14)(BX*8)

near:
	MOVQ  SI, DX
	SUBQ  rows_base+0(FP), DX
	MOVQ  scales+56(FP), BX
	MOVSD (BX)(DX*2), X0
	NEXT_ROW
	JAE   row

entry:
	MOVL  (R11)(BX*4), DX
	MOVSD (R14)(BX*8), X1
	MULSD X0, X1
	ADDSD (R15)(DX*8), X1
	MOVSD X1, (R15)(DX*8)
	MOVL  DX, (DI)(AX*4)
	STAMP
	INCQ  BX
	CMPQ  BX, CX
	JB    entry
	JMP   row

done:
	MOVQ AX, ret+88(FP)
	RET

// func sortFast(sorted *int32, columns []int32)
TEXT ·sortFast(SB), NOSPLIT, $64-32
	MOVQ sorted+0(FP), DI
	MOVQ columns_base+8(FP), SI
	MOVQ columns_len+16(FP), CX
	XORL R8, R8

sixteen:
	VMOVDQU (SI)(R8*4), Y0
	VMOVDQU 32(SI)(R8*4), Y1
	VPXOR   Y2, Y2, Y2
	VPXOR   Y3, Y3, Y3
	MOVQ    CX, BX

compare:
	VPBROADCASTD -4(SI)(BX*4), Y4
	VPCMPGTD     Y4, Y0, Y5
	VPCMPGTD     Y4, Y1, Y6
	VPSUBD       Y5, Y2, Y2
	VPSUBD       Y6, Y3, Y3
	DECQ         BX
	JNZ          compare
	VMOVDQU      Y2, (SP)
	VMOVDQU      Y3, 32(SP)
	LEAQ         16(R8), R9
	CMPQ         R9, CX
	CMOVQHI      CX, R9

place:
	MOVL (SP)(BX*4), AX
	MOVL (SI)(R8*4), DX
	MOVL DX, (DI)(AX*4)
	INCQ BX
	INCQ R8
	CMPQ R8, R9
	JB   place
	CMPQ R8, CX
	JB   sixteen
	VZEROUPPER
	RET

// func scatterFast(tCol *int32, tVal unsafe.Pointer, next []int64, first int, ptr []int64, row int, col []int32, val unsafe.Pointer)
TEXT ·scatterFast(SB), NOSPLIT, $0-112
	MOVQ tCol+0(FP), DI
	MOVQ tVal+8(FP), SI
	MOVQ next_base+16(FP), R8
	MOVQ next_len+24(FP), R9
	MOVQ first+40(FP), R10
	MOVQ ptr_base+48(FP), R11
	MOVQ row+72(FP), R12
	MOVQ col_base+80(FP), R13
	MOVQ val+104(FP), R14
	MOVQ ptr_len+56(FP), R15
	MOVQ (R11), BX
	DECQ R12

row:
	DECQ R15
	JZ   done
	INCQ R12
	ADDQ $8, R11
	MOVQ (R11), CX
	CMPQ BX, CX
	JAE  row

entry:
	LEAQ       12(BX), AX // fetch the places of a later entry
	CMPQ       AX, col_len+88(FP)
	JAE        move
	MOVL       (R13)(AX*4), AX
	SUBQ       R10, AX
	CMPQ       AX, R9
	JAE        move
	MOVQ       (R8)(AX*8), DX
	PREFETCHT0 (DI)(DX*4)
	PREFETCHT0 (SI)(DX*8)

move:
	MOVL (R13)(BX*4), AX
	SUBQ R10, AX
	CMPQ AX, R9
	JAE  next
	MOVQ (R8)(AX*8), DX
	INCQ (R8)(AX*8)
	MOVL R12, (DI)(DX*4)
	MOVQ (R14)(BX*8), AX
	MOVQ AX, (SI)(DX*8)

next:
	INCQ BX
	CMPQ BX, CX
	JB   entry
	JMP  row

done:
	RET
