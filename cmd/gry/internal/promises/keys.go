package promises

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// Keys returns a line for each key that the types have under a struct tag, json
// or toml: the prefix, the key's path and its kind, as in "pairs[].wins number".
func Keys(prefix, tag string, kinds ...types.Type) []string {
	k := keys{prefix: prefix, tag: tag}
	for _, kind := range kinds {
		k.add("", kind, nil)
	}
	return k.lines
}

type keys struct {
	prefix, tag string
	lines       []string
}

func (k *keys) add(path string, kind types.Type, above []types.Type) {
	if text, _, _ := types.LookupFieldOrMethod(kind, true, nil, "MarshalText"); text != nil {
		kind = types.Typ[types.String]
	}
	leaf := "any"
	switch under := kind.Underlying().(type) {
	case *types.Pointer:
		k.add(path, under.Elem(), above)
		return
	case *types.Map:
		k.add(path+".*", under.Elem(), above)
		return
	case interface{ Elem() types.Type }:
		k.add(path+"[]", under.Elem(), above)
		return
	case *types.Struct:
		if !slices.Contains(above, kind) {
			for name, field := range k.fields(under) {
				k.add(path+"."+name, field, append(above, kind))
			}
			return
		}
		leaf = "nested"
	case *types.Basic:
		if leaf = under.Name(); under.Info()&types.IsNumeric != 0 {
			leaf = "number"
		}
	}
	if path != "" {
		k.lines = append(k.lines, k.prefix+" "+strings.TrimPrefix(path, ".")+" "+leaf)
	}
}

// fields follows encoding/json: of the fields with one name the least embedded
// counts, and none if there are two of those.
func (k *keys) fields(of *types.Struct) map[string]types.Type {
	fields, taken := map[string]types.Type{}, map[string]bool{}
	for level := []*types.Struct{of}; len(level) > 0; {
		var embedded []*types.Struct
		named := map[string][]types.Type{}
		for _, s := range level {
			for i := range s.NumFields() {
				field := s.Field(i)
				name, _, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get(k.tag), ",")
				if inner := structOf(field.Type()); field.Embedded() && name == "" && inner != nil {
					embedded = append(embedded, inner)
				} else if field.Exported() && name != "-" {
					name = cmp.Or(name, field.Name())
					named[name] = append(named[name], field.Type())
				}
			}
		}
		for name, kinds := range named {
			if !taken[name] && len(kinds) == 1 {
				fields[name] = kinds[0]
			}
			taken[name] = true
		}
		level = embedded
	}
	return fields
}

func structOf(kind types.Type) *types.Struct {
	if pointer, ok := kind.(*types.Pointer); ok {
		kind = pointer.Elem()
	}
	s, _ := kind.Underlying().(*types.Struct)
	return s
}
