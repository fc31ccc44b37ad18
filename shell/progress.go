package shell

import (
	"fmt"
	"strings"
	"time"

	"efiloader/command"
	"efiloader/shell/console"
	"efiloader/shell/interp"
)

const (
	// statusDelay keeps the status line away from commands that end at once.
	statusDelay    = time.Second
	statusInterval = time.Second / 2
	// plainInterval is the time between status lines where each one stays.
	plainInterval = 10 * time.Second
)

// A progress follows one run.
type progress struct {
	tally
	console *console.Console
	now     func() time.Time

	began      time.Time
	nextStatus time.Time
	nextLog    time.Time
	running    []activity // outermost first
	ranScript  bool
}

// An activity is a command that has not ended.
type activity struct {
	args   []string
	origin command.Origin // its own, or that of the nearest command above it
	began  time.Time
}

func newProgress(c *console.Console, now func() time.Time) *progress {
	p := &progress{console: c, now: now, began: now()}
	p.nextStatus, p.nextLog = p.began.Add(statusDelay), p.began.Add(plainInterval)
	if c.IsPlain() {
		p.nextStatus = p.nextLog
	}
	return p
}

// carryOn counts what was done before a run was resumed.
func (p *progress) carryOn(before tally) {
	p.tally, p.began, p.ranScript = before, p.began.Add(-before.elapsed), true
}

func (p *progress) stop() {
	p.console.HideStatus()
	p.elapsed = p.now().Sub(p.began)
}

func (p *progress) enter(call *command.Call, runsScripts bool) {
	a := activity{call.Args, call.Origin, p.now()}
	if a.origin.Script == "" && len(p.running) > 0 {
		a.origin = p.running[len(p.running)-1].origin
	}
	p.running = append(p.running, a)
	p.ranScript = p.ranScript || runsScripts
	if p.console.Log != nil && (a.origin.Script != "" || len(p.running) > 1) {
		p.log(a.began)
	}
}

func (p *progress) leave(counted bool) {
	last := len(p.running) - 1
	if a := p.running[last]; counted {
		p.timed(a, p.now().Sub(a.began))
	}
	p.running = p.running[:last]
}

// tick shows the status if that is due, and reports whether the log has grown by it.
func (p *progress) tick() (logged bool) {
	now := p.now()
	if len(p.running) == 0 {
		return false
	}
	if !now.Before(p.nextStatus) {
		if p.nextStatus = now.Add(statusInterval); p.console.IsPlain() {
			p.nextStatus = now.Add(plainInterval)
		}
		width, _ := p.console.Size()
		clock := p.clock(now)
		p.console.ShowStatus(clock, p.running[len(p.running)-1].describe(width-len(clock)))
	}
	if logged = p.console.Log != nil && !now.Before(p.nextLog); logged {
		p.log(now)
	}
	return logged
}

func (p *progress) log(now time.Time) {
	a := p.running[len(p.running)-1]
	p.console.Log.WriteLine(p.clock(now) + a.position() + interp.CommandLine(a.args))
	p.nextLog = now.Add(plainInterval)
}

func (p *progress) clock(now time.Time) string {
	seconds := int(now.Sub(p.began) / time.Second)
	return fmt.Sprintf("[%d:%02d] ", seconds/60, seconds%60)
}

func (a activity) position() string {
	if a.origin.Script == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d/%d ", command.BaseName(a.origin.Script), a.origin.Line, a.origin.Lines)
}

// describe fits the place and the command into width characters.
func (a activity) describe(width int) string {
	position := console.Fit(a.position(), width/2)
	line := strings.TrimSpace(command.BaseName(a.args[0]) + " " + interp.CommandLine(a.args[1:]))
	return position + console.Fit(line, width-len(position))
}
