package elf2efi

import (
	"debug/elf"
	"debug/pe"
)

// An effect is what loading at another address does to a relocation's place.
type effect int

const (
	inexpressible effect = iota // PE has no relocation for it
	none
	distance // nothing: it holds a distance within the program
	absolute // it holds a symbol's address plus an addend
	based    // it holds an address in the program, given by the addend
	gotSlot  // it is a slot of the global offset table, for a symbol's address
	viaGOT   // it holds a distance to such a slot
)

type architecture struct {
	class    elf.Class
	machine  uint16
	effectOf func(relocationType uint32) effect
	nameOf   func(relocationType uint32) string
}

func architectureOf(machine elf.Machine) *architecture {
	switch machine {
	case elf.EM_386:
		return newArchitecture(elf.ELFCLASS32, pe.IMAGE_FILE_MACHINE_I386, effect386)
	case elf.EM_X86_64:
		return newArchitecture(elf.ELFCLASS64, pe.IMAGE_FILE_MACHINE_AMD64, effectAMD64)
	case elf.EM_ARM:
		// UEFI calls this machine ARMTHUMB_MIXED, and loads no other on ARM.
		return newArchitecture(elf.ELFCLASS32, pe.IMAGE_FILE_MACHINE_THUMB, effectARM)
	case elf.EM_AARCH64:
		return newArchitecture(elf.ELFCLASS64, pe.IMAGE_FILE_MACHINE_ARM64, effectARM64)
	}
	return nil
}

type relocationType interface {
	~int
	String() string
}

func newArchitecture[R relocationType](class elf.Class, machine uint16, effectOf func(R) effect) *architecture {
	return &architecture{
		class:    class,
		machine:  machine,
		effectOf: func(number uint32) effect { return effectOf(R(number)) },
		nameOf:   func(number uint32) string { return R(number).String() },
	}
}

func effect386(r elf.R_386) effect {
	switch r {
	case elf.R_386_NONE, elf.R_386_SIZE32:
		return none
	case elf.R_386_PC32, elf.R_386_PC16, elf.R_386_PC8, elf.R_386_PLT32, elf.R_386_GOTOFF, elf.R_386_GOTPC:
		return distance
	case elf.R_386_32:
		return absolute
	case elf.R_386_RELATIVE:
		return based
	case elf.R_386_GLOB_DAT, elf.R_386_JMP_SLOT:
		return gotSlot
	case elf.R_386_GOT32, elf.R_386_GOT32X:
		return viaGOT
	}
	return inexpressible
}

// R_X86_64_32 and 32S are inexpressible: PE's 32-bit relocation would wrap
// silently when the firmware loads the image high in memory.
func effectAMD64(r elf.R_X86_64) effect {
	switch r {
	case elf.R_X86_64_NONE, elf.R_X86_64_SIZE32, elf.R_X86_64_SIZE64:
		return none
	case elf.R_X86_64_PC64, elf.R_X86_64_PC32, elf.R_X86_64_PC16, elf.R_X86_64_PC8, elf.R_X86_64_PLT32,
		elf.R_X86_64_GOTOFF64, elf.R_X86_64_GOTPC32, elf.R_X86_64_GOTPC64, elf.R_X86_64_PLTOFF64:
		return distance
	case elf.R_X86_64_64:
		return absolute
	case elf.R_X86_64_RELATIVE:
		return based
	case elf.R_X86_64_GLOB_DAT, elf.R_X86_64_JMP_SLOT:
		return gotSlot
	case elf.R_X86_64_GOT32, elf.R_X86_64_GOT64, elf.R_X86_64_GOTPCREL, elf.R_X86_64_GOTPCREL64,
		elf.R_X86_64_GOTPCRELX, elf.R_X86_64_REX_GOTPCRELX:
		return viaGOT
	}
	return inexpressible
}

func effectARM(r elf.R_ARM) effect {
	switch r {
	case elf.R_ARM_NONE, elf.R_ARM_V4BX:
		return none
	case elf.R_ARM_PC24, elf.R_ARM_REL32, elf.R_ARM_CALL, elf.R_ARM_JUMP24, elf.R_ARM_PLT32, elf.R_ARM_PREL31,
		elf.R_ARM_THM_PC22, elf.R_ARM_THM_PC8, elf.R_ARM_THM_PC12, elf.R_ARM_THM_ALU_PREL_11_0,
		elf.R_ARM_THM_JUMP24, elf.R_ARM_THM_JUMP19, elf.R_ARM_THM_JUMP11, elf.R_ARM_THM_JUMP8, elf.R_ARM_THM_JUMP6,
		elf.R_ARM_MOVW_PREL_NC, elf.R_ARM_MOVT_PREL, elf.R_ARM_THM_MOVW_PREL_NC, elf.R_ARM_THM_MOVT_PREL,
		elf.R_ARM_GOTOFF, elf.R_ARM_GOTPC:
		return distance
	case elf.R_ARM_ABS32, elf.R_ARM_TARGET1:
		return absolute
	case elf.R_ARM_RELATIVE:
		return based
	case elf.R_ARM_GLOB_DAT, elf.R_ARM_JUMP_SLOT:
		return gotSlot
	case elf.R_ARM_GOT32, elf.R_ARM_GOT_PREL:
		return viaGOT
	}
	return inexpressible
}

// The image moves by whole pages, so the low 12 bits of an address stay.
func effectARM64(r elf.R_AARCH64) effect {
	switch r {
	case elf.R_AARCH64_NONE, elf.R_AARCH64_NULL, elf.R_AARCH64_ADD_ABS_LO12_NC,
		elf.R_AARCH64_LDST8_ABS_LO12_NC, elf.R_AARCH64_LDST16_ABS_LO12_NC, elf.R_AARCH64_LDST32_ABS_LO12_NC,
		elf.R_AARCH64_LDST64_ABS_LO12_NC, elf.R_AARCH64_LDST128_ABS_LO12_NC:
		return none
	case elf.R_AARCH64_PREL64, elf.R_AARCH64_PREL32, elf.R_AARCH64_PREL16, elf.R_AARCH64_LD_PREL_LO19,
		elf.R_AARCH64_ADR_PREL_LO21, elf.R_AARCH64_ADR_PREL_PG_HI21, elf.R_AARCH64_ADR_PREL_PG_HI21_NC,
		elf.R_AARCH64_TSTBR14, elf.R_AARCH64_CONDBR19, elf.R_AARCH64_JUMP26, elf.R_AARCH64_CALL26:
		return distance
	case elf.R_AARCH64_ABS64:
		return absolute
	case elf.R_AARCH64_RELATIVE:
		return based
	case elf.R_AARCH64_GLOB_DAT, elf.R_AARCH64_JUMP_SLOT:
		return gotSlot
	case elf.R_AARCH64_GOT_LD_PREL19, elf.R_AARCH64_ADR_GOT_PAGE, elf.R_AARCH64_LD64_GOT_LO12_NC, elf.R_AARCH64_LD64_GOTPAGE_LO15:
		return viaGOT
	}
	return inexpressible
}
