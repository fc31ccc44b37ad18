// Gochild does what its first argument says.
package main

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	goruntime "runtime"
	"strconv"
	"sync"
	"testing/fstest"
	"time"

	"efiloader/runtime/efi"
	"efiloader/uefi"
)

var atInit = fmt.Sprint(len(os.Args), " arguments and V=", os.Getenv("V"))

var nothing *int

func main() {
	log.SetFlags(0)
	switch args := os.Args[2:]; os.Args[1] {
	case "args":
		fmt.Printf("%q, and at init %s\n", args, atInit)
	case "status":
		status, _ := strconv.Atoi(args[0])
		os.Exit(status)
	case "nil":
		fmt.Println(*nothing)
	case "recover":
		defer func() { fmt.Println("recovered:", recover()) }()
		fmt.Println(*nothing)
	case "deadlock":
		select {}
	case "clock":
		fmt.Println("unix", time.Now().Unix())
	case "timers":
		timers()
	case "garbage":
		garbage()
	case "exhaust":
		for kept := [][]byte{}; ; {
			kept = append(kept, bytes.Repeat([]byte{1}, 8<<20))
			goruntime.KeepAlive(kept)
		}
	case "random":
		fmt.Println("random", rand.Text())
	case "read":
		fmt.Println("type now")
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			fmt.Printf("read %q\n", lines.Text())
		}
	case "text":
		fmt.Print("a\tb é 𝄞\n")
	case "files":
		files()
	case "leak":
		leak(args[0])
	case "start":
		volume := must(uefi.BootVolume())
		image := must(volume.LoadImage(args[0]))
		check(image.SetArguments(args))
		status := image.Start()
		fmt.Println("child gave", uintptr(status))
		if status != efi.Success {
			os.Exit(int(status) + 1)
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func timers() {
	var order []int
	var group sync.WaitGroup
	start := time.Now()
	for _, n := range []int{3, 1, 2} {
		group.Go(func() {
			time.Sleep(time.Until(start.Add(time.Duration(n) * 300 * time.Millisecond)))
			order = append(order, n)
		})
	}
	group.Wait()
	fmt.Println("woke in order", order, "late enough:", time.Since(start) >= 900*time.Millisecond)
}

// garbage makes far more than the machine's memory, while a list must survive.
func garbage() {
	type node struct {
		next *node
		data []byte
	}
	var list *node
	for i := range 600 {
		data := make([]byte, 1<<20)
		for j := 0; j < len(data); j += 4096 {
			if data[j] != 0 {
				log.Fatal("new memory is not zero")
			}
			data[j] = byte(i)
		}
		list = &node{list, bytes.Clone(data[:5000])}
	}
	sum := 0
	for ; list != nil; list = list.next {
		sum += int(list.data[4096])
	}
	fmt.Println("sum", sum)
}

func files() {
	volume := must(uefi.BootVolume())
	check(volume.Mkdir("made"))
	check(volume.Mkdir("made/deep"))
	check(volume.WriteFile("made/deep/old", []byte("a long first version")))
	check(volume.WriteFile("made/deep/old", []byte("second")))
	check(volume.Rename("made/deep/old", "made/New Name.txt"))
	file := must(volume.OpenFile("made/new name.txt", os.O_WRONLY|os.O_APPEND))
	fmt.Fprint(file, " and more")
	check(file.Close())
	check(volume.WriteFile("made/gone", nil))
	check(volume.Remove("made/gone"))
	check(fstest.TestFS(must(fs.Sub(volume, "made")), "New Name.txt", "deep"))
	_, err := volume.Open("made/gone")
	fmt.Println(err, errors.Is(err, fs.ErrNotExist), errors.Is(err, efi.NotFound))
}

// leak ends with much still held.
func leak(how string) {
	must(uefi.AllocatePages(efi.LoaderData, 1<<20, uefi.Anywhere))
	volume := must(uefi.BootVolume())
	fmt.Fprint(must(volume.Create("unclosed.txt")), "written before ", how)
	check(must(volume.LoadImage("c.efi")).SetArguments([]string{"never started"}))
	time.Sleep(20 * time.Millisecond)
	switch how {
	case "exit":
		os.Exit(3)
	case "panic":
		panic("on purpose")
	}
}
