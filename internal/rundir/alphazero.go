package rundir

// Replay is the folder of AlphaZero's replay buffer.
func (d Dir) Replay() string { return d.join("replay") }

// SelfPlay is the dataset of the games that AlphaZero played in training.
func (d Dir) SelfPlay() string { return d.join("selfplay") }
