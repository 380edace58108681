package main

import (
	"context"
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/env/picture"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

const (
	maxGIFFrames = 2000
	// lastFrameHold is how much longer a GIF shows its last frame.
	lastFrameHold = 2 * time.Second
)

type renderFlags struct {
	given               func(flag string) bool
	out, fen            string
	episode, step, from int
	seat, size          int
	seed                uint64
	frameTime           float64
}

type rendered struct {
	Game   string `json:"game"`
	Format string `json:"format"`
	Size   int    `json:"size"`
	Frames int    `json:"frames"`
	// Step counts the steps before the last frame.
	Step int    `json:"step"`
	Out  string `json:"out"`
}

func (a *app) renderCommand() *cobra.Command {
	var f renderFlags
	c := a.command("render DATASET|GAME", "Draw a recorded episode or a position as SVG, PNG or an animated GIF",
		"  gry render games --episode 3 --out game.gif\n  gry render international --fen W:WK4:B13,20,32,37 --out position.svg",
		func(ctx context.Context, args []string) error { return a.render(ctx, args[0], f) })
	flags := c.Flags()
	f.given = flags.Changed
	flags.StringVar(&f.out, "out", "", "a new `file`, whose name ends in .svg, .png or .gif")
	flags.IntVar(&f.episode, "episode", 0, "the dataset's episode, counted from 0")
	flags.IntVar(&f.step, "step", 0, "draw the episode after this many steps, or end a GIF there (default: all)")
	flags.IntVar(&f.from, "from", 0, "start a GIF after this many steps")
	flags.Float64Var(&f.frameTime, "frame-time", 0.5, "`seconds` for which a GIF shows each step")
	flags.IntVar(&f.seat, "seat", 0, "show what this seat knows, from its side (default: a spectator's view)")
	flags.IntVar(&f.size, "size", picture.DefaultSize, "the picture's width and height in `pixels`, an even number")
	flags.StringVar(&f.fen, "fen", "", "a game's position, such as W:W21,22:B9 (default: the start)")
	seedFlag(c, &f.seed)
	requireFlags(c, "out")
	return c
}

func (a *app) render(ctx context.Context, source string, f renderFlags) error {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(f.out), "."))
	if err := f.check(format); err != nil {
		return err
	}
	game, episode, err := a.renderSource(source, f)
	if err != nil {
		return err
	}
	steps := len(episode.Steps)
	if !f.given("step") {
		f.step = steps
	}
	if format != "gif" {
		f.from = f.step
	}
	r := rendered{game.Spec().Name, format, f.size, f.step - f.from + 1, f.step, f.out}
	switch {
	case f.step < 0 || f.step > steps:
		return input.Errorf("episode %d has %s, so --step cannot be %d", episode.Index, decimal.Count(steps, "step"), f.step)
	case f.from < 0 || f.from > f.step:
		return input.Errorf("--from must be from 0 to %d, not %d", f.step, f.from)
	case r.Frames > maxGIFFrames:
		return input.Errorf("a GIF has at most %s frames, and this one would have %s; choose a part with --from and --step", grouped(maxGIFFrames), grouped(r.Frames))
	case f.given("seat") && (f.seat < 0 || f.seat >= game.Spec().Players):
		return input.Errorf("%s has seats 0 to %d, not %d", r.Game, game.Spec().Players-1, f.seat)
	}
	bar := a.newProgress()
	err = safefile.WriteNew(f.out, func(w io.Writer) error { return f.write(ctx, w, format, game, episode, bar.counter("frame")) })
	bar.close()
	if err != nil {
		return err
	}
	return a.print(r, func(w io.Writer) {
		if r.Frames > 1 {
			fmt.Fprintf(w, "Drew %s of %s to %s.\n", counted(r.Frames, "frame"), plain(r.Game), plain(r.Out))
		} else {
			fmt.Fprintf(w, "Drew %s to %s.\n", plain(r.Game), plain(r.Out))
		}
	})
}

func (f renderFlags) check(format string) error {
	switch {
	case !slices.Contains([]string{"svg", "png", "gif"}, format):
		return input.Errorf("the name of --out must end in .svg, .png or .gif, which %s does not", input.Quote(f.out))
	case f.size == 0:
		return input.Errorf("--size cannot be 0")
	case !(f.frameTime >= 0.02 && f.frameTime <= 60):
		return input.Errorf("--frame-time must be from 0.02 to 60 seconds, not %g", f.frameTime)
	case format != "gif":
		return f.refuse("a GIF", "from", "frame-time")
	}
	return nil
}

func (f renderFlags) refuse(use string, flags ...string) error {
	if i := slices.IndexFunc(flags, f.given); i >= 0 {
		return input.Errorf("--%s is for %s", flags[i], use)
	}
	return nil
}

// renderSource returns a dataset's episode or, for a game, one with no steps. A name that
// is both means the dataset, unless a flag is for a game.
func (a *app) renderSource(source string, f renderFlags) (env.Game, *datasets.Episode, error) {
	_, missing := os.Stat(source)
	game, err := catalog.Open(source)
	if err == nil && (missing != nil || f.given("fen") || f.given("seed")) {
		recorder := datasets.NewRecorder(game)
		if err := recorder.StartAt(f.fen); err != nil {
			return nil, nil, err
		}
		recorder.Reset(f.seed)
		return game, recorder.Episode(), f.refuse("a dataset, and "+game.Spec().Name+" is a game", "episode", "step", "from", "frame-time")
	}
	if missing != nil && !f.given("episode") {
		return nil, nil, input.Errorf("%s is neither a dataset nor a game: %w", input.Quote(source), err)
	}
	if err := f.refuse("a game, not a dataset", "fen", "seed"); err != nil {
		return nil, nil, err
	}
	recorded, err := task.OpenRecorded(source, a.warn)
	if err != nil {
		return nil, nil, err
	}
	if err := recorded.Header().CheckGame(recorded.Game); err != nil {
		return nil, nil, err
	}
	episode, err := recorded.Episode(f.episode)
	return recorded.Game, episode, err
}

// write draws the steps that the flags choose.
func (f renderFlags) write(ctx context.Context, w io.Writer, format string, game env.Game, e *datasets.Episode, progress func(done, total int)) error {
	animation, shown := picture.NewGIF(w), time.Duration(f.frameTime*float64(time.Second))
	err := replayInPictures(game, e, f.step, func(step int, p *picture.Picture) error {
		if step < f.from || ctx.Err() != nil {
			return ctx.Err()
		}
		p.Size = f.size
		if f.given("seat") {
			p.Viewer = f.seat
		}
		switch format {
		case "svg":
			return p.WriteSVG(w)
		case "png":
			pixels, err := p.Image()
			if err != nil {
				return err
			}
			return png.Encode(w, pixels)
		}
		progress(step-f.from, f.step-f.from+1)
		if step == f.step {
			shown += lastFrameHold
		}
		return animation.Add(p, shown)
	})
	if err != nil || format != "gif" {
		return err
	}
	return animation.Close()
}

// replayInPictures visits an episode at its start and after each of its first steps, and checks them against the rules.
func replayInPictures(game env.Game, e *datasets.Episode, steps int, visit func(step int, p *picture.Picture) error) (err error) {
	state := game.NewState()
	if positioner, ok := game.(env.Positioner); ok && e.Start != "" {
		if state, err = positioner.StateAt(e.Start); err != nil {
			return err
		}
	}
	p := picture.New(game, state)
	p.Names = e.Agents
	for step, actions := 0, e.Chance; ; step++ {
		for _, a := range actions {
			isOutcome := slices.ContainsFunc(state.Outcomes(nil), func(o env.Outcome) bool { return o.Action == a })
			if !isOutcome && !slices.Contains(state.Legal(nil), a) {
				return input.Errorf("episode %d does not follow the rules of %s; gry verify says more", e.Index, game.Spec().Name)
			}
			state.Apply(a)
			p.Apply(a)
		}
		if step == len(e.Steps) {
			declareEnd(p, e)
		}
		if err := visit(step, p); err != nil || step == steps {
			return err
		}
		actions = append([]env.Action{e.Steps[step].Action}, e.Steps[step].Chance...)
	}
}

func declareEnd(p *picture.Picture, e *datasets.Episode) {
	switch {
	case e.End == datasets.Truncated:
		p.Declare(nil, e.Reason)
	case e.End == datasets.Recorded:
		p.Declare(e.Returns, "")
	case e.End.Declared() && e.End != datasets.Unfinished:
		p.Declare(e.Returns, e.End.String())
	}
}
