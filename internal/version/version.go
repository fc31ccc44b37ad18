// Package version names the release of efiloader and efikit.
package version

const release = "1.0.0"

// commit is set by the Makefile.
var commit string

// String returns the release, and the commit if it is known: "1.0.0+0123456789ab".
func String() string {
	if commit == "" {
		return release
	}
	return release + "+" + commit
}
