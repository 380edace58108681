package main

import (
	"os"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/models"
)

func TestTheVersionIsThatOfThePythonPackage(t *testing.T) {
	version := succeed(t, "version")
	project, err := os.ReadFile("../../python/pyproject.toml")
	require.NoError(t, err)
	assert.Contains(t, string(project), "\nversion = \""+version["version"].(string)+`"`)
	assert.Equal(t, models.Kernels(), version["kernels"])
	assert.Contains(t, version, "commit")
	assert.Equal(t, version, succeed(t, "--version"))

	help, _, status := gry(t)
	assert.Zero(t, status)
	assert.Contains(t, help, "Available Commands")
}

func TestTheCommitComesFromTheCloneOrTheModulesVersion(t *testing.T) {
	build := &debug.BuildInfo{Main: debug.Module{Version: "v0.0.0-20260102030405-0123456789ab"}}
	commit, modified := commitOf(build)
	assert.Equal(t, []any{"0123456789ab", false}, []any{commit, modified})

	build.Settings = []debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef"}, {Key: "vcs.modified", Value: "true"}}
	commit, modified = commitOf(build)
	assert.Equal(t, []any{"0123456789abcdef", true}, []any{commit, modified})
}
