//go:build !tamago

#include "textflag.h"

TEXT startGo(SB), NOSPLIT|NOFRAME, $0
	JMP _rt0_amd64_linux(SB)
