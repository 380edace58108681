package subset

import (
	"context"
	"maps"
	"slices"

	"github.com/gry/gry/internal/input"
)

// maxAgents bounds a list of names, for imported games have many players.
const maxAgents = 50

// findAgents fills Agents in. Leagues and imports name theirs only in their episodes.
func (s *Source) findAgents(ctx context.Context) error {
	if len(s.Header.Agents) > 0 {
		s.Agents = s.Header.Agents
		return nil
	}
	s.Agents = []string{}
	for pick, err := range (&Subset{Sources: []Source{*s}}).Picks(ctx) {
		if err != nil {
			return err
		}
		for _, name := range pick.Agents {
			at, found := slices.BinarySearch(s.Agents, name)
			if found || name == "" {
				continue
			}
			s.MoreAgents = len(s.Agents) == maxAgents
			if s.MoreAgents {
				return nil
			}
			s.Agents = slices.Insert(s.Agents, at, name)
		}
	}
	return nil
}

// checkAgents refuses a name that no source knows, since a typo in one of
// several names would go unnoticed.
func (s *Subset) checkAgents(ctx context.Context) error {
	known := map[string]bool{}
	for _, source := range s.Sources {
		for _, name := range source.Agents {
			known[name] = true
		}
	}
	missing := slices.DeleteFunc(slices.Clone(s.Filter.Agents), func(name string) bool { return known[name] })
	if len(missing) == 0 {
		return nil
	}
	for pick, err := range (&Subset{Sources: s.Sources}).Picks(ctx) {
		if err != nil {
			return err
		}
		for _, name := range pick.Agents {
			missing = slices.DeleteFunc(missing, func(m string) bool { return m == name })
			if len(missing) == 0 {
				return nil
			}
			if len(known) < maxAgents {
				known[name] = true
			}
		}
	}
	return input.Unknown("agent", missing[0], slices.Sorted(maps.Keys(known)))
}
