// Package formats holds the versions of what workers and coordinators exchange.
package formats

const (
	// Trajectories is the newest version of a dataset's blocks, shards and manifest.
	Trajectories = 2
	// Checkpoint is the version of a network's file.
	Checkpoint = 1
	// Jobs is the version of plans, jobs and results. It also rises with any
	// change to how the catalogue's agents or the rollouts' learners act.
	Jobs = 7
)
