package benchmark

import (
	"context"
	"hash/crc32"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/internal/opening"
)

// Settings is what a benchmark and a survey share.
type Settings struct {
	// Name names the suite or pool in the result.
	Name string
	// Agent is a name of agents/catalog, which is opened for each rule set.
	Agent string
	// NewAgent, if set, builds the agent for a rule set, and Agent only labels it.
	// It is called for one at a time, and may be called again for the same.
	NewAgent func(game env.Game) (env.Agent, error)
	// Games is the number for each rule set and baseline.
	Games int
	// Opening, if set, is the number of random steps that open a game. Otherwise
	// there are four, and more where those lead to an earlier game's position.
	Opening *int
	// Seed and the rules fix a rule set's games, whatever else is played.
	Seed uint64
	// Out, if set, is a new folder for result.json and report.html.
	Out string
	// Workers is the number of threads, or 0 for one on each core.
	Workers int
	// Progress, if set, is called with the games played and all of them.
	Progress func(played, total int)
	// Warn, if set, hears each agent's first warning, and how many followed.
	Warn func(message string)
}

const (
	maxGames = 10_000_000
	// jobGames is even, so that a job holds whole rounds.
	jobGames = 32

	usualOpening, maxOpening = 4, 32
)

// matchup is the agent's games on one rule set.
type matchup struct {
	rules *ruleSet
	// baseline is empty in self-play.
	baseline string
	outcomes []actor.Outcome
}

// job is a run of a matchup's games.
type job struct {
	*matchup
	from    int
	matches []actor.Match
}

// roundSize is the number of games that share an opening. The agent holds seat i of a round's game i.
func (m *matchup) roundSize() int {
	if m.baseline == "" {
		return 1
	}
	return 2
}

func (s Settings) check(matchups []*matchup) error {
	switch {
	case s.Agent == "":
		return input.Errorf("name the agent")
	case len(matchups) == 0:
		return input.Errorf("there are no rule sets to play")
	case s.Games < 1 || s.Games > maxGames/len(matchups):
		return input.Errorf("the games for each rule set must be from 1 to %d, not %d", maxGames/len(matchups), s.Games)
	case s.Games%matchups[0].roundSize() != 0:
		return input.Errorf("the games for each rule set must be even, not %d: each opening is played from both seats", s.Games)
	}
	if s.Opening != nil {
		for _, m := range matchups {
			if err := opening.Check(m.rules.game, nil, *s.Opening); err != nil {
				return err
			}
		}
	}
	return threads.Check(s.Workers)
}

// play fills in the matchups' outcomes.
func (s Settings) play(ctx context.Context, source *agentSource, matchups []*matchup) error {
	jobs := func(yield func(job) bool) {
		for _, m := range matchups {
			matches := s.matches(m)
			for from := 0; from < s.Games; from += jobGames {
				if !yield(job{m, from, matches[from:min(from+jobGames, s.Games)]}) {
					return
				}
			}
		}
	}
	work := func(ctx context.Context, j job) (outcomes []actor.Outcome, err error) {
		err = source.with(ctx, j.matchup, func(players []env.Agent) (err error) {
			runner := actor.New(j.rules.game, players)
			runner.Names, runner.First = []string{s.Agent, j.baseline}[:len(players)], j.from
			outcomes, err = runner.Play(ctx, j.matches, nil)
			return err
		})
		return outcomes, err
	}
	// Rule sets differ a hundredfold in cost, so workers may run far ahead of a slow one.
	const ahead = 64
	played := 0
	return actor.StreamAhead(ctx, jobs, s.Workers, ahead,
		func() func(context.Context, job) ([]actor.Outcome, error) { return work },
		func(j job, outcomes []actor.Outcome) error {
			j.outcomes = append(j.outcomes, outcomes...)
			played += len(outcomes)
			if s.Progress != nil {
				s.Progress(played, len(matchups)*s.Games)
			}
			return nil
		})
}

func (s Settings) matches(m *matchup) []actor.Match {
	game := m.rules.game
	runSeed := seed.Derive(s.Seed, uint64(crc32.ChecksumIEEE([]byte(game.OriginalName()))))
	steps := func(int) int { return *s.Opening }
	if s.Opening == nil {
		longest := opening.RandomLength(game, 4*maxOpening) / 4
		steps = opening.NewLengths(game, runSeed, min(usualOpening, longest), longest).Steps
	}
	size, matches := m.roundSize(), make([]actor.Match, s.Games)
	for i := range matches {
		matches[i] = actor.Match{Seed: env.EpisodeSeed(runSeed, i/size), Seats: []int{i % size, (i + 1) % size}, Opening: steps(i / size)}
	}
	return matches
}
