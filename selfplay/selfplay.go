// Package selfplay plays agents against each other on all cores, and records
// the games as a dataset. It also labels a dataset's games with another agent.
package selfplay

import (
	"cmp"
	"context"
	"errors"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/internal/opening"
	"github.com/gry/gry/selfplay/internal/recordjob"
)

// Player is an agent, and the name under which its games are recorded.
type Player struct {
	Name  string
	Agent env.Agent
	// ID stands for the agent's content: players with one ID play alike, whatever
	// their names. If it is empty, Name serves, except on a cluster, which needs
	// the ID that agents/catalog gives.
	ID string
}

// Config describes a run.
type Config struct {
	Game env.Game
	// Players holds one player, who takes every seat, or one for each seat.
	Players []Player
	// Episodes is how many the dataset is to hold.
	Episodes int
	// Seed fixes the run: episode i is reset with env.EpisodeSeed(Seed, i).
	Seed uint64
	// Openings, if set, holds the positions of an [env.Positioner] at which the
	// episodes start, in turn, in an order that follows from Seed.
	Openings []string
	// Opening is the number of random steps that open each episode.
	Opening int
	// Workers is the number of threads, or 0 for all cores. It changes no episode.
	Workers int
	// Cluster, if set, plays the games in place of this machine.
	Cluster Cluster
	// Out is the dataset's folder, which must be new or empty unless Resume is set.
	Out string
	// Resume completes or extends the dataset in Out, to the same episodes as an
	// unbroken run. Game, Players, Seed and the openings must be those that began it.
	// It keeps its version of the rules.
	Resume bool
	// Progress, if set, is called with the totals so far, on Record's goroutine.
	Progress func(episodes, steps int)
}

// Result sums up the episodes that the dataset holds.
type Result struct {
	Episodes, Steps int
	datasets.Diversity
	// Resumed counts the episodes that were there before.
	Resumed int
	// Truncated counts the episodes that a limit ended.
	Truncated int
	// MeanReturn is held by seat.
	MeanReturn []float64
	// Bytes is the size of the shards.
	Bytes int64
}

// Record plays and stores the run. If ctx is cancelled or anything fails, the
// episodes stored so far stay as a valid, unfinished dataset, and their Result
// comes with the error.
func Record(ctx context.Context, cfg Config) (Result, error) {
	if err := cfg.check(); err != nil {
		return Result{}, err
	}
	open := datasets.Create
	if cfg.Resume {
		open = datasets.Append
		if stored, err := datasets.Open(cfg.Out); err == nil { // Append reports any error
			cfg.Game = env.Continued(cfg.Game, stored.Header().Game)
		}
	}
	writer, err := open(cfg.Out, cfg.header())
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = writer.Close() }() // for a refusal, or a panic in Progress
	var distinct datasets.DistinctCounter
	before, err := cfg.recorded(ctx, writer, &distinct)
	if err == nil {
		err = writer.Plan(cfg.Episodes)
	}
	if err != nil {
		return Result{}, err
	}

	header := writer.Header() // with the names that the first run gave
	play := cfg.playHere
	if cfg.Cluster != nil {
		play = cfg.playOnCluster
	}
	written, saved := before, before // a failed write loses the difference
	err = play(ctx, header, before.episodes, func(r recordjob.Result) error {
		err := writer.WriteBlocks(r.Blocks...)
		if onDisk := writer.Summary().Episodes - written.episodes; onDisk > 0 {
			saved = written.plus(r.Outcomes[:onDisk])
		}
		written = written.plus(r.Outcomes)
		for _, fingerprint := range r.Fingerprints {
			distinct.Add(fingerprint)
		}
		if err == nil && cfg.Progress != nil {
			cfg.Progress(written.episodes, written.steps)
		}
		return err
	})
	if err == nil {
		err = writer.Finish()
	} else if closeErr := writer.Close(); closeErr != nil {
		err = errors.Join(err, closeErr)
	}
	if writer.Summary().Episodes == written.episodes {
		saved = written
	}
	result := saved.result(header.Players, writer.Summary().Bytes)
	result.Resumed, result.Diversity = before.episodes, distinct.Diversity()
	if saved.episodes < written.episodes { // the count includes episodes that were lost
		result.DistinctEpisodes, result.DistinctEstimated = min(result.DistinctEpisodes, saved.episodes), true
	}
	return result, err
}

func (cfg Config) check() error {
	if cfg.Game == nil {
		return input.Errorf("self-play needs a game")
	}
	switch spec := cfg.Game.Spec(); {
	case len(cfg.Players) != 1 && spec.Players == 1:
		return input.Errorf("%s has one seat, so it takes one agent, not %d", spec.Name, len(cfg.Players))
	case len(cfg.Players) != 1 && len(cfg.Players) != spec.Players:
		return input.Errorf("%s takes one agent, or one for each of its %s, not %d", spec.Name, decimal.Count(spec.Players, "seat"), len(cfg.Players))
	case cfg.Episodes < 1:
		return input.Errorf("the number of episodes must be at least 1, not %d", cfg.Episodes)
	}
	for _, player := range cfg.Players {
		if player.Agent == nil {
			return input.Errorf("the player %s has no agent", input.Quote(player.Name))
		}
	}
	if err := cmp.Or(cfg.Game.Spec().Validate(), threads.Check(cfg.Workers)); err != nil {
		return err
	}
	return opening.Check(cfg.Game, cfg.Openings, cfg.Opening)
}

func (cfg Config) openings() recordjob.Openings {
	return recordjob.Openings{Starts: opening.Shuffle(cfg.Game, cfg.Openings, cfg.Seed), Steps: cfg.Opening}
}

func (cfg Config) header() datasets.Header {
	header := datasets.NewHeader(cfg.Game, nil, cfg.Seed)
	for _, player := range cfg.Players {
		header.Agents = append(header.Agents, player.Name)
		header.AgentIDs = append(header.AgentIDs, cmp.Or(player.ID, player.Name))
	}
	return header
}

func (cfg Config) playHere(ctx context.Context, header datasets.Header, first int, consume func(recordjob.Result) error) error {
	agents := make([]env.Agent, len(cfg.Players))
	for i, player := range cfg.Players {
		agents[i] = player.Agent
	}
	workers := max(1, min(threads.Count(cfg.Workers), cfg.Episodes-first))
	sizer := newJobSizer(first, cfg.Episodes, func() int { return workers })
	openings := cfg.openings()
	newWorker := func() func(context.Context, recordjob.Job) (recordjob.Result, error) {
		w := recordjob.NewWorker(cfg.Game, header, openings, agents)
		return func(ctx context.Context, job recordjob.Job) (recordjob.Result, error) {
			r, err := w.Play(ctx, job)
			sizer.observe(r)
			return r, err
		}
	}
	return actor.Stream(ctx, sizer.jobs, workers, newWorker, func(_ recordjob.Job, r recordjob.Result) error { return consume(r) })
}
