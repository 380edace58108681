package promises

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Package is one package's source with its types, and without its tests.
type Package struct {
	*types.Package
	types.Info
	Functions map[types.Object]*ast.FuncDecl
}

// Load reads the packages that match the patterns of go list.
func Load(t *testing.T, patterns ...string) (packages []*Package) {
	if testing.Short() {
		t.Skip("under the race detector, this would compile every dependency again")
	}
	arguments := append([]string{"list", "-export", "-deps", "-json=ImportPath,Dir,Export,GoFiles,DepOnly"}, patterns...)
	listing, err := exec.CommandContext(t.Context(), "go", arguments...).Output()
	require.NoError(t, err)
	positions, exports := token.NewFileSet(), map[string]string{}
	config := types.Config{Importer: importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var listed struct {
			ImportPath, Dir, Export string
			GoFiles                 []string
			DepOnly                 bool
		}
		require.NoError(t, decoder.Decode(&listed))
		exports[listed.ImportPath] = listed.Export
		if listed.DepOnly {
			continue
		}
		var files []*ast.File
		for _, name := range listed.GoFiles {
			file, err := parser.ParseFile(positions, filepath.Join(listed.Dir, name), nil, parser.SkipObjectResolution)
			require.NoError(t, err)
			files = append(files, file)
		}
		p := &Package{Functions: map[types.Object]*ast.FuncDecl{}, Info: types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		}}
		p.Package, err = config.Check(listed.ImportPath, positions, files, &p.Info)
		require.NoError(t, err)
		for _, file := range files {
			for _, declaration := range file.Decls {
				if function, ok := declaration.(*ast.FuncDecl); ok {
					p.Functions[p.Defs[function.Name]] = function
				}
			}
		}
		packages = append(packages, p)
	}
	return packages
}

// Text returns the value of a constant string, and else nothing.
func (p *Package) Text(e ast.Expr) string {
	if value := p.Types[e].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	return ""
}

func calleeName(call *ast.CallExpr) string {
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		return method.Sel.Name
	}
	return types.ExprString(call.Fun)
}

// Code is a piece of a package, with each function of the package that it names, and so on.
type Code struct {
	Calls []*ast.CallExpr
	// Returned holds the types of what its functions return as a first result of type any.
	Returned []types.Type

	source    *Package
	seen      map[*ast.FuncDecl]bool
	arguments map[types.Type]types.Type // of type parameters
}

// Reach returns the code that starts at root.
func (p *Package) Reach(root ast.Node) *Code {
	c := &Code{source: p, seen: map[*ast.FuncDecl]bool{}, arguments: map[types.Type]types.Type{}}
	c.walk(root, nil)
	return c
}

func (c *Code) walk(root ast.Node, within *ast.FuncType) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			c.walk(node.Body, node.Type)
			return false
		case *ast.FuncLit:
			c.walk(node.Body, node.Type)
			return false
		case *ast.CallExpr:
			c.Calls = append(c.Calls, node)
		case *ast.ReturnStmt:
			if len(node.Results) > 0 && isAny(c.source.TypeOf(within.Results.List[0].Type)) {
				c.Returned = append(c.Returned, c.TypeOf(node.Results[0]))
			}
		case *ast.Ident:
			c.enter(node)
		}
		return true
	})
}

func (c *Code) enter(name *ast.Ident) {
	function, ok := c.source.Uses[name].(*types.Func)
	if !ok {
		return
	}
	arguments := c.source.Instances[name].TypeArgs
	for i := range arguments.Len() {
		c.arguments[function.Signature().TypeParams().At(i)] = arguments.At(i)
	}
	if declaration := c.source.Functions[function.Origin()]; declaration != nil && !c.seen[declaration] {
		c.seen[declaration] = true
		c.walk(declaration, nil)
	}
}

// TypeOf returns the type of e's first value, or of what that points to.
func (c *Code) TypeOf(e ast.Expr) types.Type {
	kind := c.source.TypeOf(e)
	if tuple, ok := kind.(*types.Tuple); ok {
		kind = tuple.At(0).Type()
	}
	if pointer, ok := kind.(*types.Pointer); ok {
		kind = pointer.Elem()
	}
	if argument, ok := c.arguments[kind]; ok {
		return argument
	}
	return kind
}

// Arguments returns the type of the argument at a place, in each call of the named function.
func (c *Code) Arguments(callee string, place int) (kinds []types.Type) {
	for _, call := range c.Calls {
		if calleeName(call) == callee {
			kinds = append(kinds, c.TypeOf(call.Args[place]))
		}
	}
	return kinds
}

func isAny(kind types.Type) bool {
	methods, ok := types.Unalias(kind).(*types.Interface)
	return ok && methods.Empty()
}
