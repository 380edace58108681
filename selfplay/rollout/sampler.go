package rollout

import (
	"sync"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/netio"
	"github.com/gry/gry/models"
)

// evaluation is the scratch of one call of an evaluator.
type evaluation struct {
	in  models.Batch
	out models.Output
}

var evaluations = sync.Pool{New: func() any { return new(evaluation) }}

func (e *evaluation) run(evaluator models.Evaluator, players int) error {
	if err := evaluator.Evaluate(&e.in, &e.out); err != nil {
		return err
	}
	return e.out.Check(&e.in, players)
}

func (e *evaluation) values(row, observer, players int) (values Values) {
	for seat := range players {
		values[seat] = e.out.Values[row*players+netio.ValueIndex(seat, observer, players)]
	}
	return values
}

// sampler draws from the evaluator's own probabilities, which spares the
// exponentials that a temperature takes.
type sampler struct {
	spec      *env.Spec
	evaluator models.Evaluator
}

func (s *sampler) Act(batch []*env.Decision) error {
	e := evaluations.Get().(*evaluation)
	defer evaluations.Put(e)
	e.in.Reset()
	for _, d := range batch {
		e.in.Append(d.Observation, d.Legal)
	}
	if err := e.run(s.evaluator, s.spec.Players); err != nil {
		return err
	}
	for row, d := range batch {
		from, to := e.in.Span(row)
		d.Policy = append(d.Policy, e.out.Probs[from:to]...)
		d.Action = d.Legal[netio.Sample(d.Policy, d.Rand)]
		values := e.values(row, d.Seat, s.spec.Players)
		for _, value := range values[:s.spec.Players] {
			d.Values = append(d.Values, value*float32(s.spec.ReturnScale))
		}
	}
	return nil
}
