package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"efiloader/command"
	"efiloader/shell/console"
	"efiloader/shell/crosscheck"
)

const (
	slowestShown = 3
	// notableTime is the least that a step takes to be listed as slow.
	notableTime = 50 * time.Millisecond
)

// A tally is what the summary says of a run.
type tally struct {
	elapsed       time.Duration
	images, ports int
	steps         int
	slowest       []timedStep

	compared, confirmed int
	unconfirmed         []unconfirmed
}

type timedStep struct {
	activity
	took time.Duration
}

// unconfirmed counts the runs of one program that got one verdict.
type unconfirmed struct {
	verdict crosscheck.Verdict
	program string
	runs    int
}

func (t *tally) timed(a activity, took time.Duration) {
	if t.steps++; took < notableTime {
		return
	}
	at := 0
	for at < len(t.slowest) && t.slowest[at].took >= took {
		at++
	}
	t.slowest = slices.Insert(t.slowest, at, timedStep{a, took})
	t.slowest = t.slowest[:min(len(t.slowest), slowestShown)]
}

func (t *tally) checked(call *command.Call, verdict crosscheck.Verdict) {
	t.compared++
	if verdict == crosscheck.Confirmed {
		t.confirmed++
	}
	if verdict == crosscheck.Confirmed || verdict == crosscheck.Unfinished {
		return
	}
	program := command.BaseName(call.Args[0])
	i := slices.IndexFunc(t.unconfirmed, func(u unconfirmed) bool { return u.verdict == verdict && u.program == program })
	if i < 0 {
		i, t.unconfirmed = len(t.unconfirmed), append(t.unconfirmed, unconfirmed{verdict, program, 0})
	}
	t.unconfirmed[i].runs++
}

// summarise ends with the verdict, so that it is the last thing on the screen.
func (t *tally) summarise(c *console.Console, result error) {
	width, _ := c.Size()
	var lines []string
	if t.steps > 1 && len(t.slowest) > 0 {
		lines = append(lines, "Slowest steps:")
		for _, step := range t.slowest {
			took := fmt.Sprintf("%9s  ", seconds(step.took))
			lines = append(lines, took+step.describe(width-len(took)))
		}
	}
	if t.compared > 0 {
		lines = append(lines, fmt.Sprintf("Cross-check: %d of %s confirmed", t.confirmed, plural(t.compared, "step")))
		for _, u := range t.unconfirmed {
			lines = append(lines, fmt.Sprintf("  %s (%s): %s", u.program, plural(u.runs, "step"), u.verdict))
		}
	}
	if len(lines) > 0 {
		c.Say(console.Normal, strings.Join(lines, "\n"))
	}

	tone, verdict := console.Good, "PASSED in"
	if errors.Is(result, command.ErrInterrupted) {
		tone, verdict = console.Bad, "FAILED: interrupted after"
	} else if result != nil {
		tone, verdict = console.Bad, "FAILED with "+statusText(command.StatusOf(result))+" after"
	}
	c.Say(tone, fmt.Sprintf("%s: %s %s: %s started, %s served by ports",
		Name, verdict, seconds(t.elapsed), plural(t.images, "image"), plural(t.ports, "command")))
}

// statusText shows the firmware's statuses, whose top bit is set, in hexadecimal.
func statusText(status command.Status) string {
	if int64(status) < 0 {
		return fmt.Sprintf("status %#x", uint64(status))
	}
	return status.Error()
}

func seconds(d time.Duration) string {
	if d < 10*time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
