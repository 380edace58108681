package export

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/subset"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
)

type positionRow struct {
	FEN     string `json:"fen"`
	MidMove bool   `json:"mid_move"`
}

func TestEachRowHasThePositionOfItsStep(t *testing.T) {
	game, err := catalog.Open("checkers:rules=random,max_steps=60")
	require.NoError(t, err)
	dir, recorder := t.TempDir(), datasets.NewRecorder(game)
	w, err := datasets.Create(dir, datasets.NewHeader(game, nil, 0))
	require.NoError(t, err)
	var want []positionRow
	midMoves := 0
	for i := range 12 {
		require.NoError(t, recorder.StartAt([]string{"", "", "W:W22,30:B4,10,18"}[i%3]))
		for recorder.Reset(uint64(i)); !recorder.Env().Done(); {
			d := recorder.Env().Decision()
			if state := d.State.(env.PositionWriter); d.Seat == 1 {
				want = append(want, positionRow{state.FEN(), state.MidMove()})
				if state.MidMove() {
					midMoves++
				}
			}
			require.NoError(t, agents.Random().Act([]*env.Decision{d}))
			require.NoError(t, recorder.Step(d))
		}
		require.NoError(t, w.Write(recorder.Episode()))
	}
	require.NoError(t, w.Finish())
	require.Positive(t, midMoves)

	from := open(t, subset.Filter{Seats: []int{1}}, dir)
	require.NoError(t, from.AddFEN(catalog.Rebuild))
	for _, name := range []string{"one.parquet", "one.jsonl"} {
		out := filepath.Join(t.TempDir(), name)
		_, err := exporters[name](t.Context(), from, out)
		require.NoError(t, err)
		var have []positionRow
		for _, text := range readRows(t, out) {
			var r positionRow
			require.NoError(t, json.Unmarshal([]byte(text), &r))
			have = append(have, r)
		}
		assert.Equal(t, want, have, name)
	}
}
