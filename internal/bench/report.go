package main

import (
	"fmt"
	"strings"
	"time"
)

// A cost is what one program needed for one job.
type cost struct {
	time time.Duration
	peak int64 // bytes of memory; 0 where it is not measured
}

// A result is the cost to a named peer.
type result struct {
	peer string
	cost
}

const rowFormat = "%-36s %10s %9s   %-22s %10s %9s %8s"

func printHeading() {
	fmt.Println("A ratio is the peer's time over ours, so more is better.")
	printRow("", "ours", "peak", "peer", "theirs", "peak", "ratio")
}

// report prints a line for each peer, or one line if there is none.
func report(name string, ours cost, peers ...result) {
	if len(peers) == 0 {
		printRow(name, duration(ours.time), megabytes(ours.peak), "", "", "", "")
	}
	for _, theirs := range peers {
		ratio := fmt.Sprintf("%.2fx", float64(theirs.time)/float64(ours.time))
		printRow(name, duration(ours.time), megabytes(ours.peak), theirs.peer, duration(theirs.time), megabytes(theirs.peak), ratio)
	}
}

func printRow(cells ...any) {
	fmt.Println(strings.TrimRight(fmt.Sprintf(rowFormat, cells...), " "))
}

func duration(d time.Duration) string {
	switch {
	case d >= time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case d >= time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1e3)
	}
	return fmt.Sprintf("%.2f us", d.Seconds()*1e6)
}

func megabytes(size int64) string {
	if size == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f MB", float64(size)/1e6)
}
