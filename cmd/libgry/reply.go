package main

import (
	"encoding/json"
	"errors"
	"io/fs"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/threads"
)

var errNeedsReset = errors.New("no episode is under way; call reset()")

// envelope holds a Result, or an Error and its Kind.
type envelope struct {
	Result any    `json:"result,omitempty"`
	Error  string `json:"error,omitempty"`
	Kind   string `json:"kind,omitempty"`
}

// reply runs do, and returns its result, error or panic as JSON. It returns ""
// if there is none of these.
func reply(do func() (any, error)) string {
	var text []byte
	err := threads.Catch(func() error {
		result, err := do()
		if err == nil && result != nil {
			text, err = json.Marshal(envelope{Result: result})
		}
		return err
	})
	if err != nil {
		text, _ = json.Marshal(envelope{Error: err.Error(), Kind: errorKind(err)}) // strings always encode
	}
	return string(text)
}

// errorKind chooses the class of the Python exception.
func errorKind(err error) string {
	switch {
	case errors.Is(err, errNeedsReset):
		return "reset"
	case errors.Is(err, env.ErrIllegalAction):
		return "illegal"
	case input.Caused(err), errors.Is(err, fs.ErrNotExist):
		return "input"
	default:
		return "other"
	}
}
