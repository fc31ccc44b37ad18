//go:build !unix

package machine

func current() system { return firmware() }
