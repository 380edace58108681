package scenario

import (
	"embed"

	"github.com/gry/gry/internal/rulefile"
)

// The built-in scenarios.
const (
	Doorstep       = "doorstep"
	DoorstepReturn = "doorstep-return"
	SevenMountains = "seven-mountains"
)

//go:embed builtin/*.toml
var builtinFiles embed.FS

var scenarioFiles = rulefile.Kind{Noun: "scenario", Builtins: builtinFiles}

// Find returns the scenario that the option's value names. If files is not
// nil, it holds the texts by hash or by path, and no file is read.
func Find(value string, files map[string]string) (rulefile.Source, error) {
	return scenarioFiles.Find(value, files)
}
