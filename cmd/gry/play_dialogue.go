package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gry/gry/cmd/gry/internal/session"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
)

const playHelp = `Type a move, or one of these:
  moves    list the legal moves (also: ?)
  hint     ask what the best agent at hand would do in your place
  why      show the agent's policy and values for its last action
  undo     take your last move back
  show     show the game again
  rules    show the rules
  quit     leave the game
Enter alone plays an only move, and a word of a move may be cut short.`

// dialogue is a game at the terminal.
type dialogue struct {
	*session.Session
	game env.Game
	out  io.Writer
	// open and runs are for hints.
	open session.Opener
	runs []session.Run
	// told is the last step that was told in full, and shown the last at which the game was drawn.
	told, shown int
	toldOut     bool
}

func (d *dialogue) say(format string, args ...any) {
	fmt.Fprintln(d.out, plainLines(fmt.Sprintf(format, args...)))
}

// run returns when the game is over, or the person quits or stops typing.
func (d *dialogue) run(ctx context.Context, in io.Reader) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	d.greet()
	var lines <-chan string
	for d.shown = -1; !d.Done(); d.tell() {
		if !d.Waiting() {
			if err := d.Advance(ctx); err != nil {
				return err
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			continue
		}
		if lines == nil {
			lines = readLines(ctx, in)
		}
		if leaves, err := d.takeTurn(ctx, lines); leaves || err != nil {
			return err
		}
	}
	d.show()
	return nil
}

func (d *dialogue) takeTurn(ctx context.Context, lines <-chan string) (leaves bool, err error) {
	if d.shown != d.Steps() {
		d.show()
	}
	d.prompt()
	select {
	case line, more := <-lines:
		word := option.Fold(line)
		if !more {
			fmt.Fprintln(d.out)
		}
		if !more || slices.Contains([]string{"quit", "exit", "resign"}, word) {
			return true, nil
		}
		if err = d.execute(ctx, word, line); input.Caused(err) {
			d.say("%s.", plain(err.Error()))
			return false, nil
		}
		return false, err
	case <-ctx.Done():
		fmt.Fprintln(d.out)
		return true, ctx.Err()
	}
}

func (d *dialogue) execute(ctx context.Context, word, line string) error {
	switch word {
	case "help":
		d.say(playHelp)
	case "moves", "?":
		d.say("%s", wrap(d.Moves()))
	case "show", "board":
		d.show()
	case "rules":
		d.showRules()
	case "why":
		d.showLastAnalysis()
	case "hint":
		hint, err := d.Hint(ctx, d.open, d.runs)
		if err != nil {
			return err
		}
		d.say("Hint from %s: %s.", plain(hint.Agent), hint.Chosen.Name)
		d.showAnalysis(hint)
	case "undo":
		if err := d.Undo(); err != nil {
			return err
		}
		d.told, d.shown = d.Steps(), -1
	default:
		return d.Type(line)
	}
	return nil
}

func (d *dialogue) greet() {
	v := d.View(false)
	d.say("%s", plain(v.Game))
	if v.Variant != "" {
		d.say("The rules drawn for this game: %s", v.Variant)
	}
	for seat, name := range v.Seats {
		if name == session.Human {
			name = "you"
		}
		d.say("Seat %d: %s", seat, plain(name))
	}
	if v.Viewer != env.Spectator {
		d.say("Type a move, moves for the legal ones, or help.")
	}
}

func (d *dialogue) prompt() {
	v, moves := d.View(false), d.Moves()
	example := ""
	switch {
	case len(v.Legal) == 1:
		example = " (just Enter: " + v.Legal[0].Name + ")"
	case len(moves) <= 3 && len(strings.Join(moves, "")) < 60:
		example = " (" + strings.Join(moves, ", ") + ")"
	case !slices.ContainsFunc(v.Log, func(e session.Event) bool { return e.Seat == v.Viewer }) && d.Steps() < 2*len(v.Seats):
		example = ", such as " + moves[0]
		if _, pattern, found := strings.Cut(moves[0], " ("); found {
			example = " (" + pattern
		}
	}
	fmt.Fprintf(d.out, "Seat %d, your move%s: ", v.Viewer, plain(example))
}
