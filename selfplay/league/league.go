// Package league plays agents against each other and rates them.
//
// Every pair of agents meets in rounds. A round plays each seating of the pair
// on one deal and one opening, so that luck and the seat's advantage cancel.
// The nth round of every pair has the same deal, so deals, not games, are the
// samples behind every interval.
package league

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/resume"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/internal/matchjob"
	"github.com/gry/gry/selfplay/league/internal/store"
)

// Run plays the games that the league lacks, and rates all its agents. With
// Config.Out, the games that were played stay there whatever ends it.
func Run(ctx context.Context, cfg Config) (*Result, error) {
	if stored, err := GameOf(cfg.Out); cfg.Out != "" && err == nil {
		cfg.Game = resume.Game(cfg.Game, stored, cfg.Out, cfg.Warn)
	}
	if err := cfg.validate(); err != nil {
		return nil, err
	}
	t := &tournament{Config: cfg}
	// The dataset's header names no agents, for more may join; each episode names its own.
	folder, err := store.Open(cfg.Out, cfg.freshSettings(), datasets.NewHeader(cfg.Game, nil, cfg.Seed), t.applyConfig)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	t.folder = folder
	err = t.play(ctx)
	if err := errors.Join(err, folder.EndGames(err == nil)); err != nil {
		return nil, err
	}
	if err := t.measureExploitability(ctx); err != nil {
		return nil, err
	}
	if err := t.measureEndgames(ctx); err != nil {
		return nil, err
	}
	result, err := summarise(folder.ResultLog, cfg.Out)
	if err != nil {
		return nil, err
	}
	result.Played = t.played
	if cfg.Out != "" {
		err = result.save()
	}
	return result, err
}

// Load rates the league in dir as it stands, without playing or changing anything.
func Load(dir string) (*Result, error) {
	results, err := store.Read(dir)
	if err != nil {
		return nil, err
	}
	return summarise(results, dir)
}

// GameOf returns what the league in dir keeps of its game.
func GameOf(dir string) (env.Identity, error) {
	settings, err := store.ReadSettings(dir)
	return settings.Game, err
}

// Exists reports whether dir holds a league.
func Exists(dir string) bool { return store.Exists(dir) }

// tournament is one Run.
type tournament struct {
	Config
	folder *store.Folder
	// players are those available, with IDs that differ.
	players []selfplay.Player
	played  int
}

var errDecided = errors.New("the sequential test has ended")

func (t *tournament) play(ctx context.Context) error {
	has, err := t.unfinished(ctx)
	if err != nil {
		return err
	}
	var test *sprtRun
	if t.SPRT != nil {
		test = newSPRTRun(t.folder.ResultLog)
		if test.update(t.folder.ResultLog, matchjob.Result{}) {
			return nil
		}
	}
	total := 0
	for _, episodes := range has {
		total += t.Games - episodes
	}
	if total > 0 {
		t.warnOfCrowding()
		if err := t.refreshReport(); err != nil {
			return err
		}
	}
	play := t.playHere
	if t.Cluster != nil && total > 0 {
		play = t.playOnCluster
	}
	err = play(ctx, t.withTime(t.withOpenings(matchjob.Missing(has, t.Games, t.jobSize()))), func(_ matchjob.Job, played matchjob.Result) error {
		decided := test != nil && test.update(t.folder.ResultLog, played)
		if decided {
			played.Cut(test.episodes() - played.From)
		}
		if err := t.folder.Add(played); err != nil {
			return err
		}
		t.played += len(played.Outcomes)
		if t.Progress != nil {
			t.Progress(t.played, total)
		}
		if decided {
			return errDecided
		}
		return nil
	})
	if errors.Is(err, errDecided) {
		return nil
	}
	return err
}

func (t *tournament) playHere(ctx context.Context, jobs iter.Seq[matchjob.Job], consume func(matchjob.Job, matchjob.Result) error) error {
	newWorker := func() func(context.Context, matchjob.Job) (matchjob.Result, error) {
		w := matchjob.NewWorker(t.Game, t.folder.Format, t.players, t.folder.Record)
		w.Tablebase = t.Tablebase
		return w.Play
	}
	// One slow agent's jobs may lie as many jobs apart as there are agents.
	return actor.StreamAhead(ctx, jobs, t.Workers, maxAgents, newWorker, consume)
}

// unfinished returns the episodes so far of each pairing that lacks some and
// whose agents are available, or can be recalled. It also recalls those that lack their endgames.
func (t *tournament) unfinished(ctx context.Context) (map[matchjob.Pairing]int, error) {
	has, wanted := map[matchjob.Pairing]int{}, map[string]bool{}
	for _, pairing := range scheduled(t.folder.Settings) {
		if episodes := len(t.folder.Outcomes[pairing]); episodes < t.Games {
			has[pairing], wanted[pairing.A], wanted[pairing.B] = episodes, true, true
		}
	}
	available := map[string]bool{"": true}
	for _, player := range t.players {
		available[player.ID] = true
	}
	for _, entrant := range t.folder.Entrants {
		if (wanted[entrant.ID] || t.lacksEndgames(entrant)) && !available[entrant.ID] {
			available[entrant.ID] = t.recall(ctx, entrant)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
	}
	maps.DeleteFunc(has, func(p matchjob.Pairing, _ int) bool { return !available[p.A] || !available[p.B] })
	return has, nil
}

// recall tries to add an earlier entrant to the players.
func (t *tournament) recall(ctx context.Context, entrant store.Entrant) bool {
	if t.Recall == nil || entrant.Replaced > 0 {
		return false
	}
	player, err := t.reopen(ctx, entrant.Name)
	if id := contentOf(entrant.ID); err != nil && id != entrant.Name {
		// The name may be a mere label, where the ID is a name that Recall knows.
		if known, failure := t.reopen(ctx, id); failure == nil && known.ID == id {
			player, err = known, nil
		}
	}
	if err == nil && cmp.Or(player.ID, entrant.Name) != contentOf(entrant.ID) {
		err = errors.New("it has changed since; name it to enter it anew")
	}
	if err != nil {
		if ctx.Err() == nil {
			t.warn(fmt.Sprintf("%s keeps its games but plays no more: %v", input.Quote(entrant.Name), err))
		}
		return false
	}
	t.players = append(t.players, selfplay.Player{Name: entrant.Label(), Agent: player.Agent, ID: entrant.ID})
	return true
}

// reopen starts no program, for the name comes from a folder that may be someone else's.
func (t *tournament) reopen(ctx context.Context, name string) (selfplay.Player, error) {
	if parsed, err := option.Parse(name); err == nil && parsed.Has("cmd") {
		return selfplay.Player{}, errors.New("it starts a program, so it plays only when it is named")
	}
	return t.Recall(ctx, name)
}

// scheduled returns the pairings that are to be played.
func scheduled(settings store.Settings) (pairings []matchjob.Pairing) {
	entrants := settings.Entrants
	if settings.Test != nil {
		entrants = entrants[:2]
	}
	for i, a := range entrants {
		if settings.Seats == 1 {
			pairings = append(pairings, matchjob.Pairing{A: a.ID})
			continue
		}
		for _, b := range entrants[:i] {
			if slices.Contains([]string{"", a.ID, b.ID}, settings.Challenger) {
				pairings = append(pairings, matchjob.Pair(a.ID, b.ID))
			}
		}
	}
	return pairings
}

// jobSize makes jobs large enough to batch a network, and many enough to share
// out slow searches. It fixes the order of recorded games, so it depends neither
// on the workers nor on what has been played.
func (t *tournament) jobSize() int {
	const minJobs, maxEpisodes, testRounds = 64, 32, 4
	size := t.folder.RoundSize()
	if t.folder.Timed { // its games are slow, and are not batched
		return size
	}
	if t.SPRT != nil {
		return size * testRounds
	}
	episodes := min(t.Games*len(scheduled(t.folder.Settings))/minJobs, maxEpisodes)
	return size * max(1, episodes/size)
}
