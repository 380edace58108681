//go:build unix

package hub

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// wrapper writes a script that runs the fake engine beside a child that would
// outlive it. They all hold a pipe open, and gone waits until none does.
func wrapper(t *testing.T, fault string) (command string, gone func()) {
	t.Chdir(t.TempDir())
	require.NoError(t, syscall.Mkfifo("alive", 0o600))
	script := "#!/bin/sh\nexec 3>alive\ntrap '' TERM HUP INT\nsleep 60 &\n" + self(t) + " fake " + fault + "\n"
	require.NoError(t, os.WriteFile("wrapper script", []byte(script), 0o700))
	closed := make(chan error, 1)
	go func() {
		pipe, err := os.Open("alive")
		if err == nil {
			_, err = io.Copy(io.Discard, pipe)
			closeFiles(pipe)
		}
		closed <- err
	}()
	return "./wrapper script", func() {
		select {
		case err := <-closed:
			assert.NoError(t, err)
		case <-time.After(20 * time.Second):
			t.Error("a process was left behind")
		}
	}
}

func TestAForfeitLeavesNoProcess(t *testing.T) {
	for _, fault := range []string{"go hang", "go die", "go done"} {
		command, gone := wrapper(t, fault)
		engine := start(t, "international", Config{Command: command, Depth: 1, Timeout: time.Second / 2})
		assert.NotEmpty(t, firstTurn(t, engine).Forfeit)
		gone()
	}
}

func TestCloseLeavesNoProcess(t *testing.T) {
	for _, fault := range []string{"", "quit hang"} {
		command, gone := wrapper(t, fault)
		require.NoError(t, start(t, "international", Config{Command: command}).Close())
		gone()
	}
}

func TestAKilledOwnerLeavesNoProcess(t *testing.T) {
	command, gone := wrapper(t, "go hang")
	owner := exec.Command(strings.Trim(self(t), "'"), "owner", command)
	require.NoError(t, owner.Start())
	assert.Eventually(t, func() bool { return strings.Contains(heard(), "go think") }, 20*time.Second, time.Millisecond)
	require.NoError(t, owner.Process.Kill())
	require.Error(t, owner.Wait())
	gone()
}
