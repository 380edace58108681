package threads

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func brokenGame() error { panic("no such square") }

func TestAPanicKeepsItsStack(t *testing.T) {
	err := fmt.Errorf("episode 3: %w", Catch(brokenGame))
	assert.Regexp(t, `^episode 3: panic: no such square\n\n\S+threads.brokenGame\(.*\n.*panic_test.go:\d+`, err.Error())
	panicked, ok := errors.AsType[*PanicError](err)
	require.True(t, ok)
	assert.Equal(t, "no such square", panicked.Value)

	message, stack := SplitStack(err)
	assert.Equal(t, "episode 3: panic: no such square", message)
	assert.True(t, strings.HasSuffix(err.Error(), "\n\n"+stack))
}

func TestARuntimeErrorKeepsItsStack(t *testing.T) {
	var board []int
	err := Catch(func() error { return fmt.Errorf("%d", board[len(t.Name())]) })
	assert.Regexp(t, `(?s)^panic: runtime error: index out of range.*TestARuntimeErrorKeepsItsStack.func1`, err.Error())
}

func TestAnErrorHasNoStack(t *testing.T) {
	message, stack := SplitStack(Catch(func() error { return errors.New("plain") }))
	assert.Equal(t, []string{"plain", ""}, []string{message, stack})
}
