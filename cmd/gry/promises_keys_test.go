package main

import (
	"encoding/json"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/cmd/gry/internal/promises"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
)

// resultKeys lists the keys of whatever each command may print under --json.
func resultKeys(t *testing.T, p *promises.Package) (lines []string) {
	isCommand := func(kind types.Type) bool { return types.TypeString(kind, nil) == "*github.com/spf13/cobra.Command" }
	var printing []string
	for function, declaration := range p.Functions {
		if results := declaration.Type.Results; function.Name() == "root" || results == nil || !isCommand(p.TypeOf(results.List[0].Type)) {
			continue
		}
		code := p.Reach(declaration)
		for _, call := range code.Calls {
			if !isCommand(p.TypeOf(call)) || len(call.Args) == 0 || p.Text(call.Args[0]) == "" {
				continue
			}
			name := strings.Fields(p.Text(call.Args[0]))[0]
			keys := promises.Keys("json "+name, "json", append(code.Arguments("print", 0), code.Returned...)...)
			if lines = append(lines, keys...); len(keys) > 0 {
				printing = append(printing, name)
			}
		}
	}
	for _, c := range new(app).root().Commands() {
		assert.Equal(t, c.Name() != "hub", slices.Contains(printing, c.Name()), "the result of gry %s", c.Name())
	}
	assert.NotContains(t, strings.Join(lines, "\n")+"\n", " any\n", "a result needs a struct, to show its keys")
	return lines
}

// configKeys lists those of a config file, which are also those of --set.
func configKeys(t *testing.T, p *promises.Package) []string {
	at := slices.IndexFunc(p.Imports(), func(imported *types.Package) bool { return imported.Name() == "train" })
	require.GreaterOrEqual(t, at, 0)
	return promises.Keys("config", "toml", p.Imports()[at].Scope().Lookup("Config").Type())
}

// optionLines gives the keys under the name of an agent or preset, and their choices under that of its family.
func optionLines(name, family string, options []env.Option) []string {
	lines := []string{name}
	for _, o := range options {
		lines = append(lines, name+":"+o.Key)
		for _, choice := range o.Choices {
			lines = append(lines, family+":"+o.Key+"="+choice)
		}
	}
	return lines
}

func agentOptions() (lines []string) {
	for _, kind := range agentcatalog.Kinds() {
		lines = append(lines, optionLines("agent "+kind.Name, "agent "+kind.Name, kind.Options)...)
	}
	return lines
}

func gameOptions(t *testing.T) (lines []string) {
	for _, family := range catalog.Families() {
		for _, preset := range family.Presets {
			game, err := catalog.Open(preset.Name)
			require.NoError(t, err)
			lines = append(lines, optionLines("game "+preset.Name, "family "+family.Name, game.(env.Describer).Options())...)
			for _, alias := range preset.Aliases {
				lines = append(lines, "game "+alias)
			}
		}
	}
	return lines
}

// exportColumns reads them from real exports of a game that has every column.
func exportColumns(t *testing.T) (lines []string) {
	dir := t.TempDir()
	in := func(path ...string) string { return filepath.Join(dir, filepath.Join(path...)) }
	succeed(t, "selfplay warcaby:rules=random,max_steps=4 --agent random --episodes 1 --out", in("games"))
	for format, out := range map[string]string{"parquet": "steps.parquet", "jsonl": "steps.jsonl", "minari": "steps-v0"} {
		succeed(t, "export --fen --format", format, in("games"), "--out", in(out))
	}
	succeed(t, "solve", "krol 3:target=5", "--strategy", in("strategy.jsonl"))

	table, err := file.OpenParquetFile(in("steps.parquet"), false)
	require.NoError(t, err)
	defer func() { assert.NoError(t, table.Close()) }()
	for i := range table.MetaData().Schema.NumColumns() {
		c := table.MetaData().Schema.Column(i)
		lines = append(lines, fmt.Sprint("export parquet ", c.Path(), " ", c.PhysicalType()))
	}
	episode, err := os.Open(in("steps-v0", "data", "0", "part-0.arrow"))
	require.NoError(t, err)
	defer func() { assert.NoError(t, episode.Close()) }()
	rows, err := ipc.NewFileReader(episode)
	require.NoError(t, err)
	defer func() { assert.NoError(t, rows.Close()) }()
	return slices.Concat(lines, arrowColumns("export minari ", rows.Schema().Fields()),
		firstKeys(t, "export minari metadata ", in("steps-v0", "data", "metadata.json")),
		firstKeys(t, "export minari episode ", in("steps-v0", "data", "0", "metadata.json")),
		firstKeys(t, "export jsonl ", in("steps.jsonl")), firstKeys(t, "export strategy ", in("strategy.jsonl")))
}

func arrowColumns(prefix string, fields []arrow.Field) (lines []string) {
	for _, field := range fields {
		lines = append(lines, prefix+field.Name+" "+field.Type.Name())
		if inner, ok := field.Type.(*arrow.StructType); ok {
			lines = append(lines, arrowColumns(prefix+field.Name+".", inner.Fields())...)
		}
	}
	return lines
}

// firstKeys lists the keys of a file's first JSON object.
func firstKeys(t *testing.T, prefix, path string) (lines []string) {
	var object map[string]any
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, json.NewDecoder(strings.NewReader(string(text))).Decode(&object))
	for key := range object {
		lines = append(lines, prefix+key)
	}
	return lines
}
