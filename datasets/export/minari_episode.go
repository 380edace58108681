package export

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/subset"
)

// trajectory is an episode as one seat lives it, with the others as part of the environment.
type trajectory struct {
	steps     []*datasets.Step
	positions []subset.Position // before each step, and at the end
	rewards   []float64
	final     []byte
	truncated bool
}

// load gives each step what the seat earned up to its next one, so that the rewards sum to its return.
func (t *trajectory) load(e subset.Pick, seat int) {
	t.steps, t.positions, t.rewards = t.steps[:0], t.positions[:0], append(t.rewards[:0], 0)
	t.final, t.truncated = e.FinalObservations[seat], e.Result(seat) == datasets.Undecided
	earned := 0.0
	for i := range e.Steps {
		step := &e.Steps[i]
		if step.Seat == seat {
			t.steps, t.positions = append(t.steps, step), append(t.positions, e.Position(i))
			if len(t.steps) > 1 {
				t.rewards = append(t.rewards, 0)
			}
		}
		t.rewards[len(t.rewards)-1] += step.Rewards[seat]
		earned += step.Rewards[seat]
	}
	t.positions = append(t.positions, e.Position(len(e.Steps)))
	switch rest := e.Returns[seat] - earned; {
	case math.Abs(rest) <= 1e-9*max(1, math.Abs(earned)): // only rounding
	case e.End.Declared():
		t.rewards[len(t.rewards)-1] += rest
	default: // paid before the first step
		t.rewards[0] += rest
	}
}

// arrowEncoder lays trajectories out as Minari does: T steps take T+1 rows, of
// which the last holds only the final observation.
type arrowEncoder struct {
	schema              *arrow.Schema
	actions             int
	fen                 bool
	observations, masks []byte
	file                bytes.Buffer
}

func newArrowEncoder(h datasets.Header, fen bool) *arrowEncoder {
	infos := []arrow.Field{{
		Name: "action_mask", Type: arrow.FixedSizeListOf(int32(h.Actions), arrow.PrimitiveTypes.Int8),
		Metadata: arrow.NewMetadata([]string{"shape"}, []string{strconv.Itoa(h.Actions)}),
	}}
	if fen {
		infos = append(infos, arrow.Field{Name: "fen", Type: arrow.BinaryTypes.String}, arrow.Field{Name: "mid_move", Type: arrow.FixedWidthTypes.Boolean})
	}
	return &arrowEncoder{actions: h.Actions, fen: fen, schema: arrow.NewSchema([]arrow.Field{
		{Name: "observations", Type: arrow.FixedSizeListOf(int32(max(h.ObservationSize(), 1)), arrow.PrimitiveTypes.Uint8)},
		{Name: "actions", Type: arrow.PrimitiveTypes.Int64},
		{Name: "rewards", Type: arrow.PrimitiveTypes.Float64},
		{Name: "terminations", Type: arrow.FixedWidthTypes.Boolean},
		{Name: "truncations", Type: arrow.FixedWidthTypes.Boolean},
		{Name: "infos", Type: arrow.StructOf(infos...)},
	}, nil)}
}

// encode returns an Arrow file of one batch, valid until the next call.
func (a *arrowEncoder) encode(t *trajectory) ([]byte, error) {
	if len(t.final) == 0 {
		return nil, errors.New("a game with an empty observation does not fit Minari")
	}
	steps, rows := len(t.steps), len(t.steps)+1
	a.observations, a.masks = a.observations[:0], slices.Grow(a.masks[:0], rows*a.actions)[:rows*a.actions]
	actions := make([]int64, rows)
	for i, step := range t.steps {
		a.observations, actions[i] = append(a.observations, step.Observation...), int64(step.Action)
		step.Mask(a.masks[i*a.actions:][:a.actions])
	}
	a.observations = append(a.observations, t.final...)
	clear(a.masks[steps*a.actions:])
	terminations, truncations := make([]byte, (rows+7)/8), make([]byte, (rows+7)/8)
	terminations[(steps-1)/8] = 1 << ((steps - 1) % 8)
	if t.truncated {
		terminations, truncations = truncations, terminations
	}

	kind := func(field int) arrow.DataType { return a.schema.Field(field).Type }
	mask := parentOf(kind(5).(*arrow.StructType).Field(0).Type, rows, flat(arrow.PrimitiveTypes.Int8, len(a.masks), a.masks))
	infos := []arrow.ArrayData{mask}
	if a.fen {
		infos = append(infos, positionArrays(t.positions)...)
	}
	var arrays []arrow.Array
	for _, data := range []arrow.ArrayData{
		parentOf(kind(0), rows, flat(arrow.PrimitiveTypes.Uint8, len(a.observations), a.observations)),
		flat(kind(1), rows, arrow.Int64Traits.CastToBytes(actions)),
		flat(kind(2), rows, arrow.Float64Traits.CastToBytes(append(t.rewards, 0))),
		flat(kind(3), rows, terminations),
		flat(kind(4), rows, truncations),
		parentOf(kind(5), rows, infos...),
	} {
		arrays = append(arrays, array.MakeFromData(data))
	}
	a.file.Reset()
	w, err := ipc.NewFileWriter(&a.file, ipc.WithSchema(a.schema))
	if err == nil {
		err = errors.Join(w.Write(array.NewRecordBatch(a.schema, arrays, int64(rows))), w.Close())
	}
	return a.file.Bytes(), err
}

func positionArrays(positions []subset.Position) []arrow.ArrayData {
	fens, midMoves := array.NewStringBuilder(memory.DefaultAllocator), array.NewBooleanBuilder(memory.DefaultAllocator)
	for _, position := range positions {
		fens.Append(string(validText(position.FEN)))
		midMoves.Append(position.MidMove)
	}
	return []arrow.ArrayData{fens.NewArray().Data(), midMoves.NewArray().Data()}
}

func flat(kind arrow.DataType, length int, values []byte) arrow.ArrayData {
	return array.NewData(kind, length, []*memory.Buffer{nil, memory.NewBufferBytes(values)}, nil, 0, 0)
}

func parentOf(kind arrow.DataType, length int, children ...arrow.ArrayData) arrow.ArrayData {
	return array.NewData(kind, length, []*memory.Buffer{nil}, children, 0, 0)
}
