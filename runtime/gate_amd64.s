#include "go_asm.h"
#include "textflag.h"
#include "asm_amd64.h"

// A table of stubs, each of which leaves its own address on the stack.
#define STUB(to) CALL to(SB); BYTE $0xcc; BYTE $0xcc; BYTE $0xcc
#define STUBS4(to) STUB(to); STUB(to); STUB(to); STUB(to)
#define STUBS32(to) STUBS4(to); STUBS4(to); STUBS4(to); STUBS4(to); STUBS4(to); STUBS4(to); STUBS4(to); STUBS4(to)
#define STUBS224(to) STUBS32(to); STUBS32(to); STUBS32(to); STUBS32(to); STUBS32(to); STUBS32(to); STUBS32(to)

TEXT callbackTable<>(SB), NOSPLIT|NOFRAME, $0
	STUBS32(callback<>)
	STUBS224(callback<>)

TEXT vectorTable<>(SB), NOSPLIT|NOFRAME, $0
	STUBS32(exception<>)
	STUBS224(interrupt<>)

TEXT ·callbackStubs(SB), NOSPLIT, $0-8
	LEAQ callbackTable<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·vectorStubs(SB), NOSPLIT, $0-8
	LEAQ vectorTable<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

TEXT invalid<>(SB), NOSPLIT|NOFRAME, $0
	UD2

TEXT ·failedAbort(SB), NOSPLIT, $0-8
	LEAQ invalid<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

// CALL_MICROSOFT calls R12 with the CX arguments at SI, on the stack below
// DI, with interrupts enabled. It leaves SP there.
#define CALL_MICROSOFT \
	LEAQ const_homeAreaSize(CX*8), AX; \
	SUBQ AX, DI;                       \
	ANDQ $~15, DI;                     \
	MOVQ DI, SP;                       \
	REP; MOVSQ;                        \
	MOVQ 0(SP), CX;                    \
	MOVQ 8(SP), DX;                    \
	MOVQ 16(SP), R8;                   \
	MOVQ 24(SP), R9;                   \
	STI;                               \
	CALL R12;                          \
	CLI

TEXT ·callFirmware(SB), NOSPLIT|NOFRAME, $0-40
	MOVQ fn+0(FP), R12
	MOVQ args_base+8(FP), SI
	MOVQ args_len+16(FP), CX
	MOVQ SP, BX
	MOVQ SP, DI
	CALL_MICROSOFT
	MOVQ BX, SP
	MOVQ AX, ret+32(FP)
	RET

// LEAVE_GO records where to put the two results, which R13 points to, and
// how to return from the function that has them.
#define LEAVE_GO \
	MOVQ SP, ·goSP(SB);    \
	MOVQ BP, ·goBP(SB);    \
	MOVQ R13, results<>(SB); \
	GET_FS;                \
	MOVQ AX, ·goFS(SB)

#define RETURN_TO_GO_STACK MOVQ ·goSP(SB), SP; MOVQ ·goBP(SB), BP

GLOBL results<>(SB), NOPTR, $8

TEXT ·enterFirmware(SB), NOSPLIT|NOFRAME, $0-48
	LEAQ result+32(FP), R13
	LEAVE_GO
	MOVQ fn+0(FP), R12
	MOVQ args_base+8(FP), SI
	MOVQ args_len+16(FP), CX
	MOVQ ·firmwareSP(SB), DI
	MOVQ $const_sideFirmware, ·currentSide(SB)
	CALL_MICROSOFT
	MOVQ AX, R12
	XORL BX, BX
	JMP  enterGo<>(SB)

TEXT ·resumeFirmware(SB), NOSPLIT|NOFRAME, $0-24
	LEAQ result+8(FP), R13
	LEAVE_GO
	MOVQ suspended+0(FP), BX
	JMP  resume<>(SB)

// enterGo returns from the latest enterFirmware or resumeFirmware, with the
// result R12 and the request BX. A child may have changed FS and the IDT.
TEXT enterGo<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ ·goFS(SB), AX
	SET_FS
	LIDT ·ownIDT+descriptorTable_limit(SB)
	MOVQ $const_sideGo, ·currentSide(SB)
	RETURN_TO_GO_STACK
	MOVQ results<>(SB), AX
	MOVQ R12, 0(AX)
	MOVQ BX, 8(AX)
	RET

// VECTOR_AREA points DI at the vector registers of the frame BX, and prepares
// DX:AX for XSAVE or XRSTOR. The zero flag is set if those cannot be used.
#define VECTOR_AREA \
	LEAQ -const_vectorAreaSize(BX), DI; \
	ANDQ $~63, DI;                      \
	MOVL $const_vectorFeatures, AX;     \
	XORL DX, DX;                        \
	CMPB ·hasXSave(SB), $0

// SUSPEND completes the frame whose stub field SP points to, and leaves it in
// BX. XSAVE needs the header, 512 bytes into its area, to be zero.
#define SUSPEND \
	LEAQ    -frame_stub(SP), SP;                      \
	MOVQ    AX, (frame_registers+registers_rax)(SP);  \
	MOVQ    BX, (frame_registers+registers_rbx)(SP);  \
	MOVQ    SP, BX;                                   \
	EACH_REGISTER(SAVE);                              \
	CLD;                                              \
	GET_FS;                                           \
	MOVQ    AX, (frame_registers+registers_fs)(BX);   \
	SIDT    (frame_idt+descriptorTable_limit)(BX);    \
	MOVQ    ·currentSide(SB), AX;                     \
	MOVQ    AX, frame_side(BX);                       \
	MOVQ    ·trapStackSlot(SB), SI;                   \
	MOVQ    (SI), AX;                                 \
	MOVQ    AX, frame_trapStack(BX);                  \
	VECTOR_AREA;                                      \
	MOVQ    DI, SP;                                   \
	JNE     3(PC);                                    \
	FXSAVE64 (DI);                                    \
	JMP     10(PC);                                   \
	MOVQ    DX, 512(DI);                              \
	MOVQ    DX, 520(DI);                              \
	MOVQ    DX, 528(DI);                              \
	MOVQ    DX, 536(DI);                              \
	MOVQ    DX, 544(DI);                              \
	MOVQ    DX, 552(DI);                              \
	MOVQ    DX, 560(DI);                              \
	MOVQ    DX, 568(DI);                              \
	XSAVE64 (DI);                                     \
	MOVQ    ·trapStackTop(SB), AX;                    \
	MOVQ    AX, (SI)

#define SAVE(register, field) MOVQ register, (frame_registers+field)(BX)
#define LOAD(register, field) MOVQ (frame_registers+field)(BX), register
#define EACH_REGISTER(do) \
	do(CX, registers_rcx);  \
	do(DX, registers_rdx);  \
	do(BP, registers_rbp);  \
	do(SI, registers_rsi);  \
	do(DI, registers_rdi);  \
	do(R8, registers_r8);   \
	do(R9, registers_r9);   \
	do(R10, registers_r10); \
	do(R11, registers_r11); \
	do(R12, registers_r12); \
	do(R13, registers_r13); \
	do(R14, registers_r14); \
	do(R15, registers_r15)

// resume continues the code suspended in the frame BX.
TEXT resume<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ ·trapStackSlot(SB), SI

	// A trap, unlike a callback, gives back a trap stack.
	LEAQ vectorTable<>(SB), AX
	NEGQ AX
	ADDQ frame_stub(BX), AX
	CMPQ AX, $(const_firstInterrupt*const_stubSize)
	JCC  restore
	ADDQ $const_trapStackSize, ·trapStackTop(SB)

restore:
	MOVQ frame_trapStack(BX), AX
	MOVQ AX, (SI)
	MOVQ frame_side(BX), AX
	MOVQ AX, ·currentSide(SB)
	LIDT (frame_idt+descriptorTable_limit)(BX)
	LOAD(AX, registers_fs)
	SET_FS
	VECTOR_AREA
	JNE  extended
	FXRSTOR64 (DI)
	JMP  general

extended:
	XRSTOR64 (DI)

general:
	EACH_REGISTER(LOAD)
	LOAD(AX, registers_rax)
	LEAQ frame_rip(BX), SP
	LOAD(BX, registers_rbx)
	IRETQ

// callback makes a call look like an interrupt. It writes nothing above the
// return address, since some callers leave no home area there.
TEXT callback<>(SB), NOSPLIT|NOFRAME, $0
	POPQ   R11

	// A timer's handler may call while system code, and no Call, is in the firmware.
	CMPQ ·currentSide(SB), $const_sideFirmware
	JEQ  serve
	MOVQ ·notReady(SB), AX
	POPQ R10
	JMP  R10

serve:
	POPQ   R10
	MOVQ   SP, AX
	PUSHQ  $0
	MOVW   SS, (SP)
	PUSHQ  AX
	PUSHFQ
	CLI
	PUSHQ  $0
	MOVW   CS, (SP)
	PUSHQ  R10
	PUSHQ  $0
	PUSHQ  R11
	SUSPEND
	JMP    enterGo<>(SB)

// exception runs on the trap stack. The next trap gets the one below.
TEXT exception<>(SB), NOSPLIT|NOFRAME, $0
	// The stack is aligned only if the processor pushed no error code.
	TESTQ $8, SP
	JNE   2(PC)
	PUSHQ (SP)
	SUBQ  $const_trapStackSize, ·trapStackTop(SB)
	SUSPEND
	MOVQ  $const_sideSystem, ·currentSide(SB)
	SYSTEM_FS
	PUSHQ BX
	PUSHQ $0
	PUSHQ BX
	CALL  ·handleTrap(SB)
	MOVQ  16(SP), BX
	CMPB  8(SP), $0
	JEQ   2(PC)
	JMP   enterGo<>(SB)
	JMP   resume<>(SB)

// interrupt goes on to the firmware's handler. If watched code was running,
// it sets that code's trap flag first, so that Go gets a turn once the
// handler has finished, and not in the middle of it.
TEXT interrupt<>(SB), NOSPLIT|NOFRAME, $0
	PUSHQ AX
	PUSHQ CX
	MOVQ  (16+frame_rip-frame_errorCode)(SP), AX
	SUBQ  ·watchedStart(SB), AX
	CMPQ  AX, ·watchedSize(SB)
	JCC   2(PC)
	ORQ   $const_flagTrap, (16+frame_rflags-frame_errorCode)(SP)
	MOVQ  16(SP), AX
	LEAQ  vectorTable<>+const_stubCallSize(SB), CX
	SUBQ  CX, AX
	LEAQ  ·firmwareHandlers(SB), CX
	MOVQ  (CX)(AX*1), AX
	MOVQ  AX, 16(SP)
	POPQ  CX
	POPQ  AX
	RET

TEXT ·systemCall(SB), NOSPLIT, $0-40
	MOVQ number+0(FP), AX
	MOVQ a+8(FP), DI
	MOVQ b+16(FP), SI
	MOVQ c+24(FP), DX
	INT  $const_vectorSystemCall
	MOVQ AX, ret+32(FP)
	RET
