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
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/internal/matchjob"
	"github.com/gry/gry/selfplay/league/internal/store"
)

// Run plays the games that the league lacks, and rates all its agents. With
// Config.Out, the games that were played stay there whatever ends it.
func Run(ctx context.Context, cfg Config) (*Result, error) {
	if err := cfg.validate(); err != nil {
		return nil, err
	}
	s := &season{Config: cfg}
	// The dataset's header names no agents, for more may join; each episode names its own.
	folder, err := store.Open(cfg.Out, cfg.freshSettings(), datasets.NewHeader(cfg.Game, nil, cfg.Seed), s.settle)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	s.folder = folder
	err = s.play(ctx)
	if err := errors.Join(err, folder.EndGames(err == nil)); err != nil {
		return nil, err
	}
	if err := s.measureExploitability(ctx); err != nil {
		return nil, err
	}
	result, err := summarise(folder.Book, cfg.Out)
	if err != nil {
		return nil, err
	}
	result.Played = s.played
	if cfg.Out != "" {
		err = result.save()
	}
	return result, err
}

// Load rates the league in dir as it stands, without playing or changing anything.
func Load(dir string) (*Result, error) {
	book, err := store.Read(dir)
	if err != nil {
		return nil, err
	}
	return summarise(book, dir)
}

// Exists reports whether dir holds a league.
func Exists(dir string) bool { return store.Exists(dir) }

// season is one Run.
type season struct {
	Config
	folder *store.Folder
	// players are those at hand, with IDs that differ.
	players []selfplay.Player
	played  int
}

var errSettled = errors.New("the sequential test has ended")

func (s *season) play(ctx context.Context) error {
	has, err := s.unfinished(ctx)
	if err != nil {
		return err
	}
	var test *sequence
	if s.SPRT != nil {
		test = newSequence(s.folder.Book)
		if test.follow(s.folder.Book, matchjob.Result{}) {
			return nil
		}
	}
	total := 0
	for _, episodes := range has {
		total += s.Games - episodes
	}
	play := s.playHere
	if s.Cluster != nil && total > 0 {
		play = s.playOnCluster
	}
	err = play(ctx, matchjob.Missing(has, s.Games, s.jobSize()), func(_ matchjob.Job, played matchjob.Result) error {
		settled := test != nil && test.follow(s.folder.Book, played)
		if settled {
			played.Cut(test.episodes() - played.From)
		}
		if err := s.folder.Add(played); err != nil {
			return err
		}
		s.played += len(played.Outcomes)
		if s.Progress != nil {
			s.Progress(s.played, total)
		}
		if settled {
			return errSettled
		}
		return nil
	})
	if errors.Is(err, errSettled) {
		return nil
	}
	return err
}

func (s *season) playHere(ctx context.Context, jobs iter.Seq[matchjob.Job], consume func(matchjob.Job, matchjob.Result) error) error {
	newWorker := func() func(context.Context, matchjob.Job) (matchjob.Result, error) {
		return matchjob.NewWorker(s.Game, s.folder.Format, s.players, s.folder.Record).Play
	}
	// One slow agent's jobs may lie a whole roster apart. Recorded games are too large to hold so many.
	ahead := mostAgents
	if s.folder.Record {
		ahead = 16
	}
	return actor.StreamAhead(ctx, jobs, s.Workers, ahead, newWorker, consume)
}

// unfinished returns the episodes so far of each pairing that lacks some and
// whose agents are at hand, or can be recalled.
func (s *season) unfinished(ctx context.Context) (map[matchjob.Pairing]int, error) {
	has, wanted := map[matchjob.Pairing]int{}, map[string]bool{}
	for _, pairing := range scheduled(s.folder.Settings) {
		if episodes := len(s.folder.Outcomes[pairing]); episodes < s.Games {
			has[pairing], wanted[pairing.A], wanted[pairing.B] = episodes, true, true
		}
	}
	atHand := map[string]bool{"": true}
	for _, player := range s.players {
		atHand[player.ID] = true
	}
	for _, entrant := range s.folder.Entrants {
		if wanted[entrant.ID] && !atHand[entrant.ID] {
			atHand[entrant.ID] = s.recall(ctx, entrant)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
	}
	maps.DeleteFunc(has, func(p matchjob.Pairing, _ int) bool { return !atHand[p.A] || !atHand[p.B] })
	return has, nil
}

// recall tries to add an earlier entrant to the players.
func (s *season) recall(ctx context.Context, entrant store.Entrant) bool {
	if s.Recall == nil || entrant.Replaced > 0 {
		return false
	}
	player, err := s.reopen(ctx, entrant.Name)
	if id := contentOf(entrant.ID); err != nil && id != entrant.Name {
		// The name may be a mere label, where the ID is a name that Recall knows.
		if known, failure := s.reopen(ctx, id); failure == nil && known.ID == id {
			player, err = known, nil
		}
	}
	if err == nil && cmp.Or(player.ID, entrant.Name) != contentOf(entrant.ID) {
		err = errors.New("it has changed since; name it to enter it anew")
	}
	if err != nil {
		if ctx.Err() == nil {
			s.warn(fmt.Sprintf("%s keeps its games but plays no more: %v", input.Quote(entrant.Name), err))
		}
		return false
	}
	s.players = append(s.players, selfplay.Player{Name: entrant.Name, Agent: player.Agent, ID: entrant.ID})
	return true
}

// reopen starts no program, for the name comes from a folder that may be someone else's.
func (s *season) reopen(ctx context.Context, name string) (selfplay.Player, error) {
	if parsed, err := option.Parse(name); err == nil && parsed.Has("cmd") {
		return selfplay.Player{}, errors.New("it starts a program, so it plays only when it is named")
	}
	return s.Recall(ctx, name)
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
func (s *season) jobSize() int {
	const leastJobs, mostEpisodes, testRounds = 64, 32, 4
	size := s.folder.RoundSize()
	if s.SPRT != nil {
		return size * testRounds
	}
	episodes := min(s.Games*len(scheduled(s.folder.Settings))/leastJobs, mostEpisodes)
	return size * max(1, episodes/size)
}
