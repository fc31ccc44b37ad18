package gobuild

import (
	"bytes"
	"debug/elf"
	"fmt"

	"golang.org/x/arch/x86/x86asm"
)

// checkNoSyscall finds a SYSCALL that the assembler's macro missed, as one
// spelled in raw bytes would be. It would crash in firmware.
func checkNoSyscall(program []byte) error {
	file, err := elf.NewFile(bytes.NewReader(program))
	if err != nil {
		return err
	}
	symbols, err := file.Symbols()
	if err != nil {
		return err
	}
	text := file.Section(".text")
	for _, symbol := range symbols {
		if elf.ST_TYPE(symbol.Info) != elf.STT_FUNC || symbol.Value-text.Addr >= text.Size {
			continue
		}
		code := program[text.Offset+symbol.Value-text.Addr:][:symbol.Size]
		if offset, found := findSyscall(code); found {
			return fmt.Errorf("%s+%#x is a SYSCALL instruction, which cannot run in firmware; write it as SYSCALL, not as bytes", symbol.Name, offset)
		}
	}
	return nil
}

func findSyscall(code []byte) (offset int, found bool) {
	for end := bytes.LastIndex(code, []byte{0x0f, 0x05}); offset <= end; {
		instruction, err := x86asm.Decode(code[offset:], 64)
		// The decoder lacks some vector instructions; what follows one cannot be told from data.
		if err != nil {
			break
		}
		if instruction.Op == x86asm.SYSCALL {
			return offset, true
		}
		offset += instruction.Len
	}
	return 0, false
}
