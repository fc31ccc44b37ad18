package amd64

import (
	"slices"
	"strconv"

	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
)

// function is the state of the function being generated.
type function struct {
	name        []byte
	hasFrame    bool
	serials     serial // handed out so far
	exits       exits
	endOfReturn int // the length of the code after the latest return
}

// A serial tells apart the labels of a function's statements and strings.
type serial int64

// exits says where break and continue go.
type exits struct {
	breakJump, continueJump string
	owner                   serial
}

func (g *Generator) nextSerial() serial {
	g.serials++
	return g.serials - 1
}

// labelIn writes a label of the current function between two texts.
func (g *Generator) labelIn(t *text, before string, id serial, after string) {
	t.named(before, g.name, "_")
	*t = append(strconv.AppendInt(*t, int64(id), 10), after...)
}

func (g *Generator) label(before string, id serial, after string) {
	g.labelIn(&g.code, before, id, after)
}

const jumpIfFalse = "test_rax,rax\nje %"

func (g *Generator) statements(first tree.Ref) {
	for ref := first; ref != 0 && !g.isFull(); ref = g.nodes[ref].Next {
		g.statement(ref)
	}
}

func (g *Generator) statement(ref tree.Ref) {
	switch n := &g.nodes[ref]; n.Op {
	case tree.Block:
		g.statements(n.A)
	case tree.Declare:
		g.code.named("# Defining local ", g.symbols.Text(n.Sym), "\n")
		if n.B != 0 {
			g.expression(n.B)
			g.address("lea_rbx,", &g.nodes[n.A])
			g.code.add(stores[n.Type.Size])
		}
	case tree.If:
		g.ifElse(n)
	case tree.While:
		g.whileLoop(n)
	case tree.DoWhile:
		g.doLoop(n)
	case tree.For:
		g.forLoop(n)
	case tree.Switch:
		g.switchCases(n)
	case tree.Break:
		g.label(g.exits.breakJump, g.exits.owner, " # Break statement\n")
	case tree.Continue:
		g.label(g.exits.continueJump, g.exits.owner, " # Continue statement\n")
	case tree.Return:
		g.expression(n.A)
		g.leave()
	case tree.Goto:
		g.code.named("jmp %", g.symbols.Text(n.Sym), " # Goto\n")
	case tree.Label:
		g.code.named(":", g.symbols.Text(n.Sym), "\t#C goto label\n")
	case tree.Assembly:
		g.code.named("", g.symbols.Contents(n.Sym), "\n")
	case tree.DefineFunction:
		g.defineFunction(n)
	case tree.DefineVariable, tree.DefineArray:
		g.defineData(n)
	default:
		g.expression(ref)
	}
}

func (g *Generator) defineFunction(n *tree.Node) {
	g.function = function{name: g.symbols.Text(n.Sym), hasFrame: n.Value != 0}
	g.code.named("# Defining function ", g.name, "\n")
	g.code.named(":FUNCTION_", g.name, "\n")
	if g.hasFrame {
		g.code.add("mov_r13,rsp # Set locals pointer\n")
		g.withImmediate("sub_rsp,r14\n", n.Value, " # Reserve stack\n")
	}
	g.statement(n.A)
	if g.endOfReturn != len(g.code) {
		if n.Sym == token.Main {
			g.constant(0, " # declare function\n")
		}
		g.leave()
	}
	g.code.add("\n")
}

func (g *Generator) leave() {
	if g.hasFrame {
		g.code.add("mov_rsp,r13 # Undo local variables\n")
	}
	g.code.add("ret\n")
	g.endOfReturn = len(g.code)
}

func (g *Generator) ifElse(n *tree.Node) {
	id := g.nextSerial()
	g.label("# IF_", id, "\n")
	g.expression(n.A)
	g.label(jumpIfFalse+"ELSE_", id, " # Jump to else\n")
	g.statement(n.B)
	if n.C != 0 {
		g.label("jmp %_END_IF_", id, " # Else statement\n")
	}
	g.label(":ELSE_", id, "\n")
	g.statement(n.C)
	g.label(":_END_IF_", id, "\n")
}

// body generates a statement within which break and continue have new targets.
func (g *Generator) body(ref tree.Ref, inner exits) {
	outer := g.exits
	g.exits = inner
	g.statement(ref)
	g.exits = outer
}

func (g *Generator) whileLoop(n *tree.Node) {
	id := g.nextSerial()
	g.label(":WHILE_", id, "\n")
	g.expression(n.A)
	g.label(jumpIfFalse+"END_WHILE_", id, " # Jump to end\n")
	g.label("# THEN_while_", id, "\n")
	g.body(n.B, exits{"jmp %END_WHILE_", "jmp %WHILE_", id})
	g.label("jmp %WHILE_", id, " # Repeat loop\n")
	g.label(":END_WHILE_", id, "\n")
}

func (g *Generator) doLoop(n *tree.Node) {
	id := g.nextSerial()
	g.label(":DO_", id, "\n")
	g.body(n.B, exits{"jmp %DO_END_", "jmp %DO_TEST_", id})
	g.label(":DO_TEST_", id, "\n")
	g.expression(n.A)
	g.label("test_rax,rax\njne %DO_", id, " # Rerun loop\n")
	g.label(":DO_END_", id, "\n")
}

func (g *Generator) forLoop(n *tree.Node) {
	id := g.nextSerial()
	g.label("# FOR_initialization_", id, "\n")
	g.statement(n.C)
	g.label(":FOR_", id, "\n")
	g.expression(n.A)
	g.label(jumpIfFalse+"FOR_END_", id, " # Jump to end\n")
	g.label("jmp %FOR_THEN_", id, " # Go to body\n")
	g.label(":FOR_ITER_", id, "\n")
	g.expression(n.D)
	g.label("jmp %FOR_", id, " # Check conditional\n")
	g.label(":FOR_THEN_", id, "\n")
	g.body(n.B, exits{"jmp %FOR_END_", "jmp %FOR_ITER_", id})
	g.label("jmp %FOR_ITER_", id, " # Repeat iteration\n")
	g.label(":FOR_END_", id, "\n")
}

// switchCases puts the comparisons after the cases, last case first.
func (g *Generator) switchCases(n *tree.Node) {
	id := g.nextSerial()
	g.label("# switch_", id, "\n")
	g.expression(n.A)
	g.label("mov_rbx,rax # process switch\njmp %_SWITCH_TABLE_", id, " # Jump to the switch table\n")
	var values []int64
	hasDefault := false
	for ref := n.B; ref != 0 && !g.isFull(); ref = g.nodes[ref].Next {
		switch item := &g.nodes[ref]; item.Op {
		case tree.Case:
			values = append(values, item.Value)
			g.code.unsigned(":_SWITCH_CASE_", item.Value, "")
			g.label("_", id, "\n")
		case tree.Default:
			hasDefault = true
			g.label(":_SWITCH_DEFAULT_", id, "\n")
		default:
			g.body(ref, exits{breakJump: "jmp %_SWITCH_END_", owner: id})
		}
	}
	if hasDefault {
		g.label("jmp %_SWITCH_END_", id, " # jump over the switch table\n")
	}
	g.label(":_SWITCH_TABLE_", id, "\n")
	for _, value := range slices.Backward(values) {
		g.constant(value, " # Load case value\n")
		g.code.unsigned(compare+"je %_SWITCH_CASE_", value, "")
		g.label("_", id, " # Jump to case if equal\n")
	}
	if hasDefault {
		g.label("jmp %_SWITCH_DEFAULT_", id, " # Default to default:\n")
	}
	g.label(":_SWITCH_END_", id, "\n")
}
