package amd64

import "efiloader/stage0/cc/tree"

func (g *Generator) call(n *tree.Node) {
	g.code.add(`push_rdi # Protect temp register we are going to use
push_rbp # Protect the old base pointer
push_r13 # Protect the old locals pointer
mov_rdi,rsp # Copy new base pointer
`)
	if n.Op == tree.IndirectCall {
		g.code.add("mov_r15,rax # Save function pointer address\n")
	}
	for argument := n.B; argument != 0; argument = g.nodes[argument].Next {
		g.expression(argument)
		g.code.add("push_rax # function argument\n")
	}
	const setBase = "mov_rbp,rdi # Set new base pointer\n"
	if n.Op == tree.IndirectCall {
		g.code.add(setBase + "mov_rax,r15 # Restore function pointer\ncall_rax\n")
	} else {
		g.code.named(setBase+"call %FUNCTION_", g.symbols.Text(n.Sym), "\n")
	}
	if n.B != 0 {
		g.code.add("mov_rsp,rbp # Clean up function arguments\n")
	}
	g.code.add(`pop_r13 # Restore old locals pointer
pop_rbp # Restore old base pointer
pop_rdi # Restore temp register
`)
}

const passArgument = " # Subtract size of variable\n"

func (g *Generator) startVarargs(n *tree.Node) {
	g.code.add("# __va_start intrinsic\n")
	g.expression(n.B)
	g.withImmediate(subtractImmediate, n.Value, passArgument)
	g.address("lea_rbx,", &g.nodes[n.A])
	g.code.add("mov_[rbx],rax\n# __va_start intrinsic end\n")
}

func (g *Generator) nextVararg(n *tree.Node) {
	g.code.add("# __va_arg intrinsic\n# REGISTER_ZERO = *ap\n")
	g.expression(n.A)
	g.code.add(`mov_rax,[rax] # Deref ap
mov_rax,[rax] # Deref ap
push_rax # Dereffed va_arg
# ap = ap - sizeof(ty)
`)
	g.expression(n.A)
	g.code.add("push_rax # Push ap address\nmov_rax,[rax] # Deref ap for pointer to va_arg\n")
	g.withImmediate(subtractImmediate, int64(n.Type.Size), passArgument)
	g.code.named("pop_rbx # Pop AP address\n", nil, stores[n.Type.Size])
	g.code.add("pop_rax # Dereffed va_arg\n# __va_arg intrinsic end\n")
}
