package datasets_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/internal/toy"
)

func TestAnEpisodeTakenEarlyKeepsUpAndItsEditsGoNoFurther(t *testing.T) {
	r := datasets.NewRecorder(toy.Nim(20))
	r.Reset(1)
	var taken *datasets.Episode
	for steps := range 6 {
		if steps == 2 {
			taken = r.Episode()
			taken.Steps[0].Observation[0] ^= 0xff
		}
		d := r.Env().Decision()
		d.Action = d.Legal[0]
		require.NoError(t, r.Step(d))
	}
	assert.Equal(t, r.Steps()[1:], taken.Steps[1:])
	assert.Len(t, r.Episode().Steps, 6)
}
