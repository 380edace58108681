package main

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/gry/gry/models"
)

// release is the same as the version in python/pyproject.toml.
const release = "0.1.0"

type versionInfo struct {
	Version string `json:"version"`
	// Commit is empty if the build did not record one.
	Commit string `json:"commit"`
	// Modified says that the source differed from that commit.
	Modified bool   `json:"modified"`
	Kernels  string `json:"kernels"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func (a *app) versionCommand() *cobra.Command {
	return a.command("version", "Show the version, its commit, and the kernels in use", "", func(context.Context, []string) error {
		v := versionInfo{Version: release, Kernels: models.Kernels(), Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
		if build, ok := debug.ReadBuildInfo(); ok {
			v.Commit, v.Modified = commitOf(build)
		}
		return a.print(v, v.write)
	})
}

// versionFlag makes gry --version the same as gry version.
func versionFlag(root, version *cobra.Command) {
	asked := root.Flags().Bool("version", false, "the same as gry version")
	root.RunE = func(c *cobra.Command, args []string) error {
		if *asked {
			return version.RunE(c, args)
		}
		return c.Help()
	}
}

var pseudoVersion = regexp.MustCompile(`\d{14}-([0-9a-f]{12})`)

// commitOf falls back on the module's pseudo-version, which is all that a build outside a clone has.
func commitOf(build *debug.BuildInfo) (commit string, modified bool) {
	if match := pseudoVersion.FindStringSubmatch(build.Main.Version); match != nil {
		commit = match[1]
	}
	for _, setting := range build.Settings {
		switch setting.Key {
		case "vcs.revision":
			commit = setting.Value
		case "vcs.modified":
			modified = setting.Value == "true"
		}
	}
	return commit, modified
}

func (v versionInfo) write(w io.Writer) {
	commit := v.Commit
	if commit == "" {
		commit = "not recorded"
	} else if v.Modified {
		commit += ", modified"
	}
	fmt.Fprintf(w, "gry %s\nCommit:\t%s\nKernels:\t%s\nBuilt with:\t%s for %s\n", v.Version, commit, v.Kernels, v.Go, v.Platform)
}
