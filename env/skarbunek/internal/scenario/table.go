package scenario

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gry/gry/env/skarbunek/internal/task"
	"github.com/gry/gry/internal/input"
)

// required stands for the default of a number that has none.
const required = -1

// table reads typed values. After an error, which its document keeps, they mean nothing.
type table struct {
	doc    *document
	path   string
	fields map[string]any // by folded key
}

func (d *document) table(path string, fields map[string]any) table {
	t := table{d, path, map[string]any{}}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		folded := foldKey(key)
		if t.fields[folded] != nil {
			t.fail(folded, "the key %s is given twice", input.Quote(key))
		}
		t.fields[folded] = fields[key]
	}
	return t
}

func (t table) child(key string) string { return t.path + "/" + key }

func (t table) fail(key, format string, args ...any) {
	if t.doc.err == nil {
		t.doc.err = t.doc.errorAt(t.child(key), format, args...)
	}
}

// allow refuses every other key.
func (t table) allow(keys ...string) {
	for _, key := range slices.Sorted(maps.Keys(t.fields)) {
		if !slices.Contains(keys, key) && t.doc.err == nil {
			t.fail(key, "%w", input.Unknown("key", key, keys))
		}
	}
}

// field returns the value of key, and whether there is one of type T.
func field[T any](t table, key, kind string) (T, bool) {
	value, ok := t.fields[key].(T)
	if !ok && t.fields[key] != nil {
		t.fail(key, "%s must be %s", key, kind)
	}
	return value, ok
}

func (t table) table(key string) table {
	fields, _ := field[map[string]any](t, key, "one table, written ["+key+"]")
	return t.doc.table(t.child(key), fields)
}

func (t table) tables(key string) []table {
	kind := "a list of tables, each written [[" + key + "]]"
	items, _ := field[[]any](t, key, kind)
	tables := make([]table, len(items))
	for i, item := range items {
		fields, ok := item.(map[string]any)
		if !ok {
			t.fail(key, "%s must be %s", key, kind)
		}
		tables[i] = t.doc.table(t.child(key)+"/"+strconv.Itoa(i), fields)
	}
	return tables
}

func (t table) flag(key string) bool {
	value, _ := field[bool](t, key, "true or false")
	return value
}

func (t table) text(key string) string {
	const longest = 200
	value, _ := field[string](t, key, "text in quotes")
	if utf8.RuneCountInString(value) > longest || strings.ContainsFunc(value, unicode.IsControl) {
		t.fail(key, "%s must be one line of at most %d characters", key, longest)
	}
	return strings.TrimSpace(value)
}

func (t table) number(key string, low, high, otherwise int) uint8 {
	value, given := field[int64](t, key, "a whole number")
	switch {
	case !given && otherwise == required:
		t.fail(key, "%s is missing", key)
	case !given:
		return uint8(otherwise)
	case value < int64(low) || value > int64(high):
		t.fail(key, "%s must be from %d to %d, not %d", key, low, high, value)
	default:
		return uint8(value)
	}
	return uint8(low)
}

// task reads a task, which is required if otherwise is empty. A single spot needs no quotes.
func (t table) task(key, otherwise string) task.Task {
	text := otherwise
	if spot, ok := t.fields[key].(int64); ok {
		text = strconv.FormatInt(spot, 10)
	} else if given, ok := field[string](t, key, `a task, such as 2 or "2+1"`); ok {
		text = given
	} else if otherwise == "" {
		t.fail(key, "%s is missing", key)
	}
	parsed, err := task.Parse(text)
	if err != nil {
		t.fail(key, "%w", err)
	}
	return parsed
}
