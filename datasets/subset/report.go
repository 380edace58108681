package subset

import (
	"context"
	"maps"
	"slices"

	"github.com/gry/gry/internal/input"
)

// Count is an amount of data.
type Count struct {
	Episodes int `json:"episodes"`
	Steps    int `json:"steps"`
}

// Report counts what an export wrote.
type Report struct {
	Count
	// Splits holds each split that has an episode.
	Splits map[Split]Count `json:"splits,omitempty"`
	// MinariEpisodes is set by the Minari export, which writes one for each seat.
	MinariEpisodes int `json:"minari_episodes,omitempty"`
}

// Add counts more of a split.
func (r *Report) Add(split Split, more Count) {
	if more == (Count{}) {
		return
	}
	if r.Splits == nil {
		r.Splits = map[Split]Count{}
	}
	r.Count, r.Splits[split] = r.plus(more), r.Splits[split].plus(more)
}

func (c Count) plus(more Count) Count { return Count{c.Episodes + more.Episodes, c.Steps + more.Steps} }

// CheckOneSplit refuses a filter that lets both splits pass, for an output that is one file.
func (s *Subset) CheckOneSplit(out string) error {
	if len(s.Filter.Splits()) > 1 {
		return input.Errorf("the one file %s cannot hold both splits; choose the split train or test", out)
	}
	return nil
}

// CheckFound refuses the report of an export whose filter let nothing pass.
func (s *Subset) CheckFound(report Report) error {
	f := s.Filter
	if report.Episodes == 0 && len(f.Agents)+len(f.Seats)+len(f.Results)+len(f.Split) > 0 {
		return input.Errorf("no episode passes the filters")
	}
	return nil
}

// checkAgents refuses a name that no source knows, since a slip in one of
// several names would go unnoticed. Imported games name their players only in
// their episodes.
func (s *Subset) checkAgents(ctx context.Context) error {
	const mostOffered = 50 // the error may list them all
	known := map[string]bool{}
	for _, source := range s.Sources {
		for _, name := range source.Header.Agents {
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
			if missing = slices.DeleteFunc(missing, func(m string) bool { return m == name }); len(missing) == 0 {
				return nil
			}
			if len(known) < mostOffered {
				known[name] = true
			}
		}
	}
	return input.Unknown("agent", missing[0], slices.Sorted(maps.Keys(known)))
}
