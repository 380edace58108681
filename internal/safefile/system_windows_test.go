package safefile

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFileThatAnotherProgramHoldsStaysWhole(t *testing.T) {
	replace(t, &patience, 20*time.Millisecond)
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	require.NoError(t, WriteBytes(path, []byte("old")))
	holder, err := os.Open(path)
	require.NoError(t, err)
	require.ErrorContains(t, WriteBytes(path, []byte("new")), "another program may have it open")
	require.NoError(t, RemoveIfIdle(path))
	require.NoError(t, holder.Close())
	data, err := ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "old", string(data))

	reader, err := Open(path)
	require.NoError(t, err)
	require.NoError(t, RemoveIfIdle(path))
	require.NoError(t, reader.Close())
	assert.Empty(t, names(t, dir), "gry's own readers hold up no deletion")
}
