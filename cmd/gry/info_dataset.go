package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/internal/decimal"
)

// maxAgentsShown bounds the table, for imported games have many players. JSON has them all.
const maxAgentsShown = 20

type datasetInfo struct {
	Kind   string   `json:"kind"`
	Game   string   `json:"game"`
	Agents []string `json:"agents"`
	Seed   uint64   `json:"seed"`
	// Labeller is left out unless the dataset is labelled.
	Labeller *datasets.Labeller `json:"labeller,omitempty"`
	datasets.Statistics
	MeanReturn []float64 `json:"mean_return"`
	Damaged    []string  `json:"damaged"`
}

func (a *app) surveyDataset(ctx context.Context, dir string) (*datasetInfo, error) {
	bar := a.newProgress()
	s, err := datasets.Survey(ctx, dir, func(done float64) { bar.update(done, "reading") })
	bar.close()
	if err != nil {
		return nil, err
	}
	info := &datasetInfo{Kind: "dataset", Game: s.Header.Game.Name, Agents: append([]string{}, s.Header.Agents...), Seed: s.Header.Seed, Labeller: s.Header.Labeller, Statistics: s}
	if len(info.Agents) == 0 { // as in a league or an import
		for _, standing := range s.ByAgent {
			info.Agents = append(info.Agents, standing.Agent)
		}
	}
	for _, seat := range s.BySeat {
		info.MeanReturn = append(info.MeanReturn, seat.Return.Mean)
	}
	info.Damaged = task.WarnOfState(dir, s.Summary, s.Damage, a.warn)
	return info, nil
}

func (d *datasetInfo) write(w io.Writer) {
	fmt.Fprintf(w, "A dataset of %s (rules version %d), with seed %d.\n\n", plain(d.Game), d.Header.Game.Version, d.Seed)
	episodes := grouped(d.Episodes)
	if d.Unfinished && d.Planned > d.Episodes {
		episodes += " of " + grouped(d.Planned)
	}
	if d.Labeller != nil {
		fmt.Fprintf(w, "Labelled by:\t%s, with seed %d\n", plain(d.Labeller.Agent), d.Labeller.Seed)
	}
	fmt.Fprintf(w, "Episodes:\t%s\n", episodes)
	writeDistinct(w, d.Diversity)
	fmt.Fprintf(w, "Steps:\t%s\nShards:\t%s\nSize:\t%s bytes\n", grouped(d.Steps), grouped(d.Shards), grouped(d.Bytes))
	if d.Episodes == 0 {
		return
	}
	fmt.Fprintf(w, "Length:\t%.0f to %.0f steps, mean %.1f, median %d\n", d.Length.Min, d.Length.Max, d.Length.Mean, d.MedianLength)
	var endings []string
	for _, name := range slices.Sorted(maps.Keys(d.Endings)) {
		endings = append(endings, grouped(d.Endings[name])+" "+name)
	}
	fmt.Fprintf(w, "Endings:\t%s\n\n\tGames\tWins\tDraws\tLosses\tTruncated\tMean return\tLowest\tHighest\n", strings.Join(endings, ", "))
	for seat, standing := range d.BySeat {
		writeStanding(w, fmt.Sprintf("Seat %d", seat), standing)
	}
	for _, standing := range d.ByAgent[:min(len(d.ByAgent), maxAgentsShown)] {
		writeStanding(w, plain(standing.Agent), standing)
	}
	if more := len(d.ByAgent) - maxAgentsShown; more > 0 {
		fmt.Fprintf(w, "and %s\n", counted(more, "more agent"))
	}
}

func writeDistinct(w io.Writer, d datasets.Diversity) {
	fmt.Fprintf(w, "Distinct:\t%s\n", distinctCount(d))
}

func distinctCount(d datasets.Diversity) string {
	if d.DistinctEstimated {
		return "an estimated " + grouped(d.DistinctEpisodes)
	}
	return grouped(d.DistinctEpisodes)
}

// warnOfDuplicates advises on recording only if the games come from self-play.
func (a *app) warnOfDuplicates(d datasets.Diversity, episodes int, selfplay bool) {
	if !d.Repetitive {
		return
	}
	remedy := "gry export --drop-duplicates exports one of each"
	if selfplay {
		remedy = "vary the games with --opening 8, more positions in --openings FILE, a network's temperature=1 or any agent's epsilon=0.05"
	}
	a.warn(fmt.Sprintf("duplicates leave only %[2]s distinct among the %[1]s episodes; %[3]s", grouped(episodes), distinctCount(d), remedy))
}

func writeStanding(w io.Writer, name string, s datasets.Standing) {
	decimal.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\t%.3f\t%.4g\t%.4g\n", name,
		grouped(s.Games), grouped(s.Wins), grouped(s.Draws), grouped(s.Losses), grouped(s.Truncated), s.Return.Mean, s.Return.Min, s.Return.Max)
}
