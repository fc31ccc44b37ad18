package efi

// TableHeader starts each of the three service tables.
type TableHeader struct {
	Signature  uint64
	Revision   uint32
	HeaderSize uint32
	CRC32      uint32
	_          uint32
}

// SystemTable is what an image receives at its entry point.
type SystemTable struct {
	Header               TableHeader
	FirmwareVendor       uintptr // string
	FirmwareRevision     uint32
	ConsoleInHandle      Handle
	ConIn                *SimpleTextInput
	ConsoleOutHandle     Handle
	ConOut               *SimpleTextOutput
	StandardErrorHandle  Handle
	StdErr               *SimpleTextOutput
	RuntimeServices      *RuntimeServices
	BootServices         *BootServices
	NumberOfTableEntries uintptr
	ConfigurationTable   uintptr
}

// BootServices last until an operating system takes over.
type BootServices struct {
	Header TableHeader

	RaiseTPL, RestoreTPL Func

	AllocatePages, FreePages, GetMemoryMap, AllocatePool, FreePool Func

	CreateEvent, SetTimer, WaitForEvent, SignalEvent, CloseEvent, CheckEvent Func

	InstallProtocolInterface, ReinstallProtocolInterface, UninstallProtocolInterface Func
	HandleProtocol, _, RegisterProtocolNotify, LocateHandle, LocateDevicePath        Func
	InstallConfigurationTable                                                        Func

	LoadImage, StartImage, Exit, UnloadImage, ExitBootServices Func

	GetNextMonotonicCount, Stall, SetWatchdogTimer Func

	ConnectController, DisconnectController Func

	OpenProtocol, CloseProtocol, OpenProtocolInformation Func

	ProtocolsPerHandle, LocateHandleBuffer, LocateProtocol                 Func
	InstallMultipleProtocolInterfaces, UninstallMultipleProtocolInterfaces Func

	CalculateCrc32, CopyMem, SetMem, CreateEventEx Func
}

// RuntimeServices outlast the boot services.
type RuntimeServices struct {
	Header TableHeader

	GetTime, SetTime, GetWakeupTime, SetWakeupTime Func

	SetVirtualAddressMap, ConvertPointer Func

	GetVariable, GetNextVariableName, SetVariable Func

	GetNextHighMonotonicCount, ResetSystem Func

	UpdateCapsule, QueryCapsuleCapabilities, QueryVariableInfo Func
}

// Arguments of the event, protocol and reset services.
const (
	EventTimer     = 0x80000000
	TimerRelative  = 2
	TPLApplication = 4
	TPLHighLevel   = 31

	NativeInterface = 0
	AllHandles      = 0
	ByProtocol      = 2
)

// A ResetType says what ResetSystem does.
type ResetType uint32

const (
	ResetCold ResetType = iota
	ResetWarm
	ResetShutdown
)

// VariableAttributes say where a variable is kept and who may read it.
type VariableAttributes uint32

const (
	VariableNonVolatile VariableAttributes = 1 << iota
	VariableBootServiceAccess
	VariableRuntimeAccess
	_
	_
	_
	VariableAppendWrite
)

// Sets of variables. ShellVariables is the environment of UEFI programs.
var (
	GlobalVariables = GUID{0x8be4df61, 0x93ca, 0x11d2, [8]byte{0xaa, 0x0d, 0x00, 0xe0, 0x98, 0x03, 0x2b, 0x8c}}
	ShellVariables  = GUID{0x158def5a, 0xf656, 0x419c, [8]byte{0xb0, 0x27, 0x7a, 0x31, 0x92, 0xc0, 0x79, 0xd2}}
)
