package export

import (
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

// kind is a type of value, held in Go as T.
type kind[T any] struct {
	name     string
	physical parquet.Type
	logical  schema.LogicalType
	// feature is the type of its JSON, as a Hugging Face card gives it.
	feature    string
	appendJSON func(dst []byte, value T) []byte
}

var (
	plain    = schema.NoLogicalType{}
	bools    = kind[bool]{"bool", parquet.Types.Boolean, plain, "bool", appendBool}
	int32s   = kind[int32]{"int32", parquet.Types.Int32, plain, "int32", appendInt[int32]}
	int64s   = kind[int64]{"int64", parquet.Types.Int64, plain, "int64", appendInt[int64]}
	uint64s  = kind[int64]{"uint64", parquet.Types.Int64, schema.NewIntLogicalType(64, false), "string", appendSeed}
	float32s = kind[float32]{"float32", parquet.Types.Float, plain, "float32", appendSingle}
	float64s = kind[float64]{"float64", parquet.Types.Double, plain, "float64", appendDouble}
	texts    = kind[blob]{"string", parquet.Types.ByteArray, schema.StringLogicalType{}, "string", appendText}
	blobs    = kind[blob]{"binary", parquet.Types.ByteArray, plain, "{list: uint8}", appendBytes}
)

func (k kind[T]) node(name string) schema.Node { return k.nodeAs(name, parquet.Repetitions.Required) }

func (k kind[T]) nodeAs(name string, repetition parquet.Repetition) schema.Node {
	return schema.Must(schema.NewPrimitiveNodeLogical(name, repetition, k.logical, k.physical, -1, -1))
}

// column declares a field of the schema, and how a row fills it in each format.
type column struct {
	name, kind, help string

	node      func() schema.Node
	newLeaves func() []leaf

	feature    string // a member of the card's YAML
	appendJSON func(dst []byte, r *row) []byte
}

// leaf writes one Parquet column of a batch. It reuses its buffers.
type leaf func(w file.ColumnChunkWriter, rows []row) error

type batchWriter[T any] interface {
	WriteBatch(values []T, definitions, repetitions []int16) (int64, error)
}

func scalar[T any](name string, k kind[T], help string, get func(*row) T) column {
	feature := "dtype: " + k.feature
	if k.name == blobs.name {
		feature = "list: uint8"
	}
	return column{
		name: name, kind: k.name, help: help, feature: feature,
		node:       func() schema.Node { return k.node(name) },
		newLeaves:  func() []leaf { return []leaf{scalarLeaf(get)} },
		appendJSON: func(dst []byte, r *row) []byte { return k.appendJSON(dst, get(r)) },
	}
}

// nullable is a scalar that is null where get returns false.
func nullable[T any](name string, k kind[T], help string, get func(*row) (T, bool)) column {
	return column{
		name: name, kind: k.name + " or null", help: help, feature: "dtype: " + k.feature,
		node:      func() schema.Node { return k.nodeAs(name, parquet.Repetitions.Optional) },
		newLeaves: func() []leaf { return []leaf{nullableLeaf(get)} },
		appendJSON: func(dst []byte, r *row) []byte {
			if value, ok := get(r); ok {
				return k.appendJSON(dst, value)
			}
			return append(dst, "null"...)
		},
	}
}

func list[T any](name string, k kind[T], help string, get func(*row) []T) column {
	return column{
		name: name, kind: "list of " + k.name, help: help, feature: "list: " + k.feature,
		node:      func() schema.Node { return listNode(name, k.node("element")) },
		newLeaves: func() []leaf { return []leaf{listLeaf(get)} },
		appendJSON: func(dst []byte, r *row) []byte {
			dst = append(dst, '[')
			for _, value := range get(r) {
				dst = append(k.appendJSON(dst, value), ',')
			}
			return closeList(dst)
		},
	}
}

func pairs(name, help string, keys, values func(*row) []blob) column {
	return column{
		name: name, kind: "list of (`key`, `value`)", help: help,
		feature: "list: [{name: key, dtype: string}, {name: value, dtype: string}]",
		node: func() schema.Node {
			return listNode(name, group("element", schema.FieldList{texts.node("key"), texts.node("value")}))
		},
		newLeaves: func() []leaf { return []leaf{listLeaf(keys), listLeaf(values)} },
		appendJSON: func(dst []byte, r *row) []byte {
			dst = append(dst, '[')
			for i, key := range keys(r) {
				dst = appendText(append(dst, `{"key":`...), key)
				dst = append(appendText(append(dst, `,"value":`...), values(r)[i]), "},"...)
			}
			return closeList(dst)
		},
	}
}

func group(name string, fields schema.FieldList) *schema.GroupNode {
	return schema.MustGroup(schema.NewGroupNode(name, parquet.Repetitions.Required, fields, -1))
}

func listNode(name string, element schema.Node) schema.Node {
	return schema.MustGroup(schema.ListOfWithName(name, element, parquet.Repetitions.Required, -1))
}

func scalarLeaf[T any](get func(*row) T) leaf {
	var values []T
	return func(w file.ColumnChunkWriter, rows []row) error {
		values = values[:0]
		for i := range rows {
			values = append(values, get(&rows[i]))
		}
		_, err := w.(batchWriter[T]).WriteBatch(values, nil, nil)
		return err
	}
}

// A value's definition level is 1, and that of a null 0.
func nullableLeaf[T any](get func(*row) (T, bool)) leaf {
	var values []T
	var definitions []int16
	return func(w file.ColumnChunkWriter, rows []row) error {
		values, definitions = values[:0], definitions[:0]
		for i := range rows {
			definitions = append(definitions, 0)
			if value, ok := get(&rows[i]); ok {
				values, definitions[i] = append(values, value), 1
			}
		}
		_, err := w.(batchWriter[T]).WriteBatch(values, definitions, nil)
		return err
	}
}

// In a list that is never null, an item's definition level is 1, and its
// repetition level is 1 unless it starts a row. An empty list is one level of 0.
func listLeaf[T any](get func(*row) []T) leaf {
	var values []T
	var definitions, repetitions []int16
	return func(w file.ColumnChunkWriter, rows []row) error {
		values, definitions, repetitions = values[:0], definitions[:0], repetitions[:0]
		for i := range rows {
			items := get(&rows[i])
			definitions, repetitions = append(definitions, int16(min(len(items), 1))), append(repetitions, 0)
			for range len(items) - 1 {
				definitions, repetitions = append(definitions, 1), append(repetitions, 1)
			}
			values = append(values, items...)
		}
		_, err := w.(batchWriter[T]).WriteBatch(values, definitions, repetitions)
		return err
	}
}
