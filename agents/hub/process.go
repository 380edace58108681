package hub

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// exitGrace is how long an engine gets to finish exiting.
const exitGrace = 500 * time.Millisecond

var errExited = errors.New("exited")

// process is one running copy of an engine, with all that it has started.
type process struct {
	cmd     *exec.Cmd
	in, out *os.File
	lines   *bufio.Scanner
	// killGroup may be called any number of times.
	killGroup func()
	exited    chan struct{}

	stderr tail // to be read only once exited is closed
	// lastError is the engine's last error message in this exchange.
	lastError string
	// stop, when it is closed, has this exchange send stop.
	stop <-chan struct{}
	// episodeEnd, if set, is that of the episode for which the process is kept.
	episodeEnd <-chan struct{}
}

func (p program) start() (*process, error) {
	theirIn, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	out, theirOut, err := os.Pipe()
	if err != nil {
		closeFiles(theirIn, in)
		return nil, err
	}
	defer closeFiles(theirIn, theirOut)
	cmd := exec.Command(p.path, p.args...)
	e := &process{cmd: cmd, in: in, out: out, lines: newScanner(out), exited: make(chan struct{})}
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = p.dir, theirIn, theirOut, &e.stderr, exitGrace/2
	kill, err := startGroup(cmd)
	if err != nil {
		closeFiles(in, out)
		return nil, err
	}
	e.killGroup = sync.OnceFunc(kill)
	go func() {
		_ = cmd.Wait() // ProcessState tells how it went
		e.killGroup()
		close(e.exited)
	}()
	return e, nil
}

func closeFiles(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// kill ends the process, and any read or write that waits for it.
func (p *process) kill() {
	p.killGroup()
	_ = p.cmd.Process.Kill() // in case it has left its group
	closeFiles(p.in, p.out)
	<-p.exited
}

// quit lets an idle engine end by itself before it is killed.
func (p *process) quit() {
	overdue := time.AfterFunc(exitGrace, p.kill)
	defer overdue.Stop()
	_, _ = io.WriteString(p.in, "quit\n")
	closeFiles(p.in)
	<-p.exited
	p.kill()
}

// exchange sends lines, and reads until the engine answers with the command
// wanted. Other lines go to onMessage, if it is set. After an error the process is
// dead; the error completes a sentence that starts with "the engine".
func (p *process) exchange(ctx context.Context, limit time.Duration, wanted string, onMessage func(message), lines ...string) (message, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	stopKill := context.AfterFunc(ctx, p.kill)
	p.lastError = ""
	answer, err := p.converse(wanted, onMessage, lines)
	switch inTime := stopKill(); {
	case !inTime:
		err = fmt.Errorf("did not say %s within %g s", wanted, limit.Seconds())
	case err == nil:
		return answer, nil
	case errors.Is(err, bufio.ErrTooLong):
		err = fmt.Errorf("wrote a line of more than %d bytes", maxLine)
	default:
		select {
		case <-p.exited:
			err = fmt.Errorf("%w (%v) before it said %s", errExited, p.cmd.ProcessState, wanted)
		case <-time.After(exitGrace):
			err = fmt.Errorf("closed its input or output before it said %s", wanted)
		}
	}
	return message{}, p.fail(err)
}

func (p *process) converse(wanted string, onMessage func(message), lines []string) (message, error) {
	if _, err := io.WriteString(p.in, strings.Join(lines, "\n")+"\n"); err != nil {
		return message{}, err
	}
	if p.stop != nil {
		defer p.relayStop()()
	}
	for p.lines.Scan() {
		switch m := parseLine(p.lines.Text()); {
		case m.command == wanted:
			return m, nil
		case m.command == "error":
			p.lastError = m.args["message"]
		case onMessage != nil:
			onMessage(m)
		}
	}
	return message{}, errors.Join(io.EOF, p.lines.Err())
}

// relayStop waits for p.stop, until the function that it returns is called.
func (p *process) relayStop() (end func()) {
	ended := make(chan struct{})
	var relay sync.WaitGroup
	relay.Go(func() {
		select {
		case <-p.stop:
			_, _ = io.WriteString(p.in, "stop\n") // the read tells of an engine that has died
		case <-ended:
		}
	})
	return func() {
		close(ended)
		relay.Wait()
	}
}

// fail kills the process, and adds to err whatever the engine said of its trouble.
func (p *process) fail(err error) error {
	p.kill()
	words := p.lastError
	if words == "" {
		words = p.stderr.lastLine()
	}
	if words == "" {
		return err
	}
	return fmt.Errorf("%w; its last message was %.200q", err, words)
}

// tail keeps the end of what is written to it.
type tail struct{ end []byte }

func (t *tail) Write(data []byte) (int, error) {
	const kept = 1024
	t.end = append(t.end, data[max(len(data)-kept, 0):]...)
	t.end = t.end[max(len(t.end)-kept, 0):]
	return len(data), nil
}

func (t *tail) lastLine() string {
	text := strings.TrimSpace(string(t.end))
	return text[strings.LastIndexByte(text, '\n')+1:]
}
