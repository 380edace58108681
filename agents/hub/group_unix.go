//go:build unix

package hub

import (
	"os/exec"
	"syscall"
)

// guardScript waits for its input to close, as it does when this process ends
// in any way, and then kills its own process group.
const guardScript = `trap '' HUP INT TERM; read line; kill -s KILL 0`

// startGroup starts cmd in a process group of its own, and returns the function
// that kills the group. That must be called once.
func startGroup(cmd *exec.Cmd) (kill func(), err error) {
	guard := exec.Command("/bin/sh", "-c", guardScript)
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err = guard.StdinPipe(); err == nil {
		err = guard.Start()
	}
	if err != nil {
		// Without a shell, as in a bare container, only a killed gry leaves the engine to quit by itself.
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }, cmd.Start()
	}
	// The guard leads the group, so no other can get its ID before the guard is waited for.
	kill = func() {
		_ = syscall.Kill(-guard.Process.Pid, syscall.SIGKILL)
		_ = guard.Wait()
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	return kill, nil
}
