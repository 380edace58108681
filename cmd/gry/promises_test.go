package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/cmd/gry/internal/promises"
)

func TestNamesFlagsAndKeysOnlyGrow(t *testing.T) {
	source := promises.Load(t, ".")[0]
	promises.Check(t, exportedNames(t), commandsAndFlags(), resultKeys(t, source), configKeys(t, source), agentOptions(), gameOptions(t), exportColumns(t))
}

func commandsAndFlags() (lines []string) {
	for _, c := range new(app).root().Commands() {
		lines = append(lines, "gry "+c.Name())
		c.Flags().AddFlagSet(c.InheritedFlags())
		c.Flags().VisitAll(func(f *pflag.Flag) {
			lines = append(lines, fmt.Sprintf("gry %s --%s %s", c.Name(), f.Name, f.Value.Type()))
		})
	}
	return lines
}

// exportedNames has a line for each name and field that another module can reach.
func exportedNames(t *testing.T) (lines []string) {
	module := os.DirFS(filepath.Join("..", ".."))
	for _, layer := range []string{"agents", "datasets", "env", "models", "selfplay", "train"} {
		require.NoError(t, fs.WalkDir(module, layer, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.Name() == "internal" || entry.Name() == "testdata":
				return fs.SkipDir
			case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
				return nil
			}
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("..", "..", path), nil, parser.SkipObjectResolution)
			for _, line := range declarations(file) {
				lines = append(lines, strings.TrimSuffix(path, "/"+entry.Name())+" "+line)
			}
			return err
		}))
	}
	return lines
}

func declarations(file *ast.File) (lines []string) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			name := node.Name.Name
			if node.Recv != nil {
				name = types.ExprString(node.Recv.List[0].Type) + "." + name
			}
			if node.Name.IsExported() && ast.IsExported(strings.TrimPrefix(name, "*")) {
				lines = append(lines, name+" "+signature(node.Type))
			}
		case *ast.TypeSpec:
			if node.Name.IsExported() {
				lines = append(lines, typeLines(node)...)
			}
		case *ast.ValueSpec:
			for _, name := range node.Names {
				if name.IsExported() {
					lines = append(lines, name.Name)
				}
			}
		default:
			return true
		}
		return false
	})
	return lines
}

// typeLines keeps an interface on one line, since a new method would break those who implement it.
func typeLines(spec *ast.TypeSpec) []string {
	name := spec.Name.Name
	fields, isStruct := spec.Type.(*ast.StructType)
	if !isStruct {
		return []string{name + " " + signature(spec.Type)}
	}
	lines := []string{name + " struct"}
	for _, field := range fields.Fields.List {
		kind := signature(field.Type)
		if len(field.Names) == 0 && ast.IsExported(kind[strings.LastIndexAny(kind, "*.")+1:]) {
			lines = append(lines, name+" embeds "+kind)
		}
		if field.Tag != nil {
			kind += " " + strings.Fields(strings.Trim(field.Tag.Value, "`"))[0]
		}
		for _, fieldName := range field.Names {
			if fieldName.IsExported() {
				lines = append(lines, name+"."+fieldName.Name+" "+kind)
			}
		}
	}
	return lines
}

// signature writes a type without the names of parameters, which may change.
func signature(kind ast.Expr) string {
	unnamed := func(list *ast.FieldList) {
		var fields []*ast.Field
		for _, field := range list.List {
			fields = append(fields, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(1, len(field.Names)))...)
		}
		list.List = fields
	}
	ast.Inspect(kind, func(node ast.Node) bool {
		if function, ok := node.(*ast.FuncType); ok {
			if unnamed(function.Params); function.Results != nil {
				unnamed(function.Results)
			}
		}
		return true
	})
	return types.ExprString(kind)
}
