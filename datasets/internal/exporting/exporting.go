// Package exporting holds the refusals that all export formats share.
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
	if report.Episodes == 0 && len(f.Agents)+len(f.Seats)+len(f.Results)+len(f.Split) > 0 {
		return input.Errorf("no episode passes the filters")
	}
	return nil
}
