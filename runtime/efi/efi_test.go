package efi

import (
	"errors"
	"io/fs"
	"reflect"
	"strings"
	"testing"
	"time"
	"unsafe"

	"pgregory.net/rapid"
)

// Each layout lists the specification's members from an offset on, one every
// eight bytes, or at the offset given.
func TestLayoutsMatchTheSpecification(t *testing.T) {
	type offsets map[string]uintptr
	every8 := func(start uintptr, names string) offsets {
		all := offsets{}
		for i, name := range strings.Fields(names) {
			if name != "-" {
				all[name] = start + 8*uintptr(i)
			}
		}
		return all
	}
	for _, c := range []struct {
		layout reflect.Type
		size   uintptr
		fields offsets
	}{
		{reflect.TypeFor[TableHeader](), 24, offsets{"Revision": 8, "HeaderSize": 12, "CRC32": 16}},
		{reflect.TypeFor[SystemTable](), 120, every8(24, `FirmwareVendor FirmwareRevision ConsoleInHandle ConIn ConsoleOutHandle ConOut
			StandardErrorHandle StdErr RuntimeServices BootServices NumberOfTableEntries ConfigurationTable`)},
		{reflect.TypeFor[BootServices](), 376, every8(24, `RaiseTPL RestoreTPL AllocatePages FreePages GetMemoryMap AllocatePool FreePool
			CreateEvent SetTimer WaitForEvent SignalEvent CloseEvent CheckEvent InstallProtocolInterface ReinstallProtocolInterface
			UninstallProtocolInterface HandleProtocol - RegisterProtocolNotify LocateHandle LocateDevicePath InstallConfigurationTable
			LoadImage StartImage Exit UnloadImage ExitBootServices GetNextMonotonicCount Stall SetWatchdogTimer ConnectController
			DisconnectController OpenProtocol CloseProtocol OpenProtocolInformation ProtocolsPerHandle LocateHandleBuffer LocateProtocol
			InstallMultipleProtocolInterfaces UninstallMultipleProtocolInterfaces CalculateCrc32 CopyMem SetMem CreateEventEx`)},
		{reflect.TypeFor[BootServices](), 376, offsets{"GetNextMonotonicCount": 240, "SetWatchdogTimer": 256}},
		{reflect.TypeFor[RuntimeServices](), 136, every8(24, `GetTime SetTime GetWakeupTime SetWakeupTime SetVirtualAddressMap ConvertPointer
			GetVariable GetNextVariableName SetVariable GetNextHighMonotonicCount ResetSystem UpdateCapsule QueryCapsuleCapabilities QueryVariableInfo`)},
		{reflect.TypeFor[LoadedImage](), 96, every8(8, "ParentHandle SystemTable DeviceHandle FilePath - LoadOptionsSize LoadOptions ImageBase ImageSize ImageCodeType Unload")},
		{reflect.TypeFor[ShellParameters](), 40, every8(0, "Argv Argc StdIn StdOut StdErr")},
		{reflect.TypeFor[SimpleTextInput](), 24, every8(0, "Reset ReadKeyStroke WaitForKey")},
		{reflect.TypeFor[SimpleTextOutput](), 80, every8(0, "Reset OutputString TestString QueryMode SetMode SetAttribute ClearScreen SetCursorPosition EnableCursor Mode")},
		{reflect.TypeFor[SimpleTextOutputMode](), 24, offsets{"Mode": 4, "CursorColumn": 12, "CursorRow": 16, "CursorVisible": 20}},
		{reflect.TypeFor[File](), 88, every8(8, "Open Close Delete Read Write GetPosition SetPosition GetInfo SetInfo Flush")},
		{reflect.TypeFor[FileInfo](), 80, offsets{"FileSize": 8, "CreateTime": 24, "LastAccessTime": 40, "ModificationTime": 56, "Attribute": 72}},
		{reflect.TypeFor[FileSystemInfo](), 40, offsets{"ReadOnly": 8, "VolumeSize": 16, "FreeSpace": 24, "BlockSize": 32, "VolumeLabel": 36}},
		{reflect.TypeFor[MemoryDescriptor](), 40, every8(0, "Type PhysicalStart VirtualStart NumberOfPages Attribute")},
		{reflect.TypeFor[Time](), 16, offsets{"Month": 2, "Second": 6, "Nanosecond": 8, "TimeZone": 12, "Daylight": 14}},
		{reflect.TypeFor[PCIIO](), 120, offsets{"Mem": 16, "IO": 32, "PCI": 48, "GetLocation": 112}},
	} {
		if got := c.layout.Size(); got != c.size {
			t.Errorf("%v has %d bytes, want %d", c.layout, got, c.size)
		}
		for name, want := range c.fields {
			if field, ok := c.layout.FieldByName(name); !ok || field.Offset != want {
				t.Errorf("%v.%s is at %d, want %d", c.layout, name, field.Offset, want)
			}
		}
	}
}

func TestStatusNames(t *testing.T) {
	for status, want := range map[Status]string{
		0: "EFI_SUCCESS", 2: "EFI_WARN_DELETE_FAILURE", 99: "status 0x63",
		1<<63 | 1: "EFI_LOAD_ERROR", 1<<63 | 14: "EFI_NOT_FOUND", 1<<63 | 26: "EFI_SECURITY_VIOLATION",
		1<<63 | 29: "status 0x800000000000001d", 1<<63 | 31: "EFI_END_OF_FILE", HTTPError: "EFI_HTTP_ERROR",
	} {
		if got := status.Error(); got != want {
			t.Errorf("%#x prints as %s, want %s", uintptr(status), got, want)
		}
	}
	if !errors.Is(NotFound.Err(), fs.ErrNotExist) || errors.Is(AccessDenied, fs.ErrNotExist) || WarnUnknownGlyph.Err() != nil {
		t.Error("statuses do not match as they should")
	}
}

func TestGUIDString(t *testing.T) {
	if got, want := ShellVariables.String(), "158def5a-f656-419c-b027-7a3192c079d2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUnixAgreesWithPackageTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.Int64Range(-2e9, 2e11).Draw(t, "seconds")
		u := time.Unix(want, 0).UTC()
		when := Time{Year: uint16(u.Year()), Month: uint8(u.Month()), Day: uint8(u.Day()), Hour: uint8(u.Hour()), Minute: uint8(u.Minute()), Second: uint8(u.Second())}
		if got := when.Unix(); got != want {
			t.Fatalf("%v is %d, want %d", u, got, want)
		}
	})
}

var greeting = [...]uint16{'h', 'i', 0}

// The compiler takes the result of pointer arithmetic for non-nil.
func TestAddressZeroIsNil(t *testing.T) {
	if At[GUID](0) != nil || len(StringAt(0)) != 0 || len(StringAt(uintptr(unsafe.Pointer(&greeting)))) != 2 {
		t.Error("address 0 is not nil, or a string has the wrong length")
	}
}
