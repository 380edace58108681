// Package mixfile reads and writes the TOML file of a weighted mix of agents.
package mixfile

import (
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/gry/gry/internal/rulefile"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/internal/textfile"
)

const version = 1

// Member is one agent.
type Member struct {
	Name   string  `toml:"name"`
	Weight float64 `toml:"weight"`
}

type file struct {
	Version int      `toml:"version"`
	Agents  []Member `toml:"agents"`
}

var mixFiles = rulefile.Kind{Noun: "mix"}

// Read returns at least one member. Its errors do not name the file.
func Read(path string) (members []Member, _ error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	root, err := mixFiles.Read(text, version)
	if err != nil {
		return nil, err
	}
	root.Allow("version", "agents")
	for _, t := range root.Tables("agents") {
		members = append(members, readMember(t))
	}
	if len(members) == 0 {
		root.Fail("agents", "it needs a table [[agents]] for each agent, with its name and weight")
	}
	return members, root.Err()
}

func readMember(t rulefile.Table) Member {
	t.Allow("name", "weight")
	name, _ := rulefile.Field[string](t, "name", "text in quotes")
	member := Member{Name: strings.TrimSpace(name), Weight: 1}
	if member.Name == "" {
		t.Fail("name", "each agent needs a name")
	}
	if whole, ok := t.Value("weight").(int64); ok {
		member.Weight = float64(whole)
	} else if weight, given := rulefile.Field[float64](t, "weight", "a number"); given {
		member.Weight = weight
	}
	return member
}

// Write replaces the file.
func Write(path string, members []Member) error {
	text, err := toml.Marshal(file{version, members})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return safefile.WriteBytes(path, text)
}
