package amd64

import (
	"efiloader/stage0/cc/literal"
	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
)

const (
	saveLeft    = "push_rax # _common_recursion\n"
	restoreLeft = "pop_rbx # _common_recursion\n"
)

var (
	signedLoads = [...]string{
		1: "movsx_rax,BYTE_PTR_[rax]\n", 2: "movsx_rax,WORD_PTR_[rax]\n",
		4: "movsx_rax,DWORD_PTR_[rax]\n", 8: "mov_rax,[rax]\n",
	}
	unsignedLoads = [...]string{
		1: "movzx_rax,BYTE_PTR_[rax]\n", 2: "movzx_rax,WORD_PTR_[rax]\n",
		4: "mov_eax,[rax]\n", 8: "mov_rax,[rax]\n",
	}
	stores = [...]string{1: "mov_[rbx],al\n", 2: "mov_[rbx],ax\n", 4: "mov_[rbx],eax\n", 8: "mov_[rbx],rax\n"}
)

const (
	divide         = "xchg_rbx,rax\ncqo\nidiv_rbx\n"
	divideUnsigned = "xchg_rbx,rax\nxor_edx,edx\ndiv_rbx\n"
	remainder      = "mov_rax,rdx\n"
	beforeShift    = "mov_rcx,rax\nmov_rax,rbx\n"
	compare        = "cmp_rbx,rax\n"
	widenFlag      = "\nmovzx_rax,al\n"
)

// operations computes rbx OPERATOR rax. The second form, if any, is for unsigned operands.
var operations = [...]struct{ signed, unsigned string }{
	token.Star:         {"imul_rbx\n", "mul_rbx\n"},
	token.Slash:        {divide, divideUnsigned},
	token.Percent:      {divide + remainder, divideUnsigned + remainder},
	token.Plus:         {signed: "add_rax,rbx\n"},
	token.Minus:        {signed: "sub_rbx,rax\nmov_rax,rbx\n"},
	token.ShiftLeft:    {beforeShift + "sal_rax,cl\n", beforeShift + "shl_rax,cl\n"},
	token.ShiftRight:   {beforeShift + "sar_rax,cl\n", beforeShift + "shr_rax,cl\n"},
	token.And:          {signed: "and_rax,rbx\n"},
	token.Xor:          {signed: "xor_rax,rbx\n"},
	token.Or:           {signed: "or_rax,rbx\n"},
	token.Less:         {compare + "setl_al" + widenFlag, compare + "setb_al" + widenFlag},
	token.LessEqual:    {compare + "setle_al" + widenFlag, compare + "setbe_al" + widenFlag},
	token.Greater:      {compare + "setg_al" + widenFlag, compare + "seta_al" + widenFlag},
	token.GreaterEqual: {compare + "setge_al" + widenFlag, compare + "setae_al" + widenFlag},
	token.Equal:        {signed: compare + "sete_al" + widenFlag},
	token.NotEqual:     {signed: compare + "setne_al" + widenFlag},
}

func (g *Generator) operate(operator token.Sym, signed bool) {
	if forms := &operations[operator]; signed || forms.unsigned == "" {
		g.code.add(forms.signed)
	} else {
		g.code.add(forms.unsigned)
	}
}

// expression walks the left edge of the tree in a loop, since a chain such as
// a + b + c may be of any length.
func (g *Generator) expression(ref tree.Ref) {
	if g.isFull() {
		return
	}
	outer := len(g.spine)
	for ; g.nodes[ref].Op.Continues(); ref = g.nodes[ref].A {
		g.spine = append(g.spine, ref)
	}
	g.start(&g.nodes[ref])
	for top := len(g.spine) - 1; top >= outer; top-- {
		g.proceed(&g.nodes[g.spine[top]])
	}
	g.spine = g.spine[:outer]
}

// rightOperand moves rax to rbx, and evaluates an expression.
func (g *Generator) rightOperand(ref tree.Ref) {
	g.code.add(saveLeft)
	g.expression(ref)
	g.code.add(restoreLeft)
}

func (g *Generator) start(n *tree.Node) {
	switch n.Op {
	case tree.Number:
		g.constant(n.Value, " # primary expr number\n")
	case tree.Character:
		g.constant(n.Value, " # primary expr char\n")
	case tree.Enumerator:
		g.constant(n.Value, " # constant load\n")
	case tree.Size:
		g.constant(n.Value, " # load sizeof\n")
	case tree.String:
		g.stringAddress(n.Sym)
	case tree.Local, tree.Parameter, tree.Global, tree.Function:
		g.address("lea_rax,", n)
	case tree.Call:
		g.call(n)
	case tree.Negate:
		g.constant(0, " # primary expr\n")
		g.rightOperand(n.A)
		g.operate(token.Minus, true)
	case tree.Not:
		g.constant(1, " # primary expr\n")
		g.rightOperand(n.A)
		g.operate(token.Greater, false)
	case tree.Complement:
		g.rightOperand(n.A)
		g.code.add("not_rax\n")
	case tree.PrefixStep:
		g.prefixStep(n)
	case tree.StartVarargs:
		g.startVarargs(n)
	case tree.NextVararg:
		g.nextVararg(n)
	}
}

// proceed generates a node whose first operand is in rax.
func (g *Generator) proceed(n *tree.Node) {
	switch n.Op {
	case tree.Load:
		g.load(n.Type)
	case tree.Binary:
		g.rightOperand(n.B)
		g.operate(n.Sym, n.Type.Signed)
	case tree.Element:
		g.rightOperand(n.B)
		if !n.Bytewise {
			g.withImmediate("mul_r14", n.Value, " # primary expr array\n")
		}
		g.code.add("add_rax,rbx # primary expr array\n")
	case tree.Member:
		g.member(n)
	case tree.Assign:
		g.rightOperand(n.B)
		g.code.add(stores[n.Type.Size])
	case tree.Update:
		g.update(n)
	case tree.PostfixStep:
		g.postfixStep(n)
	case tree.IndirectCall:
		g.call(n)
	}
}

func (g *Generator) constant(value int64, comment string) {
	if value == 0 {
		g.code.named("xor_eax,eax", nil, comment)
		return
	}
	g.code.numbered("mov_rax, %", literal.Narrow(value), comment)
}

const (
	addImmediate      = "add_rax,r14"
	subtractImmediate = "sub_rax,r14\n"
)

// withImmediate passes a constant through r14. The short forms of the
// instructions appear only in an M2-Planet that gcc built, not in the chain's.
func (g *Generator) withImmediate(instruction string, value int64, comment string) {
	g.code.numbered("mov_r14, %", value, comment)
	g.code.named(instruction, nil, comment)
}

func (g *Generator) address(instruction string, n *tree.Node) {
	g.code.add(instruction)
	switch n.Op {
	case tree.Local:
		g.code.numbered("[r13+DWORD] %-", n.Value, " # local variable load\n")
	case tree.Parameter:
		g.code.numbered("[rbp+DWORD] %-", n.Value, " # function argument load\n")
	case tree.Global:
		g.code.named("[rip+DWORD] %GLOBAL_", g.symbols.Text(n.Sym), " # global load\n")
	case tree.Function:
		g.code.named("[rip+DWORD] %FUNCTION_", g.symbols.Text(n.Sym), " # function load\n")
	}
}

func (g *Generator) load(scalar tree.Scalar) {
	if scalar.Signed {
		g.code.add(signedLoads[scalar.Size])
	} else {
		g.code.add(unsignedLoads[scalar.Size])
	}
}

func (g *Generator) member(n *tree.Node) {
	g.code.add("# looking up offset\n")
	switch {
	case n.Value == 0:
	case n.Sym == token.Arrow:
		g.withImmediate(addImmediate, n.Value, " # -> offset calculation\n")
	default:
		g.withImmediate(addImmediate, n.Value, " # . offset calculation\n")
	}
}

func (g *Generator) update(n *tree.Node) {
	g.rightOperand(n.B)
	g.code.add("push_rbx # compound operator\n")
	if n.Bytewise {
		g.code.add("movsx_rbx,BYTE_PTR_[rbx]\n")
	} else {
		g.code.add("mov_rbx,[rbx]\n")
	}
	if n.Value != 0 {
		g.withImmediate("mul_r14", n.Value, " # pointer arithmetic\n")
	}
	if n.Sym == token.Plus {
		g.code.add("add_rax,rbx # compound operation\n")
	} else {
		g.operate(n.Sym, n.Type.Signed)
	}
	g.code.named("pop_rbx # compound operator\n", nil, stores[n.Type.Size])
}

// step changes the value in rax, and stores it at the address on the stack.
func (g *Generator) step(n *tree.Node, addComment, subtractComment string) {
	if n.Sym == token.Increment {
		g.withImmediate(addImmediate, n.Value, addComment)
	} else {
		g.withImmediate(subtractImmediate, n.Value, subtractComment)
	}
	g.code.named("pop_rbx # Address of variable\n", nil, stores[n.Type.Size])
}

func (g *Generator) prefixStep(n *tree.Node) {
	g.code.add("# prefix inc/dec\npush_rax # Previous value\n")
	g.expression(n.A)
	g.code.add(`pop_rbx # Restore previous value
push_rbx # Previous value
push_rax # Address of variable
mov_rax,[rax] # Deref to get value
`)
	g.step(n, " # Add prefix to deref value\n", " # Sub prefix from deref value\n")
	g.code.add("pop_rbx # Previous value\n# prefix inc/dec end\n")
}

func (g *Generator) postfixStep(n *tree.Node) {
	g.code.add(`# postfix inc/dec
push_rbx # Old register one value
push_rax # Address of variable
mov_rax,[rax] # Get value
pop_rbx # Address of variable
push_rax # Value before postfix operator
push_rbx # Address of variable
`)
	g.step(n, " # Add offset\n", " # Subtract offset\n")
	g.code.add("pop_rax # Value before postfix operator\npop_rbx # Previous value\n")
	for load := n.B; load != 0; load = g.nodes[load].Next {
		g.load(g.nodes[load].Type)
	}
	g.code.add("# postfix inc/dec end\n")
}
