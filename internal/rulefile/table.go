package rulefile

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gry/gry/internal/input"
)

// Required stands for the default of a number that has none.
const Required = -1

// Table reads typed values. After an error, which Err returns, they mean nothing.
type Table struct {
	doc    *document
	path   string
	fields map[string]any // by folded key
}

func (d *document) table(path string, fields map[string]any) Table {
	t := Table{d, path, map[string]any{}}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		folded := foldKey(key)
		if t.fields[folded] != nil {
			t.Fail(folded, "the key %s is given twice", input.Quote(key))
		}
		t.fields[folded] = fields[key]
	}
	return t
}

func (t Table) child(key string) string { return t.path + "/" + key }

// Err returns the first error in any table of the file.
func (t Table) Err() error { return t.doc.err }

// Value returns that of key, of any type, or nil.
func (t Table) Value(key string) any { return t.fields[key] }

// Fail notes an error at key or, if that is empty, at the table, unless there is an earlier one.
func (t Table) Fail(key, format string, args ...any) {
	if t.doc.err == nil {
		t.doc.err = t.doc.errorAt(t.child(key), format, args...)
	}
}

// Allow refuses every other key.
func (t Table) Allow(keys ...string) {
	for _, key := range slices.Sorted(maps.Keys(t.fields)) {
		if !slices.Contains(keys, key) && t.doc.err == nil {
			t.Fail(key, "%w", input.Unknown("key", key, keys))
		}
	}
}

// Field returns the value of key, and whether there is one of type T.
func Field[T any](t Table, key, kind string) (T, bool) {
	value, ok := t.fields[key].(T)
	if !ok && t.fields[key] != nil {
		t.Fail(key, "%s must be %s", key, kind)
	}
	return value, ok
}

// Table returns the one under key, or an empty one.
func (t Table) Table(key string) Table {
	fields, _ := Field[map[string]any](t, key, "one table, written ["+key+"]")
	return t.doc.table(t.child(key), fields)
}

// Tables returns the list of tables under key.
func (t Table) Tables(key string) []Table {
	kind := "a list of tables, each written [[" + key + "]]"
	items, _ := Field[[]any](t, key, kind)
	tables := make([]Table, len(items))
	for i, item := range items {
		fields, ok := item.(map[string]any)
		if !ok {
			t.Fail(key, "%s must be %s", key, kind)
		}
		tables[i] = t.doc.table(t.child(key)+"/"+strconv.Itoa(i), fields)
	}
	return tables
}

// Flag is false unless key is given as true.
func (t Table) Flag(key string) bool {
	value, _ := Field[bool](t, key, "true or false")
	return value
}

// Text returns one line, which is empty if key is not given.
func (t Table) Text(key string) string {
	const longest = 200
	value, _ := Field[string](t, key, "text in quotes")
	if utf8.RuneCountInString(value) > longest || strings.ContainsFunc(value, unicode.IsControl) {
		t.Fail(key, "%s must be one line of at most %d characters", key, longest)
	}
	return strings.TrimSpace(value)
}

// Number returns a whole number from low to high.
func (t Table) Number(key string, low, high, otherwise int) uint8 {
	value, given := Field[int64](t, key, "a whole number")
	switch {
	case !given && otherwise == Required:
		t.Fail(key, "%s is missing", key)
	case !given:
		return uint8(otherwise)
	case value < int64(low) || value > int64(high):
		t.Fail(key, "%s must be from %d to %d, not %d", key, low, high, value)
	default:
		return uint8(value)
	}
	return uint8(low)
}
