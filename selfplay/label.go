package selfplay

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/internal/labeljob"
)

// LabelConfig describes the labelling of a dataset.
type LabelConfig struct {
	// Dataset is a dataset's folder, or one shard. Game must be its game.
	Dataset string
	Game    env.Game
	// Labeller is asked at every step, in every seat.
	Labeller Player
	// Seed fixes the labeller's random streams. The games keep their own seeds.
	Seed uint64
	// Workers is the number of threads, or 0 for all cores. It changes no label.
	Workers int
	// Out is the copy's folder, which must be new or empty.
	Out string
	// Progress, if set, is called with the episodes done and in all, on Label's goroutine.
	Progress func(done, total int)
}

// LabelResult sums up a labelled copy.
type LabelResult struct {
	Episodes int `json:"episodes"`
	Steps    int `json:"steps"`
	// Labelled counts the steps that have a policy, and Valued those that also have values.
	Labelled int `json:"labelled"`
	Valued   int `json:"valued"`
	// Bytes is the size of the shards.
	Bytes int64 `json:"bytes"`
}

// Label copies a dataset, with the labeller's policies, values and search
// reports in place of the players'. The header names it as [datasets.Header.Labeller].
//
//   - An answer without a policy is stored as 1 for the action chosen.
//   - An agent that leaves out only some values, as of a forced action, gets
//     those of the next step or of the game's end, if its action was played.
//   - A step that an [env.PartialAgent] does not cover gets no label.
//   - Where another action was played than the labeller's, the seat's Memory is dropped.
//
// If ctx is cancelled or anything fails, the episodes stored so far stay as a
// valid, unfinished dataset, and their result comes with the error.
func Label(ctx context.Context, cfg LabelConfig) (LabelResult, error) {
	reader, err := cfg.open()
	if err != nil {
		return LabelResult{}, err
	}
	header, total := reader.Header(), reader.Summary().Episodes
	header.Labeller = &datasets.Labeller{Agent: cfg.Labeller.Name, ID: cmp.Or(cfg.Labeller.ID, cfg.Labeller.Name), Seed: cfg.Seed}
	writer, err := datasets.Create(cfg.Out, header)
	if err != nil {
		return LabelResult{}, err
	}
	defer func() { _ = writer.Close() }() // for a panic in Progress
	if err := writer.Plan(total); err != nil {
		return LabelResult{}, err
	}

	workers := min(threads.Count(cfg.Workers), total)
	sizer := newJobSizer(0, total, func() int { return workers })
	newWorker := func() func(context.Context, labeljob.Job) (labeljob.Result, error) {
		w := labeljob.NewWorker(cfg.Game, header, cfg.Labeller.Agent)
		return func(ctx context.Context, job labeljob.Job) (labeljob.Result, error) {
			r, err := w.Label(ctx, job)
			sizer.observe(r.Result)
			return r, err
		}
	}
	var written, saved LabelResult // a failed write loses the difference
	var readErr error
	err = actor.Stream(ctx, labelJobs(reader, sizer, &readErr), workers, newWorker, func(_ labeljob.Job, r labeljob.Result) error {
		err := writer.WriteBlocks(r.Blocks...)
		for _, counts := range r.Counts {
			written = written.plus(counts)
			if written.Episodes == writer.Summary().Episodes {
				saved = written
			}
		}
		if err == nil && cfg.Progress != nil {
			cfg.Progress(written.Episodes, total)
		}
		return err
	})
	if err = cmp.Or(err, readErr); err == nil {
		err = writer.Finish()
	} else if closeErr := writer.Close(); closeErr != nil {
		err = errors.Join(err, closeErr)
	}
	if writer.Summary().Episodes == written.Episodes {
		saved = written
	}
	saved.Bytes = writer.Summary().Bytes
	return saved, err
}

func (r LabelResult) plus(c labeljob.Counts) LabelResult {
	return LabelResult{Episodes: r.Episodes + 1, Steps: r.Steps + c.Steps, Labelled: r.Labelled + c.Labelled, Valued: r.Valued + c.Valued}
}

// open checks the config and every checksum, since labelling may take hours.
// It puts Game under the dataset's version of the rules.
func (cfg *LabelConfig) open() (*datasets.Reader, error) {
	if cfg.Game == nil || cfg.Labeller.Agent == nil {
		return nil, input.Errorf("labelling needs a game and an agent")
	}
	if err := threads.Check(cfg.Workers); err != nil {
		return nil, err
	}
	reader, damage, err := datasets.Salvage(cfg.Dataset)
	if err = cmp.Or(err, errors.Join(damage...)); err != nil {
		return nil, err
	}
	cfg.Game = env.Continued(cfg.Game, reader.Header().Game)
	if err := reader.Header().CheckGame(cfg.Game); err != nil {
		return nil, input.Errorf("cannot label %s: %w", cfg.Dataset, err)
	}
	if reader.Summary().Episodes == 0 {
		return nil, input.Errorf("the dataset %s holds no episode to label", cfg.Dataset)
	}
	return reader, nil
}

// labelJobs reads the episodes of each of the sizer's jobs. It ends early if it sets *failure.
func labelJobs(reader *datasets.Reader, sizer *jobSizer, failure *error) iter.Seq[labeljob.Job] {
	return func(yield func(labeljob.Job) bool) {
		next, stop := iter.Pull2(reader.Episodes())
		defer stop()
		for span := range sizer.jobs {
			job := make(labeljob.Job, span.Episodes)
			for i := range job {
				e, err, more := next()
				if !more {
					err = input.Errorf("the dataset has become shorter")
				}
				if err != nil {
					*failure = err
					return
				}
				job[i] = labeljob.NewScript(e, span.First+i)
			}
			if !yield(job) {
				return
			}
		}
	}
}
