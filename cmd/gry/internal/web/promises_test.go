package web

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gry/gry/cmd/gry/internal/promises"
)

func TestRoutesAndTheirKeysOnlyGrow(t *testing.T) {
	var lines []string
	for _, p := range promises.Load(t, ".", "../../../../env/...") {
		if p.Name() == "web" {
			lines = slices.Concat(lines, routes(t, p), promises.Keys("failure", "json", p.Scope().Lookup("errorView").Type()))
		} else {
			lines = append(lines, scenes(p)...)
		}
	}
	promises.Check(t, lines)
}

// routes finds each pattern that is a map's key or a call's first argument, with its handler beside it.
func routes(t *testing.T, p *promises.Package) (lines []string) {
	isPattern := regexp.MustCompile(`^[A-Z]+ /\S*$`).MatchString
	for _, function := range p.Functions {
		for node := range ast.Preorder(function) {
			var pattern string
			if pair, ok := node.(*ast.KeyValueExpr); ok {
				pattern = p.Text(pair.Key)
			} else if call, ok := node.(*ast.CallExpr); ok && len(call.Args) > 1 {
				pattern = p.Text(call.Args[0])
			}
			if !isPattern(pattern) {
				continue
			}
			code := p.Reach(node)
			answers := promises.Keys(pattern+" answer", "json", code.Returned...)
			assert.Equal(t, strings.Contains(pattern, " /api/"), len(answers) > 0, "%s: the routes of the API, and they alone, answer with JSON", pattern)
			lines = slices.Concat(lines, []string{pattern}, answers)
			for _, key := range queryKeys(p, code) {
				lines = append(lines, pattern+" query "+key)
			}
			if !strings.HasPrefix(pattern, "GET") {
				lines = append(lines, promises.Keys(pattern+" request", "json", code.Arguments("readJSON", 1)...)...)
			}
		}
	}
	return lines
}

// queryKeys takes the first constant string of each call that is on a query, or is given a query or a request.
func queryKeys(p *promises.Package, code *promises.Code) (keys []string) {
	isQuery := func(e ast.Expr) bool { return types.TypeString(p.TypeOf(e), nil) == "net/url.Values" }
	holdsQuery := func(e ast.Expr) bool { return isQuery(e) || types.TypeString(p.TypeOf(e), nil) == "*net/http.Request" }
	for _, call := range code.Calls {
		method, _ := call.Fun.(*ast.SelectorExpr)
		at := slices.IndexFunc(call.Args, func(e ast.Expr) bool { return p.Text(e) != "" })
		if at >= 0 && (method != nil && isQuery(method.X) || slices.ContainsFunc(call.Args, holdsQuery)) {
			keys = append(keys, p.Text(call.Args[at]))
		}
	}
	return keys
}

// scenes lists what a family of games puts under the keys scene and gesture.
func scenes(p *promises.Package) (lines []string) {
	for method, declaration := range p.Functions {
		if name := method.Name(); name == "Scene" || name == "Gesture" {
			lines = append(lines, promises.Keys(strings.ToLower(name)+" "+p.Name(), "json", p.Reach(declaration).Returned...)...)
		}
	}
	return lines
}
