package hub

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
)

// watchChild returns a function that waits for the end of the child which the engine has left.
func watchChild(t *testing.T) (gone func()) {
	text, err := os.ReadFile("child")
	require.NoError(t, err)
	pid, err := strconv.Atoi(string(text))
	require.NoError(t, err)
	child, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	require.NoError(t, err)
	return func() {
		event, err := windows.WaitForSingleObject(child, 20_000)
		require.NoError(t, err)
		assert.EqualValues(t, windows.WAIT_OBJECT_0, event, "a process was left behind")
		require.NoError(t, windows.CloseHandle(child))
	}
}

func TestAForfeitLeavesNoProcess(t *testing.T) {
	t.Chdir(t.TempDir())
	engine := start(t, "international", Config{Command: self(t) + " parent go die", Depth: 1})
	gone := watchChild(t)
	assert.NotEmpty(t, firstTurn(t, engine).Forfeit)
	gone()
}

func TestCloseLeavesNoProcess(t *testing.T) {
	t.Chdir(t.TempDir())
	engine := start(t, "international", Config{Command: self(t) + " parent quit hang"})
	gone := watchChild(t)
	require.NoError(t, engine.Close())
	gone()
}

func TestAKilledOwnerLeavesNoProcess(t *testing.T) {
	t.Chdir(t.TempDir())
	owner := exec.Command(strings.Trim(self(t), "'"), "owner", self(t)+" parent go hang")
	require.NoError(t, owner.Start())
	require.Eventually(t, func() bool { return strings.Contains(heard(), "go think") }, 20*time.Second, time.Millisecond)
	gone := watchChild(t)
	require.NoError(t, owner.Process.Kill())
	require.Error(t, owner.Wait())
	gone()
}
