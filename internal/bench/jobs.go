package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A job is a command line for a port, and for the peers that do the same work.
// In each line, OUT stands for the result, and a final "> OUT" takes what is printed.
type job struct {
	port, args   string
	debian, edk2 string
	output       string // the result, where the command chooses its name
	anyLayout    bool   // programs differ in white space and quotes
	fixedSize    bool   // there is no large input
}

const amd64 = "--architecture amd64 --little-endian "

// victim is a file that is made again for each run.
const victim = "victim"

var jobs = []job{
	{port: "hex0", args: "in.hex0 OUT", debian: "hex2 " + amd64 + "-f in.hex0 -o OUT"},
	{port: "hex1", args: "in.hex1 OUT", debian: "hex2 " + amd64 + "-f in.hex1 -o OUT"},
	{port: "hex2-0", args: "in.hex2 OUT", debian: "hex2 " + amd64 + "--base-address 0x600000 -f in.hex2 -o OUT"},
	withNamesake(job{port: "hex2", args: amd64 + "--base-address 0x600000 -f in.hex2 -o OUT"}),
	{port: "M0", args: "in.M1 OUT", debian: "M1 " + amd64 + "-f in.M1 -o OUT", anyLayout: true},
	withNamesake(job{port: "M1", args: amd64 + "-f in.M1 -o OUT", anyLayout: true}),
	withNamesake(job{port: "blood-elf", args: "--64 --little-endian -f in.M1 -o OUT", anyLayout: true}),
	{port: "cc_amd64", args: "in.c OUT"},
	{port: "M2-Planet", args: "--architecture amd64 -f in.c -o OUT"},
	{port: "M2-Mesoplanet", args: "--operating-system UEFI --architecture amd64 -f in.c -o OUT"},
	withNamesake(job{port: "kaem", args: "--strict --file in.kaem > OUT", anyLayout: true}),
	{port: "kaem-optional", args: "in.list", debian: "kaem --strict --file in.list"},
	{port: "catm", args: "OUT in.txt in.tar", debian: "cat in.txt in.tar > OUT"},
	withNamesake(job{port: "cp", args: "in.txt OUT", edk2: "cp -q in.txt OUT"}),
	{port: "replace", args: "--file in.txt --match-on ab --replace-with xyz --output OUT", debian: "sed s/ab/xyz/g in.txt > OUT"},
	withNamesake(job{port: "sha256sum", args: "in.txt > OUT", anyLayout: true}),
	{port: "untar", args: "--file in.tar", debian: "tar -xf in.tar", output: "tree"},
	{port: "ungz", args: "--file in.gz --output OUT", debian: "gzip -dc in.gz > OUT"},
	{port: "unbz2", args: "--file in.bz2 --output OUT", debian: "bzip2 -dc in.bz2 > OUT"},
	{port: "unxz", args: "--file in.xz --output OUT", debian: "xz -dc in.xz > OUT"},
	withNamesake(job{port: "get_machine", args: "> OUT", anyLayout: true, fixedSize: true}),
	{port: "match", args: "a a", debian: "test a = a", fixedSize: true},
	withNamesake(job{port: "mkdir", args: "OUT", edk2: "mkdir OUT", fixedSize: true}),
	withNamesake(job{port: "chmod", args: "700 " + victim, fixedSize: true}),
	withNamesake(job{port: "rm", args: victim, edk2: "rm -q " + victim, output: victim, fixedSize: true}),
}

// withNamesake adds Debian's program of the same name and command line.
func withNamesake(j job) job {
	j.debian = j.port + " " + j.args
	return j
}

// result names the file or directory that the job makes.
func (j job) result() string {
	if j.output != "" {
		return j.output
	}
	return j.port + ".out"
}

func (j job) expand(line string) string { return strings.ReplaceAll(line, "OUT", j.result()) }

// A digest stands for a file, a tree or the lack of either.
type digest [sha256.Size]byte

func (j job) digest(dir string) (digest, error) {
	hash := sha256.New()
	err := fs.WalkDir(os.DirFS(dir), j.result(), func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if hash.Write([]byte(name + "\x00")); entry.IsDir() {
			return nil
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		if j.anyLayout {
			data = bytes.Join(bytes.FieldsFunc(data, func(r rune) bool { return r <= ' ' || r == '\'' }), nil)
		}
		hash.Write(data)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return digest(hash.Sum(nil)), err
}
