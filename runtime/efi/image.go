package efi

// LoadedImage describes an image in memory.
type LoadedImage struct {
	Revision        uint32
	ParentHandle    Handle
	SystemTable     *SystemTable
	DeviceHandle    Handle
	FilePath        uintptr // device path
	_               uintptr
	LoadOptionsSize uint32
	LoadOptions     uintptr
	ImageBase       uintptr
	ImageSize       uintptr
	ImageCodeType   MemoryType
	ImageDataType   MemoryType
	Unload          Func
}

// Options views the load options.
func (l *LoadedImage) Options() []byte {
	if l.LoadOptions == 0 {
		return nil
	}
	return SliceAt[byte](l.LoadOptions, uintptr(l.LoadOptionsSize))
}

// ShellParameters holds an image's arguments, already split.
type ShellParameters struct {
	Argv                  uintptr // array of strings
	Argc                  uintptr
	StdIn, StdOut, StdErr uintptr
}

// DevicePathNode is the header of one node of a device path.
type DevicePathNode struct {
	Type, SubType uint8
	Length        uint16
}

// Types and sub-types of device path nodes.
const (
	MediaDevicePath   = 4
	MediaFilePath     = 4
	MediaFirmwareFile = 6
	EndDevicePath     = 0x7f
	EndEntirePath     = 0xff
)

// DevicePathToText spells device paths.
type DevicePathToText struct {
	ConvertDeviceNodeToText, ConvertDevicePathToText Func
}

var (
	LoadedImageGUID      = GUID{0x5b1b31a1, 0x9562, 0x11d2, [8]byte{0x8e, 0x3f, 0x00, 0xa0, 0xc9, 0x69, 0x72, 0x3b}}
	ShellParametersGUID  = GUID{0x752f3136, 0x4e16, 0x4fdc, [8]byte{0xa2, 0x2a, 0xe5, 0xf4, 0x68, 0x12, 0xf4, 0xca}}
	DevicePathGUID       = GUID{0x09576e91, 0x6d3f, 0x11d2, [8]byte{0x8e, 0x39, 0x00, 0xa0, 0xc9, 0x69, 0x72, 0x3b}}
	DevicePathToTextGUID = GUID{0x8b843e20, 0x8132, 0x4852, [8]byte{0x90, 0xcc, 0x55, 0x1a, 0x4e, 0x4a, 0x7f, 0x1c}}
)
