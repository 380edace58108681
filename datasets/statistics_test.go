package datasets

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestResults(t *testing.T) {
	for _, c := range []struct {
		end     End
		returns []float64
		want    []Result
	}{
		{Terminated, []float64{1, -1}, []Result{Win, Loss}},
		{Agreed, []float64{0, 0}, []Result{Draw, Draw}},
		{Adjudicated, []float64{-1, 1}, []Result{Loss, Win}},
		{Forfeited, []float64{-1, -1}, []Result{Loss, Loss}},
		{Terminated, []float64{0.5, 0.5, -1}, []Result{Win, Win, Loss}},
		{Terminated, []float64{-2, -3}, []Result{Win, Loss}},
		{Terminated, []float64{3}, []Result{Win}},
		{Truncated, []float64{1, -1}, []Result{Undecided, Undecided}},
		{Unfinished, []float64{0}, []Result{Undecided}},
	} {
		for seat, want := range c.want {
			assert.Equal(t, want, (&Episode{End: c.end, Returns: c.returns}).Result(seat), c)
		}
	}
}

func TestSurveySumsUpTheIntactShards(t *testing.T) {
	episodes := play(t, race, 4)
	for i, e := range episodes {
		e.Steps, e.End, e.Agents = e.Steps[:[]int{1, 2, 3, 3}[i]], Resigned, []string{"b", "a", "b"}
		e.Returns = []float64{float64(i), 1, -1}
	}
	episodes[2].End = Unfinished
	dir := store(t, NewHeader(race, nil, 1), episodes, 1)
	writeFile(t, dir, shardName(1), nil)
	s, err := Survey(t.Context(), dir, nil)
	require.NoError(t, err)
	assert.Len(t, s.Damage, 1)
	assert.Equal(t, []int{3, 7, 3, 3}, []int{s.Episodes, s.Steps, s.Shards, s.MedianLength})
	assert.Equal(t, Spread{1, 7.0 / 3, 3}, s.Length)
	assert.Equal(t, map[string]int{"resigned": 2, "unfinished": 1}, s.Endings)
	assert.Equal(t, Standing{Games: 3, Wins: 1, Losses: 1, Truncated: 1, Return: Spread{0, 5.0 / 3, 3}}, s.BySeat[0])
	assert.Equal(t, []Standing{
		{Agent: "b", Games: 6, Wins: 1, Losses: 3, Truncated: 2, Return: Spread{-1, 2.0 / 6, 3}},
		{Agent: "a", Games: 3, Wins: 1, Losses: 1, Truncated: 1, Return: Spread{1, 1, 1}},
	}, s.ByAgent)
}
