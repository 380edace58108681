package train

import (
	"slices"

	"github.com/gry/gry/agents/catalog"
)

// snapshot keeps the network as it is now, in a file and for the algorithm.
func (r *run) snapshot() error {
	if slices.Contains(r.Snapshots, r.Now.Steps) {
		return nil
	}
	if err := r.checkFinite(); err != nil {
		return err
	}
	if err := saveCheckpoint(r.dir.Snapshot(r.Now.Steps), r.net, nil, r.meta()); err != nil {
		return err
	}
	r.Snapshots = append(r.Snapshots, r.Now.Steps)
	if r.plan.Snapshots > 0 {
		r.snapshots = append(latest(r.snapshots, r.plan.Snapshots-1), r.net.Clone())
	}
	return nil
}

// loadSnapshots reads those that the algorithm uses.
func (r *run) loadSnapshots() error {
	for _, steps := range latest(r.Snapshots, r.plan.Snapshots) {
		net, err := catalog.LoadNetwork(r.dir.Snapshot(steps), r.Game, r.Warn)
		if err != nil {
			return err
		}
		r.snapshots = append(r.snapshots, net)
	}
	return nil
}

func latest[T any](items []T, count int) []T { return items[max(0, len(items)-count):] }
