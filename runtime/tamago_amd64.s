//go:build tamago

#include "textflag.h"

TEXT startGo(SB), NOSPLIT|NOFRAME, $0
	JMP _rt0_amd64_tamago(SB)

// sigpanic0 restores Go's fixed registers, and jumps to runtime.sigpanic.
TEXT ·sigpanicEntry(SB), NOSPLIT, $0-8
	LEAQ runtime·sigpanic0(SB), AX
	MOVQ AX, ret+0(FP)
	RET
