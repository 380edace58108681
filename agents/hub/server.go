package hub

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/threads"
)

// Server plays an agent as an engine.
type Server struct {
	Game  env.Game
	Agent env.Agent
	// Open, if set, builds the agent for another preset. The parameter variant
	// then offers them all.
	Open func(env.Game) (env.Agent, error)
	// Seed fixes the agent's random choices: with one seed, the same pos line
	// always gets the same move, unless a time or stop ends the search.
	Seed uint64
	// Version is what the id line gives; by default that of the main module.
	Version string
}

// session is one conversation with a GUI.
type session struct {
	*Server
	home *draughts.Game
	out  io.Writer
	// broken is the first error of writing to out.
	broken error

	player variantPlayer
	// unplayable says why the variant that the GUI has set cannot be played.
	unplayable error
	// position is nil after a pos that was refused.
	position *draughts.State
	level    level
	search   *search // nil unless one is under way
}

// Serve answers the commands on in until quit, the end of in, or the end of ctx.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	game, err := expressible(s.Game)
	if err != nil {
		return err
	}
	c := &session{Server: s, home: game, out: out}
	if err := c.use(game, s.Agent); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	lines := newScanner(in)
	for messages := listen(ctx, lines); c.broken == nil; {
		answered, overdue := c.search.events()
		select {
		case <-ctx.Done():
			return ctx.Err()
		case a := <-answered:
			c.finishSearch(a)
		case <-overdue:
			c.stop(ctx, c.search.slack)
		case m, open := <-messages:
			if open && m.command != "quit" {
				c.handle(ctx, m)
				continue
			}
			c.letFinish(ctx)
			if !open {
				return readError(lines.Err())
			}
			return nil
		}
	}
	return c.broken
}

func listen(ctx context.Context, lines *bufio.Scanner) <-chan message {
	messages := make(chan message)
	go func() {
		for lines.Scan() {
			select {
			case messages <- parseLine(lines.Text()):
			case <-ctx.Done():
				return
			}
		}
		close(messages)
	}()
	return messages
}

func readError(err error) error {
	if errors.Is(err, bufio.ErrTooLong) {
		return input.Errorf("a line of the input is longer than the limit of %d bytes", maxLine)
	}
	return err
}

func (c *session) say(command string, args ...string) {
	if c.broken == nil {
		_, c.broken = fmt.Fprintln(c.out, formatLine(command, args...))
	}
}

func (c *session) sayError(err error) {
	if err == nil {
		return
	}
	message, stack := threads.SplitStack(err)
	for line := range strings.Lines(stack) {
		c.say("info", "message", strings.TrimSpace(line))
	}
	c.say("error", "message", message)
}

// handle ignores the commands that it does not know, as the protocol asks.
func (c *session) handle(ctx context.Context, m message) {
	switch m.command {
	case "ping":
		c.say("pong")
	case "ponder-hit":
		c.search.startClock()
	case "stop":
		c.stop(ctx, grace)
	case "hub", "set-param", "init", "new-game", "pos", "level", "go":
		c.letFinish(ctx)
		c.sayError(c.execute(ctx, m))
	}
}

// execute carries out a command while no search is under way. Searches share
// nothing, so new-game has nothing to clear.
func (c *session) execute(ctx context.Context, m message) (err error) {
	switch m.command {
	case "hub":
		c.introduce()
	case "set-param":
		if m.fault == nil && m.args["name"] == "variant" {
			c.unplayable = c.setVariant(strings.ToLower(m.args["value"]))
			return c.unplayable
		}
		return m.fault
	case "init":
		c.say("ready")
	case "pos":
		c.position, err = c.player.setUp(m)
	case "level":
		err = c.level.read(m)
	case "go":
		c.begin(ctx, m.has("ponder"))
	}
	return err
}

func (c *session) introduce() {
	version := c.Version
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = build.Main.Version
	}
	c.say("id", "name", "gry", "version", cmp.Or(version, "unknown"))
	c.say("param", "name", "variant", "value", variantsOf(c.player.game)[0], "type", "enum", "values", strings.Join(c.offered(), " "))
	c.say("wait")
}

func (c *session) offered() []string {
	variants := []string{variantsOf(c.home)[0]}
	for _, preset := range draughts.Family().Presets {
		if name := presetVariants(preset)[0]; c.Open != nil && name != variants[0] {
			variants = append(variants, name)
		}
	}
	return variants
}

func (c *session) setVariant(name string) error {
	if slices.Contains(variantsOf(c.home), name) {
		return c.use(c.home, c.Agent)
	}
	for _, preset := range draughts.Family().Presets {
		if c.Open == nil || !slices.Contains(presetVariants(preset), name) {
			continue
		}
		game, err := draughts.New(preset.Name)
		if err != nil {
			return err
		}
		agent, err := c.Open(game)
		if err != nil {
			return err
		}
		return c.use(game, agent)
	}
	return fmt.Errorf("the variant %s is not one of: %s", input.Quote(name), strings.Join(c.offered(), ", "))
}

func (c *session) use(game *draughts.Game, agent env.Agent) (err error) {
	c.player, err = newVariantPlayer(game, agent)
	c.position = startOf(game)
	return err
}
