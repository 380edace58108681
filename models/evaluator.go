package models

// Evaluator turns a batch of observations and legal actions into policies and
// values. A [Network] is one. Agents, searches and self-play ask for no more.
type Evaluator interface {
	// Evaluate fills out for every row of b, and keeps neither. It must be safe
	// for concurrent use. Games repeat exactly if a row's answer depends on
	// that row alone.
	Evaluate(b *Batch, out *Output) error
}
