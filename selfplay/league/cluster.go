package league

import (
	"context"
	"iter"

	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/internal/matchjob"
)

// remotePlayers lists the players for a cluster, or says which cannot play there.
func remotePlayers(players []selfplay.Player) (*matchjob.Remote, error) {
	r := new(matchjob.Remote)
	for _, player := range players {
		if err := r.Agents.Add(player.Name, contentOf(player.ID), player.Agent); err != nil {
			return nil, err
		}
		r.Entrants = append(r.Entrants, player.ID)
	}
	return r, nil
}

func (t *tournament) playOnCluster(ctx context.Context, jobs iter.Seq[matchjob.Job], consume func(matchjob.Job, matchjob.Result) error) error {
	r, err := remotePlayers(t.players)
	if err != nil {
		return err
	}
	r.Format, r.Record = t.folder.Format, t.folder.Record
	return r.Stream(ctx, t.Cluster, t.Game, jobs, consume)
}
