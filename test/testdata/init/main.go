// Init is the first process of Linux in a test.
package main

import (
	"fmt"
	"os"
	"syscall"
)

func main() {
	fmt.Printf("init is process %d, and word is %q\n", os.Getpid(), os.Getenv("word"))
	// Closing the last descriptor of the console waits until it has drained.
	os.Stdin.Close()
	os.Stdout.Close()
	os.Stderr.Close()
	syscall.Reboot(syscall.LINUX_REBOOT_CMD_POWER_OFF)
}
