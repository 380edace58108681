// Package exporting holds the refusals and the counting that all export formats share.
package exporting

import (
	"github.com/gry/gry/datasets/subset"
	"github.com/gry/gry/internal/input"
)

// CheckOneSplit refuses a filter that lets both splits pass, for an output that is one file.
func CheckOneSplit(f subset.Filter, out string) error {
	if len(f.Splits()) > 1 {
		return input.Errorf("the one file %s cannot hold both splits; choose the split train or test", out)
	}
	return nil
}

// CheckFound refuses the report of an export whose filter let nothing pass.
func CheckFound(f subset.Filter, report subset.Report) error {
	switch {
	case report.Episodes > 0 || len(f.Agents)+len(f.Seats)+len(f.Results)+len(f.Split) == 0:
		return nil
	case report.Moved > 0:
		return input.Errorf("no episode passes the filters: duplicates stay in one split, and all fell into the other")
	}
	return input.Errorf("no episode passes the filters")
}

// Count adds more of a split to a report.
func Count(r *subset.Report, split subset.Split, more subset.Count) {
	if more == (subset.Count{}) {
		return
	}
	if r.Splits == nil {
		r.Splits = map[subset.Split]subset.Count{}
	}
	plus := func(c subset.Count) subset.Count {
		return subset.Count{Episodes: c.Episodes + more.Episodes, Steps: c.Steps + more.Steps}
	}
	r.Count, r.Splits[split] = plus(r.Count), plus(r.Splits[split])
}
