package rulefile

import (
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/gry/gry/internal/option"
)

const maxNesting = 8

// document knows where each key stands in the text, and keeps the first error.
type document struct {
	text    string
	offsets map[string]int // by path, such as /stop/0/task
	err     error
}

func foldKey(key string) string {
	key = strings.ReplaceAll(option.Fold(key), "-", "_")
	if key == "defense" {
		return "defence"
	}
	return key
}

// Read returns the top-level table of a file's text. It refuses a file whose
// key version is above the given one.
func (k *Kind) Read(text string, version int) (Table, error) {
	d := &document{text: text, offsets: map[string]int{}}
	folded := d.locate()
	if d.err != nil {
		return Table{}, d.err
	}
	fields, err := Decode(string(folded))
	if err != nil {
		return Table{}, err
	}
	root := d.table("", fields)
	if stated := int(root.Number("version", 1, 255, version)); stated > version {
		return root, d.errorAt(root.child("version"), "the %s has version %d, but this program reads version %d", k.Noun, stated, version)
	}
	return root, nil
}

// locator walks the syntax tree of a document.
type locator struct {
	*document
	folded []byte
}

// locate fills offsets, up to any error of syntax. It returns the text with
// its keys in lower case, so that [[Stop]] and [[stop]] make one list.
func (d *document) locate() []byte {
	l := locator{d, []byte(d.text)}
	var parser unstable.Parser
	parser.Reset([]byte(d.text))
	section, counts := "", map[string]int{}
	for d.err == nil && parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			l.value(l.key(section, node), node.Value())
			continue
		}
		section = l.key("", node)
		if list := section; node.Kind == unstable.ArrayTable {
			section += "/" + strconv.Itoa(counts[list])
			d.offsets[section] = d.offsets[list]
			counts[list]++
		}
	}
	return l.folded
}

func (l locator) key(path string, node *unstable.Node) string {
	for parts := node.Key(); l.err == nil && parts.Next(); {
		part := parts.Node()
		path += "/" + foldKey(string(part.Data))
		l.mark(path, int(part.Raw.Offset))
		raw := l.folded[part.Raw.Offset:][:part.Raw.Length]
		if lower := strings.ToLower(string(raw)); len(lower) == len(raw) && !strings.Contains(lower, `\`) {
			copy(raw, lower)
		}
	}
	return path
}

func (l locator) value(path string, node *unstable.Node) {
	if node.Kind != unstable.Array && node.Kind != unstable.InlineTable {
		return
	}
	for i, children := 0, node.Children(); l.err == nil && children.Next(); i++ {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			l.value(l.key(path, child), child.Value())
		} else {
			item := path + "/" + strconv.Itoa(i)
			l.mark(item, max(int(child.Raw.Offset), l.offsets[path]))
			l.value(item, child)
		}
	}
}

func (l locator) mark(path string, offset int) {
	const longestPath = 200
	l.offsets[path] = offset
	if strings.Count(path, "/") > maxNesting {
		l.err = l.errorAtOffset(offset, "tables and arrays nest at most %d deep", maxNesting)
	} else if len(path) > longestPath {
		l.err = l.errorAtOffset(offset, "the key is longer than the limit of %d bytes", longestPath)
	}
}

// errorAt points at path or, if the text lacks it, at the table that should hold it.
func (d *document) errorAt(path, format string, args ...any) error {
	offset, found := d.offsets[path]
	for !found && path != "" {
		path = path[:strings.LastIndex(path, "/")]
		offset, found = d.offsets[path]
	}
	return d.errorAtOffset(offset, format, args...)
}

func (d *document) errorAtOffset(offset int, format string, args ...any) error {
	return ErrorAt(d.text, offset, format, args...)
}
