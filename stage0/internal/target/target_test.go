package target

import "testing"

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]int64{
		"0": 0, "10": 10, "-010": -10, "010": 8, "0-7": -7, "0xab": 171, "0xAB": 171, "0x-10": -16, "0b101": 5, "1_000": 1000,
		"0xFFFFFFFF": 1<<32 - 1, "18446744073709551613": -3, "0x10000000000000007": 1<<62 | 7,
	} {
		if got, ok := ParseNumber([]byte(text)); !ok || got != want {
			t.Errorf("ParseNumber(%s) = %d, %v; want %d", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "-", "_", "08", "0X10", "-0x10", "+1", "0x", "0b2", "1a", "--1", "0x@", "0x`", "0xg", "1:"} {
		if got, ok := ParseNumber([]byte(text)); ok {
			t.Errorf("ParseNumber(%q) = %d, want a refusal", text, got)
		}
	}
}
