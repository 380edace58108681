package league

import (
	"iter"

	"github.com/gry/gry/env"
	"github.com/gry/gry/selfplay/internal/matchjob"
	"github.com/gry/gry/selfplay/internal/opening"
)

// The bounds of a default opening, which also takes at most a quarter of a random game.
const (
	defaultOpening    = 4
	defaultMaxOpening = 32
)

// DefaultOpening returns how many random steps give deterministic agents varied
// games: four, but at most a quarter of a random game, and none where chance or
// hidden plays already vary them.
func DefaultOpening(game env.Game) int {
	if spec := game.Spec(); spec.Chance || spec.Hidden != env.HiddenNothing {
		return 0
	}
	return opening.RandomLength(game, 4*defaultOpening) / 4
}

// maxOpening returns the steps to which a new league may lengthen an opening, or 0.
func (cfg Config) maxOpening() int {
	if !cfg.LengthenOpening || cfg.Opening == 0 || len(cfg.Openings) > 0 {
		return 0
	}
	return opening.RandomLength(cfg.Game, 4*defaultMaxOpening) / 4
}

// withOpenings gives the jobs the lengths of their openings, where those vary.
func (t *tournament) withOpenings(jobs iter.Seq[matchjob.Job]) iter.Seq[matchjob.Job] {
	f := t.folder.Format
	if f.MaxOpening <= f.Opening {
		return jobs
	}
	return func(yield func(matchjob.Job) bool) {
		lengths := opening.NewLengths(t.Game, f.Seed, f.Opening, f.MaxOpening)
		for job := range jobs {
			for episode := job.From; episode < job.To; episode++ {
				job.OpeningSteps = append(job.OpeningSteps, lengths.Steps(episode/f.RoundSize()))
			}
			if !yield(job) {
				return
			}
		}
	}
}
