package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/train"
)

// sweep trains its runs one after another, on one cluster if any. A run that diverges does not stop the others.
func (a *app) sweep(ctx context.Context, f *trainFlags, sweep task.Sweep, game env.Game) error {
	jobs, err := sweep.Jobs(ctx, f.settings(), game, a.warn)
	if err != nil {
		return err
	}
	folder, err := safefile.Lock(f.out)
	if err != nil {
		return err
	}
	defer folder.Release()
	if err := folder.CheckEmpty(); err != nil && !f.resume {
		return fmt.Errorf("%w, or add --resume", err)
	}
	cluster, done, err := f.coordinator.open(ctx)
	if err != nil {
		return err
	}
	var failures error
	var results []*train.Result
	for i, job := range jobs {
		a.note(fmt.Sprintf("Run %d of %d: %s", i+1, len(jobs), plain(job.Out)))
		result, err := a.train(ctx, job, cluster)
		if result != nil {
			results = append(results, result)
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", job.Out, err))
		}
		if ctx.Err() != nil || input.Caused(err) {
			failures = errors.Join(failures, ctx.Err())
			break
		}
	}
	done()
	if results == nil {
		return failures
	}
	shown := struct {
		Out  string          `json:"out"`
		Runs []*train.Result `json:"runs"`
	}{f.out, results}
	return errors.Join(failures, a.print(shown, func(w io.Writer) {
		fmt.Fprintln(w, "Run\tSteps\tSeconds")
		for _, r := range results {
			fmt.Fprintf(w, "%s\t%s\t%.0f\n", plain(r.Out), grouped(r.Steps), r.Seconds)
		}
		fmt.Fprintf(w, "\nTo compare them: gry compare %s --out DIR\n", plain(f.out))
	}))
}
