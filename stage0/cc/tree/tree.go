// Package tree is the typed syntax tree of one top-level declaration.
//
// Names are resolved, and every access to memory is explicit and has a width,
// so a code generator needs no knowledge of the dialect's types.
package tree

import (
	"efiloader/stage0/cc/source"
	"efiloader/stage0/cc/token"
)

// A Tree owns nodes. They hold no pointers, and their room is used again for
// the next declaration.
type Tree struct {
	Nodes []Node
}

// A Ref is the index of a node. Zero is no node.
type Ref int32

// Reset drops all nodes.
func (t *Tree) Reset() { t.Nodes = append(t.Nodes[:0], Node{}) }

// Add stores a node. It may move those that [Tree.At] has returned.
func (t *Tree) Add(n Node) Ref {
	t.Nodes = append(t.Nodes, n)
	return Ref(len(t.Nodes) - 1)
}

// At returns a node.
func (t *Tree) At(ref Ref) *Node { return &t.Nodes[ref] }

// A List builds a chain of nodes through their Next.
type List struct{ First, Last Ref }

// Append adds a node to the end of a list.
func (t *Tree) Append(list *List, ref Ref) {
	if list.First == 0 {
		list.First = ref
	} else {
		t.Nodes[list.Last].Next = ref
	}
	list.Last = ref
}

// A Scalar is the type of a value as the machine sees it.
type Scalar struct {
	Size   uint8 // 1, 2, 4 or 8 bytes
	Signed bool
}

// A Node is an expression, a statement, a declaration or an initial value.
// The comments on the values of [Op] say which fields each uses.
type Node struct {
	Op         Op
	Type       Scalar
	Bytewise   bool      // the operand is an element of a char*
	Sym        token.Sym // a name, a string or an operator
	A, B, C, D Ref
	Next       Ref
	Pos        source.Pos // of a declaration
	Value      int64
}

// An Op is the kind of a node.
type Op uint8

// Expressions that start a computation.
const (
	Nothing Op = iota

	Number       // Value
	Character    // Value
	Enumerator   // Value
	Size         // Value
	String       // the address of the literal Sym
	Local        // the address Value bytes into the frame
	Parameter    // the address Value bytes into the arguments
	Global       // the address of Sym
	Function     // the address of Sym
	Call         // Sym(list B)
	Negate       // -A
	Not          // !A
	Complement   // ~A
	PrefixStep   // adds Value to the Type at address A, or subtracts it if Sym is --
	StartVarargs // points the list at address A past the parameter at address B, of Value bytes
	NextVararg   // takes a Type from the list at address A

	firstContinuation
)

// Expressions that begin by evaluating A.
const (
	Load         Op = firstContinuation + iota // the Type at address A
	Binary                                     // A Sym B, as a Type
	Element                                    // the address A + B * Value
	Member                                     // the address A + Value; Sym is . or ->
	Assign                                     // stores B as a Type at address A
	Update                                     // Assign with the operator Sym, after multiplying B by Value unless that is 0
	PostfixStep                                // as PrefixStep, but gives the old value, put through the Loads of list B
	IndirectCall                               // A(list B)

	firstStatement
)

// Statements. An expression is one too.
const (
	Block    Op = firstStatement + iota // list A
	Declare                             // the local Sym at address A, with B, if any, stored as a Type
	If                                  // if (A) B else C
	While                               // while (A) B
	DoWhile                             // do B while (A)
	For                                 // for (C; A; D) B
	Switch                              // switch (A) list B
	Case                                // Value
	Default                             //
	Break                               //
	Continue                            //
	Return                              // A, if any
	Goto                                // Sym
	Label                               // Sym
	Assembly                            // a line of M1, the literal Sym

	DefineFunction // Sym, with the body A and a frame of Value bytes
	DefineVariable // Sym, of Value bytes, with the initial value A, if any
	DefineArray    // Sym, of Value bytes, with the initial values of list A, if any

	InitialInteger // Value, as a Type
	InitialString  // a pointer to the literal Sym
	InitialAddress // a pointer to the Global or Function A
	InitialRecord  // list A
	InitialZeros   // zeroed elements of Value bytes each, as many as the Number A
)

// Continues reports whether the node begins by evaluating A.
func (op Op) Continues() bool { return firstContinuation <= op && op < firstStatement }

// IsExpression reports whether the node is an expression.
func (op Op) IsExpression() bool { return op < firstStatement }
