package runtime_test

import (
	"fmt"
	"log"
	"unsafe"

	"efiloader/runtime"
	"efiloader/runtime/efi"
)

// These run only in firmware, in a program from `efikit build`.

func ExampleCall() {
	var now efi.Time
	if status := runtime.Call(runtime.SystemTable().RuntimeServices.GetTime, uintptr(unsafe.Pointer(&now)), 0); status.Failed() {
		log.Fatal(status)
	}
	fmt.Println("the year is", now.Year)
}

func ExampleNewCallback() {
	add := runtime.NewCallback(func(caller *runtime.Caller) efi.Status {
		return efi.Status(caller.Arg(0) + caller.Arg(1))
	})
	fmt.Println(uintptr(runtime.Call(add, 2, 3)))
}

func ExampleAtExit() {
	boot := runtime.SystemTable().BootServices
	var event efi.Event
	if status := runtime.Call(boot.CreateEvent, efi.EventTimer, 0, 0, 0, uintptr(unsafe.Pointer(&event))); status.Failed() {
		log.Fatal(status)
	}
	runtime.AtExit(boot.CloseEvent, uintptr(event))
	panic("the event is closed even so")
}
