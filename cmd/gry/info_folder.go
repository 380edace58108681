package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/selfplay/league"
)

func (a *app) folderInfo(ctx context.Context, dir string) error {
	switch file, err := os.Stat(dir); {
	case err != nil:
		return input.Errorf("cannot read %s: %w", dir, safefile.Cause(err))
	case !file.IsDir() && !strings.HasPrefix(file.Name(), "shard-"): // a checkpoint would be taken for a damaged shard
		return input.Errorf("%s is a file; give the folder of a dataset, run or league", dir)
	}
	if run := rundir.Dir(dir); run.IsRun() {
		return a.runInfo(ctx, run)
	}
	if league.Exists(dir) {
		return a.leagueInfo(ctx, dir)
	}
	if tablebase.Exists(dir) {
		return a.tablebaseInfo(dir)
	}
	info, err := a.surveyDataset(ctx, dir)
	if err != nil {
		return err
	}
	a.warnOfDuplicates(info.Diversity, info.Episodes, len(info.Header.Agents) > 0)
	return a.print(info, info.write)
}

type runInfo struct {
	Kind       string  `json:"kind"`
	Game       string  `json:"game"`
	Algorithm  string  `json:"algorithm"`
	Episodes   int     `json:"episodes"`
	Steps      int     `json:"steps"`
	Seconds    float64 `json:"seconds"`
	Parameters int     `json:"parameters"`
	Snapshots  int     `json:"snapshots"`
	Bytes      int64   `json:"bytes"`
	// Metrics holds the last value of each measurement.
	Metrics  map[string]float64 `json:"metrics"`
	Recorded *datasetInfo       `json:"recorded"`
	SelfPlay *datasetInfo       `json:"selfplay"`
}

func (a *app) runInfo(ctx context.Context, run rundir.Dir) error {
	checkpoint, err := catalog.LoadCheckpoint(string(run))
	if err != nil {
		return err
	}
	meta := rundir.ParseMeta(checkpoint.Meta)
	info := runInfo{
		Kind: "run", Game: meta.Game.Name, Algorithm: meta.Algorithm, Episodes: meta.Episodes, Steps: meta.Steps, Seconds: meta.Seconds,
		Parameters: checkpoint.Network.Parameters(), Bytes: folderBytes(string(run)), Metrics: lastMetrics(run),
	}
	snapshots, _ := os.ReadDir(filepath.Dir(run.Snapshot(0))) // a young run has none
	info.Snapshots = len(slices.DeleteFunc(snapshots, func(file os.DirEntry) bool { return filepath.Ext(file.Name()) != ".gry" }))
	if info.Recorded, err = a.surveyGames(ctx, run.Games()); err != nil {
		return err
	}
	if info.SelfPlay, err = a.surveyGames(ctx, run.SelfPlay()); err != nil {
		return err
	}
	return a.print(info, info.write)
}

type leagueInfo struct {
	Kind string `json:"kind"`
	*league.Result
	Bytes    int64        `json:"bytes"`
	Recorded *datasetInfo `json:"recorded"`
}

func (a *app) leagueInfo(ctx context.Context, dir string) error {
	result, err := league.Load(dir)
	if err != nil {
		return err
	}
	info := leagueInfo{Kind: "league", Result: result, Bytes: folderBytes(dir)}
	if result.Dataset != "" {
		if info.Recorded, err = a.surveyGames(ctx, result.Dataset); err != nil {
			return err
		}
	}
	return a.print(info, func(w io.Writer) {
		fmt.Fprintf(w, "A league of %s, with seed %d.\n\n", plain(result.Game), result.Seed)
		fmt.Fprintf(w, "Agents:\t%s\nGames:\t%s\n", grouped(len(result.Ratings)), grouped(result.Games))
		if result.MissingGames > 0 {
			fmt.Fprintf(w, "Missing games:\t%s\n", grouped(result.MissingGames))
		}
		fmt.Fprintf(w, "Size:\t%s bytes\n\n", grouped(info.Bytes))
		writeLeague(w, result)
		info.Recorded.writeAsPart(w, "Its games")
	})
}

// surveyGames returns nil for games that are absent or, with a warning, unreadable.
func (a *app) surveyGames(ctx context.Context, dir string) (*datasetInfo, error) {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	info, err := a.surveyDataset(ctx, dir)
	if input.Caused(err) {
		a.warn(err.Error())
		return nil, nil
	}
	return info, err
}

func lastMetrics(run rundir.Dir) map[string]float64 {
	last := map[string]float64{}
	for key, points := range run.Curves() {
		last[key] = points[len(points)-1].Value
	}
	return last
}

// folderBytes leaves out what cannot be read, such as a file just renamed.
func folderBytes(dir string) (total int64) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				total += info.Size()
			}
		}
		return nil
	})
	return total
}

func (r runInfo) write(w io.Writer) {
	fmt.Fprintf(w, "A run of %s on %s.\n\n", plain(r.Algorithm), plain(r.Game))
	fmt.Fprintf(w, "Steps:\t%s, in %.1f s\nEpisodes:\t%s\n", grouped(r.Steps), r.Seconds, grouped(r.Episodes))
	fmt.Fprintf(w, "Parameters:\t%s\nSnapshots:\t%s\nSize:\t%s bytes\n", grouped(r.Parameters), grouped(r.Snapshots), grouped(r.Bytes))
	if len(r.Metrics) > 0 {
		fmt.Fprintln(w, "\nLatest measurements")
	}
	for _, key := range slices.Sorted(maps.Keys(r.Metrics)) {
		fmt.Fprintf(w, "  %s\t%.4g\n", plain(key), r.Metrics[key])
	}
	r.Recorded.writeAsPart(w, "Its sample games")
	r.SelfPlay.writeAsPart(w, "Its self-play games")
}

func (d *datasetInfo) writeAsPart(w io.Writer, title string) {
	if d != nil {
		fmt.Fprintf(w, "\n%s: ", title)
		d.write(w)
	}
}
