package cc

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var statementCount = flag.Int("statements", 1200, "how many random statements to compare with gcc")

// The state is small enough that no expression below leaves 32 bits.
const meaningPrelude = `
void put(int word);
typedef int number;
struct record { int n; short h; uint8_t b; int* p; int list[3]; struct record* next; };
int global; short global_short; int globals[3]; struct record shared;
int identity(int n) { return n; }
int bump() { global += 1; return global; }
void reset(struct record* r, int* p)
{
	r->n = -7; r->h = -3; r->b = 200; r->p = p; r->next = r;
	for (int i = 0; i < 3; i++) { r->list[i] = i + 2; globals[i] = 5 - 4 * i; }
	global = 6; global_short = -9;
}
int sum(struct record* r) { return r->n + 3 * (r->h & 0xFFFF) + 5 * r->b + 7 * r->list[1] + global + 11 * globals[1] + (global_short & 0xFFFF); }
`

const meaningFunction = `
int test%d()
{
	int i = -5; int j = 3; int zero = 0; char c = -4; uint8_t b = 250; short h = -300; uint64_t u = 9; number n = -2;
	int result = 0; int list[3]; struct record s; struct record* r = &s; int* p = &list; char* t = "text"; short* hp = &h;
	list[0] = 4; list[1] = -6; list[2] = 8; reset(r, p); reset(&shared, p);
	%s
	put(result + 3 * i + 5 * j + 7 * c + 11 * b + 13 * h + 17 * u + 19 * n + 23 * list[0] + 29 * list[1] + sum(r) + sum(&shared));
}
`

type randomC struct{ *rand.Rand }

func (r randomC) pick(words string) string {
	choices := strings.Fields(words)
	return choices[r.IntN(len(choices))]
}

func (r randomC) object() string {
	return r.pick(`i j zero c b h u n i j global global_short list[1] list[zero] globals[1] *p p[1] *hp hp[0]
		s.n s.h s.b s.list[1] s.p[1] r->n r->h r->b r->list[1] r->p[1] r->next->n *r->p shared.n r[0].n`)
}

func (r randomC) expression(depth int) string {
	if depth == 0 {
		if r.IntN(4) == 0 {
			return r.pick("0 1 2 7 'a' t[1] *t sizeof(h)")
		}
		return r.object()
	}
	a, b := r.expression(depth-1), r.expression(r.IntN(depth))
	switch r.IntN(10) {
	case 0:
		return r.pick("- ! ~ (char) (uint8_t) (int)") + " " + a
	case 1:
		return "identity(" + a + ")"
	case 2, 3:
		return "(" + a + ")"
	case 4:
		return "(" + a + ") " + r.pick("/ % >> <<") + " " + r.pick("2 j 5") + " | 0"
	}
	return a + " " + r.pick("+ - * & | ^ && || < <= > >= == !=") + " " + b
}

func (r randomC) statement() string {
	switch r.IntN(8) {
	case 0:
		return r.object() + " " + r.pick("= += -= *= &= |= ^=") + " " + r.expression(1) + ";"
	case 1:
		return r.object() + " " + r.pick("/= %= >>= <<=") + " " + r.pick("2 j") + ";"
	case 2:
		return "result = " + r.pick("++ --") + r.object() + ";"
	case 3:
		return "result = " + strings.TrimPrefix(r.object(), "*") + r.pick("++ --") + " == 4;"
	case 4:
		return "if (" + r.pick("i zero j>0") + r.pick("&& ||") + " " + r.pick("bump() n++ 1") + " > 0) result = 1;"
	}
	return "result = " + r.expression(1+r.IntN(3)) + ";"
}

// The promise of the warnings: code that gets none means what it does in C.
func TestSilenceMeansTheSameAsC(t *testing.T) {
	random := randomC{rand.New(rand.NewPCG(1, 2))}
	var quiet []string
	var functions, calls strings.Builder
	for range *statementCount {
		statement := random.statement()
		function := fmt.Sprintf(meaningFunction, len(quiet), statement)
		if result := compile(meaningPrelude + function); result.Status == 0 && result.Stderr == "" {
			functions.WriteString(function)
			fmt.Fprintf(&calls, "test%d();\n", len(quiet))
			quiet = append(quiet, statement)
		}
	}
	if len(quiet) < *statementCount/4 {
		t.Fatalf("only %d statements got no warning", len(quiet))
	}
	program := meaningPrelude + functions.String() + "int main() {\n" + calls.String() + "}\n"
	_, got := runAssembly(t, compile(program).Stdout)
	_, want := runWithGCC(t, program)
	for i, statement := range quiet {
		if len(got) < 8*(i+1) || len(want) < 8*(i+1) {
			t.Fatalf("a program crashed at %s", statement)
		}
		if ours, inC := binary.LittleEndian.Uint64(got[8*i:]), binary.LittleEndian.Uint64(want[8*i:]); ours != inC {
			t.Errorf("%s gives the checksum %d, and %d in C", statement, int64(ours), int64(inC))
		}
	}
}
