package task

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/internal/input"
)

func TestThrowsStopOnceTheResultIsKnown(t *testing.T) {
	for text, want := range map[string]Task{
		"(2+1)SZ3":      {"(2+1) sz 3", []Throw{{1, 1, 2}, {0, Succeeded, 2}, {2, Succeeded, Failed}}},
		" 2 + (1 sz 3)": {"2+(1 sz 3)", []Throw{{1, 1, Failed}, {0, Succeeded, 2}, {2, Succeeded, Failed}}},
		"((4)+(1+2))":   {"4+1+2", []Throw{{3, 1, Failed}, {0, 2, Failed}, {1, Succeeded, Failed}}},
	} {
		got, err := Parse(text)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestBadTasksPointAtThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"2+1 sz 3":                     "character 5: mixing + and sz needs brackets",
		"5":                            "character 1: expected a spot",
		"1+":                           "at its end",
		"(1":                           "closing bracket",
		"12":                           "character 2",
		strings.Repeat("(", 9):         "at most 8 deep",
		strings.Repeat("1+", 32) + "1": "at most 32 throws",
		strings.Repeat("(", 1<<20):     "256 bytes",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("(2+1) sz (3+(4 sz 1))")
	f.Fuzz(func(t *testing.T, text string) {
		task, err := Parse(text)
		if err != nil {
			require.True(t, input.Caused(err), err)
			return
		}
		again, err := Parse(task.Text)
		require.NoError(t, err)
		require.Equal(t, task, again)
		for i, throw := range task.Throws {
			for _, next := range []int8{throw.OnSuccess, throw.OnFailure} {
				require.True(t, next < 0 || int(next) > i && int(next) < len(task.Throws))
			}
		}
	})
}
