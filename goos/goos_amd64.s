//go:build tamago

#include "textflag.h"

TEXT ·CPUInit(SB), NOSPLIT|NOFRAME, $0
	JMP runtime·rt0_amd64_tamago(SB)
