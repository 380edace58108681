// Package models holds policy-and-value networks: how they are evaluated,
// trained and stored. It knows shapes, not games.
//
// A Network is a multilayer perceptron, or with Config.Channels and
// Config.Blocks a residual convolutional network. Either can be saved as a
// Checkpoint, or exported with Network.WriteONNX.
//
// A row is one observation, in bytes, with its legal actions. A network gives
// it a log-probability for each legal action, and Config.Values values.
// Illegal actions have no output at all.
//
// A Trainer runs on gorgonia's graph and gradients, and Network.Evaluate on the
// same kernels directly. With one kind of Kernels, a row's output has the same
// bits in both, at every batch length and position, and a training step has
// the same bits on any number of threads.
//
// Any number of goroutines may read a network at once (Evaluate, Clone, Save),
// but not while a Trainer steps it: act on a Clone.
package models
