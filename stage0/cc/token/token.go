// Package token defines the tokens of M2-Planet's dialect, and interns their spellings.
package token

import "efiloader/stage0/cc/source"

// A Token is a spelling at a position.
type Token struct {
	Sym   Sym
	Pos   source.Pos
	Class Class
}

// A Class is what the first character of a token makes it.
type Class uint8

const (
	Operator  Class = iota // also punctuation and stray characters
	Word                   // a name or a keyword
	Number                 // a word that starts with a digit
	String                 // spelled with its quotes
	Character              // spelled with its quotes
	Newline
	Directive // # and a word, spelled with no blank between them
	End
)

// A Sym stands for a spelling in a [Table].
type Sym uint32

// The spellings that every table starts with, in the order of predefined.
const (
	None Sym = iota
	LineFeed

	LeftParen
	RightParen
	LeftBracket
	RightBracket
	LeftBrace
	RightBrace
	Comma
	Semicolon
	Colon
	Question
	Dot
	Arrow
	Increment
	Decrement
	Not
	Tilde

	Star
	Slash
	Percent
	Plus
	Minus
	ShiftLeft
	ShiftRight
	And
	Xor
	Or
	Less
	LessEqual
	Greater
	GreaterEqual
	Equal
	NotEqual
	AndAnd
	OrOr

	Assign
	StarAssign
	SlashAssign
	PercentAssign
	PlusAssign
	MinusAssign
	ShiftLeftAssign
	ShiftRightAssign
	AndAssign
	XorAssign
	OrAssign

	Auto
	Bool
	Break
	Case
	Char
	Const
	Continue
	Default
	Do
	Double
	Else
	Enum
	Extern
	Float
	For
	Goto
	If
	Int
	Long
	Noreturn
	Register
	Restrict
	Return
	Short
	Signed
	Sizeof
	Static
	Struct
	Switch
	Typedef
	Union
	Unsigned
	Void
	Volatile
	While

	Asm
	Inline
	Main
	VaStart
	VaArg
	VaEnd
	VaCopy
	LineMacro
	FileMacro
	Zero

	HashDefine
	HashUndef
	HashInclude
	HashIf
	HashIfdef
	HashIfndef
	HashElif
	HashElse
	HashEndif
	HashError
	HashWarning
	HashFilename
)

const predefined = " \n ( ) [ ] { } , ; : ? . -> ++ -- ! ~" +
	" * / % + - << >> & ^ | < <= > >= == != && ||" +
	" = *= /= %= += -= <<= >>= &= ^= |=" +
	" auto _Bool break case char const continue default do double else enum extern float for goto if int long" +
	" _Noreturn register restrict return short signed sizeof static struct switch typedef union unsigned void volatile while" +
	" asm inline main __va_start __va_arg __va_end __va_copy __LINE__ __FILE__ 0" +
	" #define #undef #include #if #ifdef #ifndef #elif #else #endif #error #warning #FILENAME"

// IsKeyword reports whether C reserves the word.
func (s Sym) IsKeyword() bool { return Auto <= s && s <= While }

// IsAssignment reports whether s is = or a compound assignment.
func (s Sym) IsAssignment() bool { return Assign <= s && s <= OrAssign }

// IsStep reports whether s is ++ or --.
func (s Sym) IsStep() bool { return s == Increment || s == Decrement }

// Arithmetic returns the operator that a compound assignment applies.
func (s Sym) Arithmetic() Sym { return s - StarAssign + Star }
