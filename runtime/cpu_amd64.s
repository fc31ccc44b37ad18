#include "go_asm.h"
#include "textflag.h"

#define TABLE(instruction) \
	MOVQ        table+0(FP), AX;           \
	instruction descriptorTable_limit(AX); \
	RET

TEXT ·readCR0(SB), NOSPLIT, $0-8
	MOVQ CR0, AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·writeCR0(SB), NOSPLIT, $0-8
	MOVQ value+0(FP), AX
	MOVQ AX, CR0
	RET

TEXT ·readCR2(SB), NOSPLIT, $0-8
	MOVQ CR2, AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·readCR3(SB), NOSPLIT, $0-8
	MOVQ CR3, AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·writeCR3(SB), NOSPLIT, $0-8
	MOVQ value+0(FP), AX
	MOVQ AX, CR3
	RET

TEXT ·readCR4(SB), NOSPLIT, $0-8
	MOVQ CR4, AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·invalidatePage(SB), NOSPLIT, $0-8
	MOVQ   address+0(FP), AX
	INVLPG (AX)
	RET

TEXT ·readTSC(SB), NOSPLIT, $0-8
	RDTSC
	SHLQ $32, DX
	ORQ  DX, AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·readCS(SB), NOSPLIT, $0-2
	MOVW CS, AX
	MOVW AX, ret+0(FP)
	RET

TEXT ·readTR(SB), NOSPLIT, $0-2
	MOVW TASK, AX
	MOVW AX, ret+0(FP)
	RET

TEXT ·loadTR(SB), NOSPLIT, $0-2
	MOVW selector+0(FP), AX
	MOVW AX, TASK
	RET

TEXT ·storeIDT(SB), NOSPLIT, $0-8
	TABLE(SIDT)

TEXT ·loadIDT(SB), NOSPLIT, $0-8
	TABLE(LIDT)

TEXT ·storeGDT(SB), NOSPLIT, $0-8
	TABLE(SGDT)

TEXT ·loadGDT(SB), NOSPLIT, $0-8
	TABLE(LGDT)

TEXT ·readRandom(SB), NOSPLIT, $0-9
	RDRANDQ AX
	SETCS   ok+8(FP)
	MOVQ    AX, value+0(FP)
	RET

TEXT ·CPUID(SB), NOSPLIT, $0-24
	MOVL leaf+0(FP), AX
	XORL CX, CX
	CPUID
	MOVL AX, eax+8(FP)
	MOVL BX, ebx+12(FP)
	MOVL CX, ecx+16(FP)
	MOVL DX, edx+20(FP)
	RET
