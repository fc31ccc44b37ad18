package bloodelf

import (
	"bufio"
	"bytes"
	"io"

	"efiloader/stage0/internal/target"
)

// Values from the ELF specification.
const (
	sectionProgram = 1
	sectionSymbols = 2
	sectionStrings = 3
	flagsCode      = 6 // allocated and executable

	typeFunction     = 2
	visibilityHidden = 2
	symbolSize32     = 16
	symbolSize64     = 24
)

// Places in the list of section headers.
const (
	textIndex    = 1
	stringsIndex = 3
)

// A table writes the text. Its comments and spacing are the original's, so
// that the two outputs can be compared.
type table struct {
	target.Format
	is64    bool
	entry   []byte // stays visible even if it starts with "_"
	symbols [][]byte
}

type section struct {
	name, end                          string // parts of labels; empty in the null section
	kind, flags, link, info, entrySize int
}

func (t *table) write(out io.Writer) error {
	w := bufio.NewWriterSize(out, 64<<10)
	w.WriteString("# Generated sections\n:ELF_shstr\n" + t.number(0, 1) + "\t# NULL\n" +
		":ELF_shstr__text\n\".text\"\n:ELF_shstr__shstr\n\".shstrtab\"\n" +
		":ELF_shstr__sym\n\".symtab\"\n:ELF_shstr__str\n\".strtab\"\n")
	symbolSize := symbolSize32
	if t.is64 {
		symbolSize = symbolSize64
	}
	for _, s := range []section{
		{},
		{name: "text", end: "data", kind: sectionProgram, flags: flagsCode},
		{name: "shstr", end: "section_headers", kind: sectionStrings},
		{name: "str", end: "sym", kind: sectionStrings},
		{name: "sym", end: "end", kind: sectionSymbols, link: stringsIndex, info: len(t.symbols) + 1, entrySize: symbolSize},
	} {
		w.WriteString(t.header(s))
	}

	w.WriteString("\n# Generated string table\n:ELF_str\n" + t.number(0, 1) + "\t# NULL string\n")
	for _, name := range t.symbols {
		around(w, name, [3]string{":ELF_str_", "\t\"", "\"\n"})
	}
	w.WriteString("# END Generated string table\n\n\n# Generated symbol table\n:ELF_sym\n# Required NULL symbol entry\n")
	w.WriteString(t.nullSymbol())
	visible, hidden := t.symbol(0, "default"), t.symbol(visibilityHidden, "hidden")
	if t.is64 {
		visible = t.symbol(0, "other")
	}
	for _, name := range t.symbols {
		if bytes.HasPrefix(name, []byte("_")) && !bytes.Equal(name, t.entry) {
			around(w, name, hidden)
		} else {
			around(w, name, visible)
		}
	}
	w.WriteString("# END Generated symbol table\n\n:ELF_end\n")
	return w.Flush()
}

// around writes three parts with the name between them.
func around(w *bufio.Writer, name []byte, parts [3]string) {
	text := append(append(w.AvailableBuffer(), parts[0]...), name...)
	text = append(append(text, parts[1]...), name...)
	w.Write(append(text, parts[2]...))
}

func (t *table) number(value, size int) string {
	return "'" + string(t.AppendNumber(nil, int32(value), size)) + "'"
}

// wide completes a field that has 8 bytes in ELF64.
func (t *table) wide(field string) string {
	if t.is64 {
		return field + " " + t.number(0, 4)
	}
	return field
}

func (t *table) header(s section) string {
	zero := t.number(0, 4)
	label, name, address, offset, size := "s", zero, zero, zero, zero
	if s.name != "" {
		label, name = "_"+s.name, "%ELF_shstr__"+s.name+">ELF_shstr"
		address, offset, size = "&ELF_"+s.name, "%ELF_"+s.name+">ELF_base", "%ELF_"+s.end+">ELF_"+s.name
	}
	return "\n:ELF_section_header" + label + "\n" +
		name + "\t#sh_name\n" +
		t.number(s.kind, 4) + "\t#sh_type\n" +
		t.wide(t.number(s.flags, 4)) + "\t#sh_flags\n" +
		t.wide(address) + "\t#sh_addr\n" +
		t.wide(offset) + "\t#sh_offset\n" +
		t.wide(size) + "\t#sh_size\n" +
		t.number(s.link, 4) + "\t#sh_link\n" +
		t.number(s.info, 4) + "\t#sh_info\n" +
		t.wide(t.number(1, 4)) + "\t#sh_addralign\n" +
		t.wide(t.number(s.entrySize, 4)) + "\t#sh_entsize\n"
}

func (t *table) nullSymbol() string {
	zero := t.number(0, 4)
	place := t.wide(zero) + "\t# st_value\n" + t.wide(zero) + "\t# st_size\n"
	attributes := t.attributes(0, "", 0, "")
	if t.is64 {
		return zero + "\t# st_name\n" + attributes + place + "\n"
	}
	return zero + "\t# st_name\n" + place + attributes + "\n"
}

// symbol returns the parts of an entry, for [around].
func (t *table) symbol(visibility int, note string) [3]string {
	const nameStart, nameEnd = "%ELF_str_", ">ELF_str\t# st_name\n"
	size := t.wide(t.number(0, 4)) + "\t# st_size (unknown size)\n"
	attributes := t.attributes(typeFunction, " (FUNC)", visibility, " ("+note+")")
	if t.is64 {
		return [3]string{nameStart, nameEnd + attributes + "&", t.wide("") + "\t# st_value\n" + size + "\n"}
	}
	return [3]string{nameStart, nameEnd + "&", "\t#st_value\n" + size + attributes + "\n"}
}

func (t *table) attributes(info int, infoNote string, other int, otherNote string) string {
	return t.number(info, 1) + "\t# st_info" + infoNote + "\n" +
		t.number(other, 1) + "\t# st_other" + otherNote + "\n" +
		t.number(textIndex, 2) + "\t# st_shndx\n"
}
