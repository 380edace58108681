package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"go/constant"
	"go/types"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/cmd/gry/internal/promises"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/models"
)

func TestEveryVersionOfEachFormatHasAGoldenFile(t *testing.T) {
	golden := goldenVersions(t)
	// Each format's package, and the constant there that holds its newest version.
	formats := map[string][2]string{
		"gry-dataset":   {"datasets", "formatVersion"},
		"gry-league":    {"selfplay/league/internal/store", "formatVersion"},
		"gry-tablebase": {"agents/tablebase", "formatVersion"},
		"checkpoint":    {"models", "formatVersion"},
		"run":           {"train", "stateVersion"},
		"replay":        {"train/internal/replay", "magic"},
		"mix":           {"internal/mixfile", "version"},
		"deck":          {"env/troniki", "deckVersion"},
		"pool":          {"env/draughts/internal/rules", "poolVersion"},
		"cave":          {"env/skarbunek/internal/scenario", "version"},
	}
	var patterns []string
	for _, declared := range formats {
		patterns = append(patterns, "../../"+declared[0])
	}
	packages := promises.Load(t, patterns...)
	for format, declared := range formats {
		at := slices.IndexFunc(packages, func(p *promises.Package) bool { return strings.HasSuffix(p.Path(), "/gry/"+declared[0]) })
		newest, ok := packages[at].Scope().Lookup(declared[1]).(*types.Const)
		require.True(t, ok, declared)
		for version := range versionIn(newest.Val()) {
			assert.Contains(t, golden[format], version+1, "a version of the format %s needs a file in testdata/format-N, and a test that opens it", format)
		}
	}
}

// versionIn reads a number, its digits, or the last byte of a file's magic.
func versionIn(value constant.Value) int {
	if version, err := strconv.Atoi(strings.Trim(value.String(), `"`)); err == nil {
		return version
	}
	magic := constant.StringVal(value)
	return int(magic[len(magic)-1])
}

// goldenVersions reads them from the files. A TOML file's format is the first word of its name.
func goldenVersions(t *testing.T) map[string][]int {
	versions := map[string][]int{}
	files := os.DirFS("testdata")
	require.NoError(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasPrefix(name, "format-") {
			return err
		}
		data, err := fs.ReadFile(files, name)
		require.NoError(t, err)
		var stated struct {
			Format  string
			Version int
		}
		if path.Ext(name) == ".json" {
			err = json.Unmarshal(data, &stated)
		} else if path.Ext(name) == ".toml" {
			stated.Format = strings.FieldsFunc(entry.Name(), func(r rune) bool { return r == '-' || r == '.' })[0]
			err = toml.Unmarshal(data, &stated)
		} else if rest, ok := bytes.CutPrefix(data, []byte("GRYREPLAY")); ok {
			stated.Format, stated.Version = "replay", int(rest[0])
		} else if rest, ok := bytes.CutPrefix(data, []byte("GRYMODEL")); ok {
			versions["checkpoint"] = append(versions["checkpoint"], int(binary.LittleEndian.Uint32(rest)))
			var checkpoint models.Checkpoint
			require.NoError(t, checkpoint.UnmarshalBinary(data))
			if run := rundir.ParseMeta(checkpoint.Meta).Run; run != nil {
				stated.Format, err = "run", json.Unmarshal(run, &stated)
			}
		}
		versions[stated.Format] = append(versions[stated.Format], stated.Version)
		return err
	}))
	return versions
}
