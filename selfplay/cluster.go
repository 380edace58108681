package selfplay

import (
	"context"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/selfplay/internal/recordjob"
	"github.com/gry/gry/selfplay/internal/roster"
)

// Cluster has games played on other machines. Package selfplay/cluster opens one,
// and nothing else can implement it.
type Cluster interface{ sealed }

type sealed = remote.Cluster

func (cfg Config) playOnCluster(ctx context.Context, header datasets.Header, first int, consume func(recordjob.Result) error) error {
	var agents roster.Roster
	for _, player := range cfg.Players {
		if err := agents.Add(player.Name, player.ID, player.Agent); err != nil {
			return err
		}
	}
	agents.Names = header.Agents
	run, err := recordjob.Begin(ctx, cfg.Cluster, cfg.Game, cfg.Seed, cfg.openings(), &agents)
	if err != nil {
		return err
	}
	defer run.End()
	sizer := newJobSizer(first, cfg.Episodes, run.Threads)
	return recordjob.Stream(ctx, run, header.Players, sizer.jobs, func(_ recordjob.Job, r recordjob.Result) error {
		sizer.observe(r)
		return consume(r)
	})
}
