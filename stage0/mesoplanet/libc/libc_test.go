package libc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"efiloader/stage0/cc/amd64"
)

func definitions() (names []string, digits map[string]string) {
	digits = map[string]string{}
	for line := range strings.Lines(string(assembly("definitions"))) {
		if words := strings.Fields(line); len(words) == 3 && words[0] == "DEFINE" {
			names, digits[words[1]] = append(names, words[1]), words[2]
		}
	}
	return names, digits
}

func TestEveryInstructionOfTheCompilerIsDefined(t *testing.T) {
	_, digits := definitions()
	for _, name := range amd64.Instructions() {
		if digits[name] == "" {
			t.Errorf("%s is not defined", name)
		}
	}
}

// inIntelSyntax returns the instruction that a name stands for, and the digits of the operand that it adds.
func inIntelSyntax(name string) (instruction, operand string) {
	instruction = strings.NewReplacer("push_[", "push QWORD PTR [", "_", " ").Replace(name)
	switch {
	case name == "NULL":
		return ".quad 0", ""
	case name == "call" || name[0] == 'j':
		return "{disp32} " + instruction + " 1f; 1:", "00000000"
	case strings.HasSuffix(name, ","):
		return instruction + "0x11223344", "44332211"
	case strings.Contains(name, "+DWORD"):
		return strings.Replace(instruction, "DWORD", "0x11223344", 1), "44332211"
	case strings.Contains(name, "BYTE") && !strings.Contains(name, "PTR"):
		return strings.Replace(instruction, "BYTE", "0x11", 1), "11"
	}
	return instruction, ""
}

func TestDefinitionsAgreeWithTheGNUAssembler(t *testing.T) {
	names, digits := definitions()
	source := ".intel_syntax noprefix\n"
	for _, name := range names {
		instruction, operand := inIntelSyntax(name)
		source, digits[name] = source+instruction+"\n", digits[name]+operand
	}
	object := filepath.Join(t.TempDir(), "code")
	as := exec.Command("as", "-o", object)
	as.Stdin = strings.NewReader(source)
	for _, step := range []*exec.Cmd{as, exec.Command("objcopy", "-O", "binary", "-j", ".text", object)} {
		if printed, err := step.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, printed)
		}
	}
	code, _ := os.ReadFile(object)
	rest := fmt.Sprintf("%X", code)
	for _, name := range names {
		var agrees bool
		if rest, agrees = strings.CutPrefix(rest, digits[name]); !agrees {
			t.Fatalf("%s is %s, but the assembler gives %.20s...", name, digits[name], rest)
		}
	}
}

func TestEveryDeclaredFunctionIsDefined(t *testing.T) {
	read := func(dirs ...string) (text string) {
		for _, dir := range dirs {
			entries, _ := files.ReadDir(dir)
			for _, entry := range entries {
				if file, err := open(dir+"/", entry.Name()); err == nil {
					text += string(file.Text)
				}
			}
		}
		return text
	}
	sources := read("src", "amd64")
	prototypes := regexp.MustCompile(`(?m)^\w.* (\w+)\(.*\);$`).FindAllStringSubmatch(read("include", "include/sys"), -1)
	if len(prototypes) < 100 {
		t.Fatalf("found only %d prototypes", len(prototypes))
	}
	for _, prototype := range prototypes {
		name := prototype[1]
		if !regexp.MustCompile(`(?m)^:FUNCTION_` + name + `$|^\w[\w* ]* ` + name + `\(.*\)\s\{`).MatchString(sources) {
			t.Errorf("%s is not defined", name)
		}
	}
}
