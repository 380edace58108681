package safefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/internal/input"
)

func replace[T any](t *testing.T, variable *T, value T) {
	old := *variable
	*variable = value
	t.Cleanup(func() { *variable = old })
}

func names(t *testing.T, dir string) (names []string) {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestANameOfAnyLegalLengthIsWritten(t *testing.T) {
	for _, name := range []string{strings.Repeat("a", 244), strings.Repeat("a", 251) + ".gry", "a" + strings.Repeat("ż", 127)} {
		dir := t.TempDir()
		require.NoError(t, WriteNew(filepath.Join(dir, name), func(io.Writer) error {
			partial := names(t, dir)[0]
			assert.True(t, IsPartial(partial) && utf8.ValidString(partial), partial)
			assert.Equal(t, strings.HasSuffix(name, ".gry"), leftover.MatchString(partial), partial)
			return nil
		}))
		assert.Equal(t, []string{name}, names(t, dir))
	}
}

func TestANameThatIsTooLongIsRefusedBeforeTheWork(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, strings.Repeat("a", 256))
	_, createErr := Create(path)
	_, claimErr := Claim(path)
	work := func(io.Writer) error { return errors.New("the work was begun") }
	inNewFolder := WriteNew(filepath.Join(t.TempDir(), "new", filepath.Base(path)), work)
	for _, err := range []error{createErr, claimErr, WriteNew(path, work), inNewFolder} {
		assert.True(t, input.Caused(err), err)
	}
	assert.Empty(t, names(t, dir))
}

func TestEveryNewNameIsSyncedBeforeTheCallReturns(t *testing.T) {
	root := t.TempDir()
	synced := map[string][]string{}
	replace(t, &syncFolder, func(dir string) error {
		synced[dir] = names(t, dir)
		return flushFolder(dir)
	})
	require.NoError(t, WriteNew(filepath.Join(root, "a", "b", "file"), func(io.Writer) error { return nil }))
	assert.Equal(t, map[string][]string{root: {"a"}, filepath.Join(root, "a"): {"b"}, filepath.Join(root, "a", "b"): {"file"}}, synced)
}

func TestOnlyADisksFailureToSyncAFolderIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	replace(t, &syncFolder, func(string) error { return syscall.EINVAL })
	require.NoError(t, WriteBytes(path, nil))
	failure := syscall.EIO
	if runtime.GOOS == "windows" {
		failure = 1117 // ERROR_IO_DEVICE
	}
	replace(t, &syncFolder, func(string) error { return failure })
	require.ErrorIs(t, WriteBytes(path, nil), failure)
}

// Windows may have the writer wait for the reader, and other systems never do.
func TestAFileIsReplacedAndDeletedWhileItIsRead(t *testing.T) {
	asServeDoes := func(path string) (*os.File, error) { return os.OpenInRoot(filepath.Split(path)) }
	for _, open := range []func(string) (*os.File, error){Open, asServeDoes, os.Open} {
		for _, want := range []string{"new", ""} {
			path := filepath.Join(t.TempDir(), "file")
			require.NoError(t, WriteBytes(path, []byte("old")))
			reader, err := open(path)
			require.NoError(t, err)
			read := make(chan string)
			time.AfterFunc(50*time.Millisecond, func() {
				data, _ := io.ReadAll(reader)
				_ = reader.Close()
				read <- string(data)
			})
			if want == "" {
				require.NoError(t, RemoveAll(path))
			} else {
				require.NoError(t, WriteBytes(path, []byte(want)))
			}
			assert.Equal(t, "old", <-read)
			data, err := ReadFile(path)
			assert.Equal(t, want == "", os.IsNotExist(err))
			assert.Equal(t, want, string(data))
		}
	}
}
