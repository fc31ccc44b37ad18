package target

// These place an immediate in the bits that it has in a RISC-V instruction of
// each type, as the unprivileged specification names them.

// ImmediateI is for loads, jalr and arithmetic.
func ImmediateI(v int32) uint32 { return uint32(v) << 20 }

// ImmediateS is for stores.
func ImmediateS(v int32) uint32 { return move(v, 11, 5, 25) | move(v, 4, 0, 7) }

// ImmediateB is for branches.
func ImmediateB(v int32) uint32 {
	return move(v, 12, 12, 31) | move(v, 10, 5, 25) | move(v, 4, 1, 8) | move(v, 11, 11, 7)
}

// ImmediateJ is for jal.
func ImmediateJ(v int32) uint32 {
	return move(v, 20, 20, 31) | move(v, 10, 1, 21) | move(v, 11, 11, 20) | move(v, 19, 12, 12)
}

// ImmediateU is for lui and auipc. It rounds, since the low 12 bits that
// another instruction adds are signed.
func ImmediateU(v int32) uint32 { return (uint32(v) + 0x800) &^ 0xFFF }

// move returns bits high to low of v, with the lowest at position to.
func move(v int32, high, low, to int) uint32 { return uint32(v) >> low & (1<<(high-low+1) - 1) << to }
