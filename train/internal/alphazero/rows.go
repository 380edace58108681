package alphazero

import (
	"errors"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/train/learn"
)

// Rows is examples as a replay.Rows.
type Rows struct {
	learn.Examples
	Spec *env.Spec
}

// Columns is part of replay.Rows.
func (x *Rows) Columns() []any {
	return []any{x.Inputs.Ends, x.Inputs.Observations, x.Values, x.Inputs.Legal, x.Policy}
}

// Load is part of replay.Rows.
func (x *Rows) Load(rows int, read func(column any) error) error {
	x.Inputs.Ends = make([]int32, rows)
	if err := read(x.Inputs.Ends); err != nil {
		return err
	}
	actions := int(x.Inputs.Ends[rows-1])
	if actions < rows || actions > rows*x.Spec.Actions {
		return errors.New("the count of actions does not fit the rows")
	}
	x.Inputs.Observations, x.Values = make([]byte, rows*x.Spec.ObservationSize()), make([]float32, rows*x.Spec.Players)
	x.Inputs.Legal, x.Policy, x.Valued = make([]int32, actions), make([]float32, actions), slices.Repeat([]bool{true}, rows)
	for _, column := range x.Columns()[1:] {
		if err := read(column); err != nil {
			return err
		}
	}
	return nil
}
