package main

import (
	"compress/gzip"
	"context"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func unzipped(t *testing.T, path string) string {
	file, err := os.Open(path)
	require.NoError(t, err)
	defer func() { assert.NoError(t, file.Close()) }()
	reader, err := gzip.NewReader(file)
	require.NoError(t, err)
	data, err := io.ReadAll(reader)
	require.NoError(t, err)
	return string(data)
}

func TestProfilesAreWrittenHoweverACommandEnds(t *testing.T) {
	t.Chdir(t.TempDir())
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		ctx    context.Context
		line   string
		status int
	}{
		{t.Context(), "perft checkers --depth 3", 0},
		{t.Context(), "perft chekers --depth 3", exitBadInput},
		{interrupted, "bench checkers --for 1h", exitFailure},
	} {
		began := time.Now().Add(-time.Hour)
		_ = os.Chtimes("cpu", began, began) // of the last command's, which this one must replace
		assert.Equal(t, c.status, run(c.ctx, strings.Fields(c.line+" --cpuprofile cpu --memprofile memory"), io.Discard, io.Discard), c.line)
		assert.Contains(t, unzipped(t, "cpu"), "nanoseconds", c.line)
		assert.Contains(t, unzipped(t, "memory"), "alloc_space", c.line)
		info, err := os.Stat("cpu")
		require.NoError(t, err)
		assert.Greater(t, info.ModTime().Sub(began), time.Minute, c.line)
	}
	require.NoError(t, os.WriteFile("notes", []byte("not to be lost"), 0o600))
	refuse(t, "version --memprofile notes", "not an earlier profile")
}

func TestABadProfilePathIsRefusedBeforeTheWork(t *testing.T) {
	t.Chdir(t.TempDir())
	for flags, cause := range map[string]string{
		"--cpuprofile nowhere/cpu":                     "--cpuprofile: cannot write nowhere/cpu",
		"--cpuprofile cpu --memprofile nowhere/memory": "--memprofile: cannot write nowhere/memory",
		"--memprofile .":                               "not a plain file",
		"--cpuprofile same --memprofile ./same":        "two files",
	} {
		refuse(t, "selfplay checkers --agent random --out data "+flags, cause)
	}
	assertNothingWritten(t)
}
