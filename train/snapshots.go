package train

import (
	"slices"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/models"
)

// snapshot keeps the network as it is now, in a file and as a past self.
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
	if len(r.Snapshots) == 0 {
		r.past = nil // it held a stand-in for this one
	}
	r.Snapshots = append(r.Snapshots, r.Now.Steps)
	return r.addPast(r.net.Clone())
}

func (r *run) addPast(net *models.Network) error {
	agent, err := agents.Network(r.Game, net, 1)
	r.past, r.latest = append(r.past, agent), net
	r.past = r.past[max(0, len(r.past)-r.Config.PPO.PastSelves):]
	return err
}

// loadPast reads the past selves. Until there is one, and where none is
// ever used, the present network stands in.
func (r *run) loadPast() error {
	if len(r.Snapshots) == 0 || r.Config.PPO.PastShare == 0 && r.Config.PPO.Anchor == 0 {
		return r.addPast(r.net.Clone())
	}
	for _, steps := range r.Snapshots[max(0, len(r.Snapshots)-r.Config.PPO.PastSelves):] {
		net, err := catalog.LoadNetwork(r.dir.Snapshot(steps), r.Game.Spec(), r.Warn)
		if err != nil {
			return err
		}
		if err := r.addPast(net); err != nil {
			return err
		}
	}
	return nil
}
