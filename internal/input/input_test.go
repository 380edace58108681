package input

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheMarkSurvivesWrapping(t *testing.T) {
	err := fmt.Errorf("opening: %w", Errorf("bad: %w", fs.ErrNotExist))
	assert.True(t, Caused(err))
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.False(t, Caused(fs.ErrNotExist))
}

func TestUnknownOffersTheNearestOrListsAll(t *testing.T) {
	valid := []string{"checkers", "czech", "international"}
	assert.EqualError(t, Unknown("game", "chekers", valid), `unknown game "chekers"; did you mean checkers?`)
	assert.EqualError(t, Unknown("game", "inter", valid), `unknown game "inter"; did you mean international?`)
	assert.EqualError(t, Unknown("game", "go", valid), `unknown game "go"; choose from checkers, czech, international`)
}

func TestQuoteCutsLongTextAndEscapesControls(t *testing.T) {
	assert.Equal(t, `"`+strings.Repeat("ó", 60)+`"…`, Quote(strings.Repeat("ó", 1000)))
	assert.Equal(t, `"a\x1b"`, Quote("a\x1b"))
}
