package league

import (
	"context"
	"iter"

	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/internal/matchjob"
)

// portable lists the players for a cluster, or says which cannot play there.
func portable(players []selfplay.Player) (*matchjob.Remote, error) {
	r := new(matchjob.Remote)
	for _, player := range players {
		if err := r.Agents.Add(player.Name, contentOf(player.ID), player.Agent); err != nil {
			return nil, err
		}
		r.Entrants = append(r.Entrants, player.ID)
	}
	return r, nil
}

func (s *season) playOnCluster(ctx context.Context, jobs iter.Seq[matchjob.Job], consume func(matchjob.Job, matchjob.Result) error) error {
	r, err := portable(s.players)
	if err != nil {
		return err
	}
	r.Format, r.Record = s.folder.Format, s.folder.Record
	return r.Stream(ctx, s.Cluster, s.Game, jobs, consume)
}
