package threads

import (
	"bytes"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
)

// PanicError is a recovered panic. Its message ends with the stack, so that
// whoever prints the error shows where the panic began.
type PanicError struct {
	Value any
	// Stack starts at the function that panicked.
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v\n\n%s", e.Value, e.Stack) }

// Catch turns a panic into a *PanicError: games and agents may be the user's own.
func Catch(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &PanicError{Value: value, Stack: belowPanic(debug.Stack())}
		}
	}()
	return f()
}

// belowPanic drops the frames of the recovery, each of which is two lines.
func belowPanic(stack []byte) []byte {
	_, rest, _ := bytes.Cut(stack, []byte("\npanic("))
	if lines := bytes.SplitN(rest, []byte("\n"), 3); len(lines) == 3 {
		stack = lines[2]
	}
	return bytes.TrimSpace(stack)
}

// SplitStack returns err's message without the stack of any panic that it
// wraps, and that stack. Two panics with one cause have the same message.
func SplitStack(err error) (message, stack string) {
	panicked, ok := errors.AsType[*PanicError](err)
	if !ok {
		return err.Error(), ""
	}
	stack = string(panicked.Stack)
	return strings.Replace(err.Error(), "\n\n"+stack, "", 1), stack
}
