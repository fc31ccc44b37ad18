package cexpr_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"efiloader/stage0/cexpr"
)

func randomExpression(r *rand.Rand, depth int) string {
	pick := func(choices string) string {
		words := strings.Fields(choices)
		return words[r.IntN(len(words))]
	}
	if depth == 0 {
		return pick(`0 1 2 7 010 0x1F 0b11 3u 4L 0xFFFFFFFFFFFFFFFF 4294967296 name 'a' '\n' '\0' '\377'`)
	}
	next := func() string { return randomExpression(r, r.IntN(depth)) }
	switch r.IntN(8) {
	case 0:
		return pick("- + ! ~") + " " + next()
	case 1:
		return "(" + next() + " ? " + next() + " : " + next() + ")"
	case 2:
		return "((" + next() + ")" + pick("<<1 >>2 <<33 /3 %5 /2u") + ")"
	}
	return next() + " " + pick("|| && | ^ & == != < <= > >= + - *") + " " + next()
}

func TestAgreesWithGCC(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var expressions []string
	var source strings.Builder
	for range 3000 {
		expression := fmt.Sprintf("(%s) %s", randomExpression(r, 5), []string{"", "> 0", "& 4"}[r.IntN(3)])
		expressions = append(expressions, expression)
		fmt.Fprintf(&source, "#if %s\ntrue\n#else\nfalse\n#endif\n", expression)
	}
	gcc := exec.Command("gcc", "-E", "-P", "-w", "-")
	gcc.Stdin = strings.NewReader(source.String())
	printed, err := gcc.Output()
	if err != nil {
		t.Fatal(err)
	}
	want := strings.Fields(string(printed))
	for i, expression := range expressions {
		if got, err := cexpr.IsTrue(expression); err != nil || fmt.Sprint(got) != want[i] {
			t.Errorf("%s: got %v, %v; gcc says %s", expression, got, err, want[i])
		}
	}
}

func TestErrors(t *testing.T) {
	for expression, want := range map[string]string{
		"":                                       "expected a value at the end",
		"1 2":                                    `expected an operator before "2"`,
		"(1":                                     `expected ")"`,
		"1 ? 2":                                  `expected ":"`,
		"1 / 0":                                  "division by zero",
		"1 && 1 % 0":                             "division by zero",
		"09":                                     `"09" is not an integer`,
		"99999999999999999999":                   "is not an integer of 64 bits",
		"'ab'":                                   "one character",
		strings.Repeat("(", cexpr.MaxDepth+1):    "nests more than",
		strings.Repeat("1?1:", cexpr.MaxDepth+1): "nests more than",
	} {
		if _, err := cexpr.IsTrue(expression); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %q", expression, err, want)
		}
	}
}

func TestOperandsThatAreNotEvaluatedCannotFail(t *testing.T) {
	for _, expression := range []string{"1 || 1 / 0", "!(0 && 1 % 0)", "1 ? 1 : 1 / 0", "0 ? 1 / 0 : 1"} {
		if got, err := cexpr.IsTrue(expression); !got || err != nil {
			t.Errorf("%s: got %v, %v", expression, got, err)
		}
	}
}

func FuzzIsTrue(f *testing.F) {
	f.Add("-0x8000000000000000 / -1 ? 'a' << 70 : !x % 3u")
	f.Fuzz(func(t *testing.T, expression string) {
		holds, err := cexpr.IsTrue(expression)
		if err != nil || len(expression) >= cexpr.MaxDepth-2 {
			return
		}
		if opposite, err := cexpr.IsTrue("!(" + expression + ")"); err != nil || opposite == holds {
			t.Errorf("negated: got %v, %v", opposite, err)
		}
	})
}
