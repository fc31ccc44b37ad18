// SET_FS loads the FS base from AX. It overwrites CX and DX.
#define SET_FS \
	MOVQ AX, DX;               \
	SHRQ $32, DX;              \
	MOVL $const_msrFSBase, CX; \
	WRMSR

// GET_FS reads the FS base into AX. It overwrites CX and DX.
#define GET_FS \
	MOVL $const_msrFSBase, CX; \
	RDMSR;                     \
	SHLQ $32, DX;              \
	ORQ  DX, AX

// SYSTEM_FS lets system code run. Compiled Go finds its goroutine at FS:-8,
// and in an all-zero one the stack never looks full.
#define SYSTEM_FS \
	LEAQ ·systemTLS+8(SB), AX; \
	SET_FS
