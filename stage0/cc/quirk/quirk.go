// Package quirk names the ways in which M2-Planet's dialect silently means
// something else than C. The compiler keeps them all, since its output must be
// the original's, and warns where one changes the meaning of a program.
//
// Each has a program in ../testdata/quirks, and a row in docs/c-dialect.md.
package quirk

// A Quirk is the tag that ends a warning.
type Quirk string

// None marks a warning that is not about the dialect.
const None Quirk = ""

// Quirks of the lexer and the preprocessor.
const (
	Comment       Quirk = "comment"
	MacroRescan   Quirk = "macro-rescan"
	MacroArgument Quirk = "macro-argument"
	Undef         Quirk = "undef"
	LineMacro     Quirk = "line-macro"
	Condition     Quirk = "condition"
)

// Quirks of constants.
const (
	Number        Quirk = "number"
	Character     Quirk = "character"
	ConstantOrder Quirk = "constant-order"
	Sizeof        Quirk = "sizeof"
)

// Quirks of operators.
const (
	Precedence        Quirk = "precedence"
	PrefixBinding     Quirk = "prefix-binding"
	ShortCircuit      Quirk = "short-circuit"
	BitwiseLogic      Quirk = "bitwise-logic"
	DoubleNot         Quirk = "double-not"
	Signedness        Quirk = "signedness"
	PointerArithmetic Quirk = "pointer-arithmetic"
	Cast              Quirk = "cast"
)

// Quirks of memory access.
const (
	Address    Quirk = "address"
	ArrayValue Quirk = "array-value"
	Stride     Quirk = "stride"
	LoadWidth  Quirk = "load-width"
	StoreWidth Quirk = "store-width"
)

// Quirks of calls.
const (
	IndirectCall     Quirk = "indirect-call"
	VariableArgument Quirk = "variable-argument"
	UnnamedParameter Quirk = "unnamed-parameter"
	MissingComma     Quirk = "missing-comma"
)

// Quirks of declarations and statements.
const (
	Scope      Quirk = "scope"
	Label      Quirk = "label"
	Switch     Quirk = "switch"
	Layout     Quirk = "layout"
	Redeclared Quirk = "redeclared"
)
