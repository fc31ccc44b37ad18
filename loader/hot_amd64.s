#include "go_asm.h"
#include "textflag.h"

// These follow the Microsoft convention, and touch only its scratch registers.

#define GO_COLD(service) MOVQ ·cold+service(SB), AX; JMP AX

// TRANSFER serves Read or Write, of the handle CX, for *DX bytes at R8. It
// moves them between R8 and R10, which starts at the handle's window.
#define TRANSFER(window, from, to, service) \
	MOVQ    (DX), R9;                    \
	MOVQ    (window+window_next)(CX), R10; \
	LEAQ    -1(R9), AX;                  \
	CMPQ    AX, $const_maxHotTransfer;   \
	JCC     cold;                        \
	LEAQ    (R10)(R9*1), R11;            \
	CMPQ    R11, (window+window_end)(CX); \
	JHI     cold;                        \
	MOVQ    R11, (window+window_next)(CX); \
copy:                                        \
	MOVBLZX (from)(AX*1), R9;            \
	MOVB    R9, (to)(AX*1);              \
	SUBQ    $1, AX;                      \
	JCC     copy;                        \
	XORL    AX, AX;                      \
	RET;                                 \
cold:                                        \
	GO_COLD(service)

TEXT hotRead<>(SB), NOSPLIT|NOFRAME, $0
	TRANSFER(fileProtocol_reading, R10, R8, hotServices_read)

TEXT hotWrite<>(SB), NOSPLIT|NOFRAME, $0
	TRANSFER(fileProtocol_writing, R8, R10, hotServices_write)

#define CLASS (blockHeader_class-blockHeader__size)
#define CHECK (blockHeader_check-blockHeader__size)

// hotAllocatePool stores at R8 a block of type CX and size DX.
TEXT hotAllocatePool<>(SB), NOSPLIT|NOFRAME, $0
	// Only the two data types, 2 and 4, are served.
	LEAL   -2(CX), AX
	ANDL   $~2, AX
	JNE    cold
	LEAQ   -1(DX), AX
	CMPQ   AX, $const_largestBlock
	JCC    cold
	ORQ    $(const_smallestBlock-1), AX
	BSRQ   AX, AX
	IMUL3Q $sizeClass__size, AX, AX
	MOVQ   ·currentPool(SB), R11
	ADDQ   R11, AX
	MOVQ   sizeClass_free(AX), R9
	TESTQ  R9, R9
	JEQ    unused
	MOVQ   CHECK(R9), R10
	MOVQ   R10, sizeClass_free(AX)
	JMP    found

unused:
	MOVQ sizeClass_next(AX), R9
	CMPQ R9, sizeClass_end(AX)
	JEQ  cold
	MOVQ sizeClass_stride(AX), R10
	ADDQ R10, sizeClass_next(AX)
	MOVQ AX, CLASS(R9)

found:
	XORQ R9, R11
	MOVQ R11, CHECK(R9)
	MOVQ R9, (R8)
	XORL AX, AX
	RET

cold:
	GO_COLD(hotServices_allocatePool)

// hotFreePool takes back the block CX.
TEXT hotFreePool<>(SB), NOSPLIT|NOFRAME, $0
	TESTQ CX, CX
	JEQ   cold
	MOVQ  CHECK(CX), AX
	XORQ  CX, AX
	CMPQ  AX, ·currentPool(SB)
	JNE   cold
	MOVQ  CLASS(CX), AX
	MOVQ  sizeClass_free(AX), R9
	MOVQ  R9, CHECK(CX)
	MOVQ  CX, sizeClass_free(AX)
	XORL  AX, AX
	RET

cold:
	GO_COLD(hotServices_freePool)

TEXT ·findHotServices(SB), NOSPLIT, $0-8
	MOVQ services+0(FP), BX
	LEAQ hotRead<>(SB), AX
	MOVQ AX, hotServices_read(BX)
	LEAQ hotWrite<>(SB), AX
	MOVQ AX, hotServices_write(BX)
	LEAQ hotAllocatePool<>(SB), AX
	MOVQ AX, hotServices_allocatePool(BX)
	LEAQ hotFreePool<>(SB), AX
	MOVQ AX, hotServices_freePool(BX)
	RET
