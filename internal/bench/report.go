package main

import (
	"fmt"
	"strings"
	"time"
)

// A cost is what one program needed for one job.
type cost struct {
	time       time.Duration
	peak       int64 // bytes of memory; 0 where it is not measured
	unfinished bool  // it was stopped at its time limit
}

// A result is the cost to a named peer.
type result struct {
	peer string
	cost
	fault error
}

const rowFormat = "%-29s %9s %8s   %-23s %9s %8s %9s"

func printHeading() {
	fmt.Println("A ratio is the peer's time over ours, so more is better.")
	printRow("", "ours", "peak", "peer", "theirs", "peak", "ratio")
}

// report prints a line for each peer, or one line if there is none.
func (b *bench) report(name string, ours cost, peers ...result) {
	b.rows++
	if len(peers) == 0 {
		printRow(name, duration(ours.time), megabytes(ours.peak), "", "", "", "")
	}
	for _, theirs := range peers {
		took, ratio := duration(theirs.time), fmt.Sprintf("%.2fx", float64(theirs.time)/float64(ours.time))
		if theirs.unfinished {
			took, ratio = "> "+took, "> "+ratio
		} else if theirs.fault != nil {
			b.faults = append(b.faults, fmt.Errorf("%s, %s: %w", name, theirs.peer, theirs.fault))
			if ratio += "  differs"; theirs.fault != errDiffers {
				took, ratio = "failed", ""
			}
		}
		printRow(name, duration(ours.time), megabytes(ours.peak), theirs.peer, took, megabytes(theirs.peak), ratio)
	}
}

func printRow(cells ...any) {
	fmt.Println(strings.TrimRight(fmt.Sprintf(rowFormat, cells...), " "))
}

func duration(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1e3)
}

func megabytes(size int64) string {
	if size == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f MB", float64(size)/1e6)
}
