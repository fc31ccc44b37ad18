package efi

import (
	"io/fs"
	"strconv"
)

// A Status is the result of a firmware call or of an image. As an error it
// prints by name, and matches its counterpart in io/fs, if there is one.
type Status uintptr

const errorBit Status = 1 << 63

const (
	Success Status = iota
	WarnUnknownGlyph
	WarnDeleteFailure
	WarnWriteFailure
	WarnBufferTooSmall
	WarnStaleData
	WarnFileSystem
	WarnResetRequired
)

const (
	LoadError Status = errorBit + 1 + iota
	InvalidParameter
	Unsupported
	BadBufferSize
	BufferTooSmall
	NotReady
	DeviceError
	WriteProtected
	OutOfResources
	VolumeCorrupted
	VolumeFull
	NoMedia
	MediaChanged
	NotFound
	AccessDenied
	NoResponse
	NoMapping
	Timeout
	NotStarted
	AlreadyStarted
	Aborted
	ICMPError
	TFTPError
	ProtocolError
	IncompatibleVersion
	SecurityViolation
	CRCError
	EndOfMedia
	_
	_
	EndOfFile
	InvalidLanguage
	CompromisedData
	IPAddressConflict
	HTTPError
)

var warningNames = [...]string{
	"SUCCESS", "WARN_UNKNOWN_GLYPH", "WARN_DELETE_FAILURE", "WARN_WRITE_FAILURE",
	"WARN_BUFFER_TOO_SMALL", "WARN_STALE_DATA", "WARN_FILE_SYSTEM", "WARN_RESET_REQUIRED",
}

var errorNames = [...]string{
	"", "LOAD_ERROR", "INVALID_PARAMETER", "UNSUPPORTED", "BAD_BUFFER_SIZE", "BUFFER_TOO_SMALL",
	"NOT_READY", "DEVICE_ERROR", "WRITE_PROTECTED", "OUT_OF_RESOURCES", "VOLUME_CORRUPTED",
	"VOLUME_FULL", "NO_MEDIA", "MEDIA_CHANGED", "NOT_FOUND", "ACCESS_DENIED", "NO_RESPONSE",
	"NO_MAPPING", "TIMEOUT", "NOT_STARTED", "ALREADY_STARTED", "ABORTED", "ICMP_ERROR", "TFTP_ERROR",
	"PROTOCOL_ERROR", "INCOMPATIBLE_VERSION", "SECURITY_VIOLATION", "CRC_ERROR", "END_OF_MEDIA", "", "",
	"END_OF_FILE", "INVALID_LANGUAGE", "COMPROMISED_DATA", "IP_ADDRESS_CONFLICT", "HTTP_ERROR",
}

// Failed reports whether s is an error, as opposed to success or a warning.
func (s Status) Failed() bool { return s&errorBit != 0 }

// Err returns s if it is an error, and nil for success or a warning.
func (s Status) Err() error {
	if s.Failed() {
		return s
	}
	return nil
}

func (s Status) Error() string {
	names, code := warningNames[:], s&^errorBit
	if s.Failed() {
		names = errorNames[:]
	}
	if code < Status(len(names)) && names[code] != "" {
		return "EFI_" + names[code]
	}
	return "status 0x" + strconv.FormatUint(uint64(s), 16)
}

// Is lets errors.Is match the errors of io/fs.
func (s Status) Is(target error) bool {
	switch target {
	case fs.ErrNotExist:
		return s == NotFound
	case fs.ErrPermission:
		return s == AccessDenied || s == WriteProtected
	case fs.ErrInvalid:
		return s == InvalidParameter
	}
	return false
}
