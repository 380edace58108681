package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	barSteps = 1000
	// Off a terminal, progress is a line this often.
	lineInterval = 10 * time.Second
	barInterval  = 100 * time.Millisecond
)

// progress shows how far a command is: as a bar on a terminal, and as sparse lines elsewhere.
type progress struct {
	out      io.Writer
	bar      *progressbar.ProgressBar
	interval time.Duration
	shown    time.Time
}

func (a *app) newProgress() *progress {
	p := &progress{out: a.stderr, interval: lineInterval, shown: time.Now()}
	if isTerminal(a.stderr) {
		p.interval = barInterval
		p.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(a.stderr),
			progressbar.OptionSetWidth(20), progressbar.OptionShowDescriptionAtLineEnd())
	}
	return p
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// note writes a line of progress, over any bar.
func (a *app) note(message string) {
	eraseLine := ""
	if isTerminal(a.stderr) {
		eraseLine = "\r\x1b[K"
	}
	fmt.Fprintln(a.stderr, eraseLine+plainLines(message))
}

// update takes the share done, from 0 to 1, and a short note.
func (p *progress) update(done float64, format string, args ...any) {
	if time.Since(p.shown) < p.interval {
		return
	}
	p.shown = time.Now()
	note := plain(fmt.Sprintf(format, args...))
	if p.bar == nil {
		fmt.Fprintf(p.out, "%3.0f%% %s\n", 100*done, note)
		return
	}
	p.bar.Describe(note)
	_ = p.bar.Set(min(int(done*barSteps), barSteps-1))
}

// counter returns a callback that shows how many are done, of what a singular noun names.
func (p *progress) counter(noun string) func(done, total int) {
	return func(done, total int) {
		p.update(float64(done)/float64(total), "%s of %s", grouped(done), counted(total, noun))
	}
}

// close makes room for the result.
func (p *progress) close() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
