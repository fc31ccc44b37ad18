#include "go_asm.h"
#include "textflag.h"
#include "asm_amd64.h"

GLOBL entrySP<>(SB), NOPTR, $8

#define EACH_SAVED(do, doVector) \
	do(BX, 32); do(BP, 40); do(SI, 48); do(DI, 56);                                \
	do(R12, 64); do(R13, 72); do(R14, 80); do(R15, 88);                            \
	doVector(X6, 96); doVector(X7, 112); doVector(X8, 128); doVector(X9, 144);     \
	doVector(X10, 160); doVector(X11, 176); doVector(X12, 192); doVector(X13, 208); \
	doVector(X14, 224); doVector(X15, 240)
#define SAVE(register, offset) MOVQ register, offset(SP)
#define LOAD(register, offset) MOVQ offset(SP), register
#define SAVE_VECTOR(register, offset) MOVUPS register, offset(SP)
#define LOAD_VECTOR(register, offset) MOVUPS offset(SP), register
#define END_FRAME_CHAIN XORL BP, BP
#define SAVED_FS 24
#define SAVED_SIZE 256

// efientry is the image's entry point, with its handle in CX and the system
// table in DX.
TEXT efientry(SB), NOSPLIT|NOFRAME, $0
	PUSHFQ
	CLI
	SUBQ $SAVED_SIZE, SP
	EACH_SAVED(SAVE, SAVE_VECTOR)
	MOVQ SP, entrySP<>(SB)
	MOVQ CX, 0(SP)
	MOVQ DX, 8(SP)
	GET_FS
	MOVQ AX, SAVED_FS(SP)
	LEAQ ·systemGoroutine(SB), AX
	MOVQ AX, ·systemTLS(SB)
	SYSTEM_FS
	CALL ·boot(SB)
	MOVQ 16(SP), SP
	END_FRAME_CHAIN
	JMP  startGo(SB)

// leave returns from efientry. It moves to the entry stack first, since
// shutDown frees every other.
TEXT ·leave(SB), NOSPLIT|NOFRAME, $0-8
	MOVQ status+0(FP), AX
	MOVQ entrySP<>(SB), SP
	JMP  finish<>(SB)

TEXT finish<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ AX, 0(SP)
	CALL ·shutDown(SB)
	MOVQ SAVED_FS(SP), AX
	SET_FS
	MOVQ 0(SP), AX
	EACH_SAVED(LOAD, LOAD_VECTOR)
	ADDQ $SAVED_SIZE, SP
	BYTE $0x9d // POPFQ, whose push the assembler cannot see from here
	RET
