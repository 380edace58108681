// Package roster sends agents to workers. An agent travels as its ID, which
// the catalogue can build it from, and its network as a file named by its digest.
package roster

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/models"
)

// Roster lists a run's agents.
type Roster struct {
	Names, IDs []string
	networks   []*models.Network
}

// Add enters a player, or says why no worker could build it.
func (r *Roster) Add(name, id string, agent env.Agent) error {
	parsed, err := option.Parse(id)
	var net *models.Network
	if holder, ok := agent.(interface{ Network() *models.Network }); ok {
		net = holder.Network()
	}
	switch known := slices.ContainsFunc(catalog.Kinds(), func(k catalog.Kind) bool { return k.Name == parsed.Base }); {
	case parsed.Has("cmd"):
		return input.Errorf("the agent %s cannot play on a cluster: it is a program, and workers start none", input.Quote(name))
	case err != nil || !known || parsed.Has("path") != (net != nil),
		net != nil && !slices.Contains(parsed.Pairs, option.Pair{Key: "path", Value: net.Digest()}):
		return input.Errorf("the agent %s cannot play on a cluster: workers build only the catalogue's agents, from the IDs that it gives them", input.Quote(name))
	case net != nil:
		r.networks = append(r.networks, net)
	}
	r.Names, r.IDs = append(r.Names, name), append(r.IDs, id)
	return nil
}

// Files returns the networks, for a plan.
func (r *Roster) Files() (files map[string][]byte, err error) {
	files = map[string][]byte{}
	for _, net := range r.networks {
		if files[net.Digest()], err = (&models.Checkpoint{Network: net}).MarshalBinary(); err != nil {
			return nil, err
		}
	}
	return files, nil
}

var isDigest = regexp.MustCompile(`^[0-9a-f]+$`).MatchString

// Build makes the agents on a worker. It starts no program, and opens no path.
func (r *Roster) Build(ctx context.Context, a remote.Assignment) ([]env.Agent, error) {
	fetched := map[string]*models.Network{}
	opener := &catalog.Opener{Game: a.Game, Confined: true, Networks: func(digest string) (*models.Network, error) {
		if !isDigest(digest) {
			return nil, fmt.Errorf("%s is no network's digest, and a worker opens no path", input.Quote(digest))
		}
		if fetched[digest] != nil {
			return fetched[digest], nil
		}
		var checkpoint models.Checkpoint
		data, err := a.File(ctx, digest)
		if err == nil {
			err = checkpoint.UnmarshalBinary(data)
		}
		fetched[digest] = checkpoint.Network
		return checkpoint.Network, err
	}}
	var agents []env.Agent
	for _, id := range r.IDs {
		agent, err := opener.Open(ctx, id)
		if err != nil {
			return nil, err
		}
		agents = append(agents, agent)
	}
	return agents, nil
}
