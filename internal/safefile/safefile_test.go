package safefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/internal/input"
)

func TestAFailedWriteKeepsTheOldFileAndLeavesNoOther(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	require.NoError(t, WriteBytes(path, []byte("old")))
	failure := errors.New("failure")
	require.ErrorIs(t, Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return failure
	}), failure)

	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "old", string(data))
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, entries, 1)
}

func TestANewFileClearsOnlyItsOwnUnfinishedWrites(t *testing.T) {
	for _, name := range []string{"games.pdn", strings.Repeat("a", 200)} {
		dir := t.TempDir()
		for _, killed := range []string{name, name, name + ".old", "b" + name} {
			file, err := Create(filepath.Join(dir, killed))
			require.NoError(t, err)
			require.NoError(t, file.file.Close())
		}
		require.NoError(t, WriteNew(filepath.Join(dir, name), func(io.Writer) error { return nil }))
		left := names(t, dir)
		require.Len(t, left, 3)
		require.False(t, slices.ContainsFunc(left, partialsOf(name)))
	}
}

func TestClaimRefusesAFolderInUse(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a", "b")
	folder, err := Claim(dir)
	require.NoError(t, err)
	_, err = Claim(dir)
	require.ErrorContains(t, err, "running command")

	require.NoError(t, WriteBytes(filepath.Join(dir, "result"), nil))
	folder.Release()
	_, err = Claim(dir)
	require.ErrorContains(t, err, "it holds result")
	require.True(t, input.Caused(err))
	_, err = Claim(filepath.Join(dir, "result"))
	require.ErrorContains(t, err, "it is a file")
}

func TestGrowAppendsInPlaceWhereItCan(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, Grow(path, []byte("ab")))
	follower, err := os.Open(path)
	require.NoError(t, err)
	require.NoError(t, Grow(path, []byte("abc")))
	followed, err := io.ReadAll(follower)
	require.NoError(t, errors.Join(err, follower.Close()))
	require.Equal(t, "abc", string(followed))

	require.NoError(t, Grow(path, []byte("ax")))
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "ax", string(data))
}

func TestInUseSeesOnlyALivingWriterAndHindersNone(t *testing.T) {
	dir := t.TempDir()
	require.False(t, InUse(dir))
	require.NoFileExists(t, filepath.Join(dir, lockName))
	require.NoError(t, os.WriteFile(filepath.Join(dir, lockName), nil, 0o600))
	require.False(t, InUse(dir), "a killed writer leaves its file")

	looking := flock.New(filepath.Join(dir, lockName))
	require.NoError(t, looking.RLock())
	require.False(t, InUse(dir), "another reader is no writer")
	time.AfterFunc(20*time.Millisecond, func() { _ = looking.Close() })
	folder, err := Lock(dir)
	require.NoError(t, err, "a writer waits for a reader")
	require.True(t, InUse(dir))
	folder.Release()
	require.False(t, InUse(dir))
}
