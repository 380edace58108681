package export

import (
	"encoding/json"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/gry/gry/datasets"
)

const schemaVersion = 1

// row is one step, with its episode around it.
type row struct {
	*datasets.Step
	episode *datasets.Episode
	number  int
	last    bool
	mask    []byte
}

func (r *row) agent() string {
	if len(r.episode.Agents) == 0 {
		return ""
	}
	return r.episode.Agents[r.Seat]
}

// column declares a field of the schema, and how a row fills it.
type column struct {
	field arrow.Field
	put   func(array.Builder, *row)
}

var (
	int32s   = arrow.PrimitiveTypes.Int32
	float32s = arrow.PrimitiveTypes.Float32
	float64s = arrow.PrimitiveTypes.Float64
	booleans = arrow.FixedWidthTypes.Boolean
	texts    = arrow.BinaryTypes.String
	blobs    = arrow.BinaryTypes.Binary
	tags     = arrow.StructOf(arrow.Field{Name: "key", Type: texts}, arrow.Field{Name: "value", Type: texts})
)

var columns = []column{
	scalar("episode", arrow.PrimitiveTypes.Int64, func(r *row) int64 { return int64(r.episode.Index) }),
	scalar("step", int32s, func(r *row) int32 { return int32(r.number) }),
	scalar("seat", int32s, func(r *row) int32 { return int32(r.Seat) }),
	text("agent", (*row).agent),
	scalar("observation", blobs, func(r *row) []byte { return r.Observation }),
	scalar("mask", blobs, func(r *row) []byte { return r.mask }),
	list("legal_actions", int32s, func(r *row) []int32 { return r.Legal }),
	scalar("action", int32s, func(r *row) int32 { return r.Action }),
	scalar("forced", booleans, func(r *row) bool { return r.number < r.episode.Opening }),
	list("policy", float32s, func(r *row) []float32 { return r.Policy }),
	list("seat_values", float32s, func(r *row) []float32 { return r.Values }),
	list("chance", int32s, func(r *row) []int32 { return r.Chance }),
	scalar("reward", float64s, func(r *row) float64 { return r.Rewards[r.Seat] }),
	list("rewards", float64s, func(r *row) []float64 { return r.Rewards }),
	scalar("is_last", booleans, func(r *row) bool { return r.last }),
	scalar("terminated", booleans, func(r *row) bool { return r.last && r.episode.End == datasets.Terminated }),
	scalar("truncated", booleans, func(r *row) bool { return r.last && r.episode.End == datasets.Truncated }),

	scalar("seed", arrow.PrimitiveTypes.Uint64, func(r *row) uint64 { return r.episode.Seed }),
	text("rules", func(r *row) string { return r.episode.Rules }),
	text("start_position", func(r *row) string { return r.episode.Start }),
	text("ending", func(r *row) string { return r.episode.End.String() }),
	text("reason", func(r *row) string { return r.episode.Reason }),
	scalar("seat_return", float64s, func(r *row) float64 { return r.episode.Returns[r.Seat] }),
	list("returns", float64s, func(r *row) []float64 { return r.episode.Returns }),
	scalar("final_seat", int32s, func(r *row) int32 { return int32(r.episode.FinalSeat) }),

	list("first_chance", int32s, func(r *row) []int32 { return onlyIf(r.number == 0, r.episode.Chance) }),
	{arrow.Field{Name: "final_observations", Type: arrow.ListOf(blobs)}, putFinalObservations},
	{arrow.Field{Name: "tags", Type: arrow.ListOf(tags)}, putTags},
}

func onlyIf[T any](condition bool, items []T) []T {
	if condition {
		return items
	}
	return nil
}

func scalar[T any](name string, kind arrow.DataType, get func(*row) T) column {
	return column{arrow.Field{Name: name, Type: kind}, func(b array.Builder, r *row) {
		b.(interface{ Append(T) }).Append(get(r))
	}}
}

func text(name string, get func(*row) string) column {
	return scalar(name, texts, func(r *row) string { return validText(get(r)) })
}

// validText keeps a stray byte from making readers refuse the whole file.
func validText(s string) string { return strings.ToValidUTF8(s, "\ufffd") }

func list[T any](name string, kind arrow.DataType, get func(*row) []T) column {
	return column{arrow.Field{Name: name, Type: arrow.ListOf(kind)}, func(b array.Builder, r *row) {
		beginList(b).(interface{ AppendValues([]T, []bool) }).AppendValues(get(r), nil)
	}}
}

func beginList(b array.Builder) (items array.Builder) {
	list := b.(*array.ListBuilder)
	list.Append(true)
	return list.ValueBuilder()
}

func putFinalObservations(b array.Builder, r *row) {
	items := beginList(b).(*array.BinaryBuilder)
	for _, observation := range onlyIf(r.last, r.episode.FinalObservations) {
		items.Append(observation)
	}
}

func putTags(b array.Builder, r *row) {
	items := beginList(b).(*array.StructBuilder)
	for _, tag := range onlyIf(r.last, r.episode.Tags) {
		items.Append(true)
		items.FieldBuilder(0).(*array.StringBuilder).Append(validText(tag.Key))
		items.FieldBuilder(1).(*array.StringBuilder).Append(validText(tag.Value))
	}
}

// rows gathers a row group.
type rows struct {
	builder *array.RecordBuilder
	row     row
	bytes   int // roughly, of the rows gathered
}

func newRows(header datasets.Header) (*rows, error) {
	about, err := json.Marshal(struct {
		SchemaVersion int `json:"schema_version"`
		datasets.Header
	}{schemaVersion, header})
	if err != nil {
		return nil, err
	}
	var fields []arrow.Field
	for _, c := range columns {
		fields = append(fields, c.field)
	}
	metadata := arrow.NewMetadata([]string{"gry"}, []string{string(about)})
	builder := array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema(fields, &metadata))
	return &rows{builder: builder, row: row{mask: make([]byte, header.Actions)}}, nil
}

func (g *rows) add(e *datasets.Episode, number int) {
	r := &g.row
	r.episode, r.Step, r.number, r.last = e, &e.Steps[number], number, number == len(e.Steps)-1
	r.Mask(r.mask)
	for i, c := range columns {
		c.put(g.builder.Field(i), r)
	}
	const smallColumns = 256
	g.bytes += smallColumns + len(r.Observation) + len(r.mask) + 4*(len(r.Legal)+len(r.Policy)+len(r.Chance)) +
		len(r.agent()) + len(e.Rules) + len(e.Start) + len(e.Reason)
	if r.last {
		g.bytes += len(e.FinalObservations) * len(r.Observation)
		for _, tag := range e.Tags {
			g.bytes += 8 + len(tag.Key) + len(tag.Value)
		}
	}
}

func (g *rows) writeGroup(file *pqarrow.FileWriter) error {
	if g.bytes == 0 {
		return nil
	}
	batch := g.builder.NewRecordBatch()
	defer batch.Release()
	g.bytes = 0
	// The next group will be like this one, and growing by doubling is slow.
	for i, filled := range batch.Columns() {
		g.builder.Field(i).Reserve(filled.Len())
		if blobs, ok := g.builder.Field(i).(*array.BinaryBuilder); ok {
			blobs.ReserveData(len(filled.(*array.Binary).ValueBytes()))
		}
	}
	return file.Write(batch)
}
