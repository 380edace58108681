package models

// Quantize returns a snapshot of n for inference, which later training does not
// change. It has a method Config() Config.
func (n *Network) Quantize() Evaluator { return n.Clone() }
