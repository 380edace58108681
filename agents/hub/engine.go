package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
)

// The defaults of Config.
const (
	DefaultMoveTime = time.Second
	DefaultTimeout  = 30 * time.Second
	DefaultStartup  = 30 * time.Second
)

// overrunMargin is what a move may take beyond twice its time, without a warning.
const overrunMargin = 50 * time.Millisecond

// Config says how to run an outside engine.
type Config struct {
	// Command is the program and its arguments. No shell reads it: spaces part
	// words, and quotes of either kind around a word keep it whole.
	Command string
	// Dir is the engine's working folder, if not the present one.
	Dir string
	// Params sets the engine's parameters, as in `book=false name="a b"`.
	Params string
	// MoveTime, Depth and Nodes limit each search, unless they are 0. If all
	// are, DefaultMoveTime does. A decision's Limits take their place.
	MoveTime     time.Duration
	Depth, Nodes int
	// Timeout is how long an answer may take beyond MoveTime or its clock, and
	// Startup how long each of the handshake's two answers may. 0 means the default.
	Timeout, Startup time.Duration
	// Warn, if set, is told of a first handshake that hangs. During play it is
	// told, once each, of a move that takes far longer than its time, and of a
	// [Server] that replaces its agent.
	Warn func(message string)
}

// Engine is an outside engine as an agent. It runs a process for each call of
// Act that is under way, and keeps it for the next, however many games they
// serve. In a timed game whose decisions have an EpisodeEnd, it keeps a process and
// its hash table for that game. One that hangs, dies or plays illegally forfeits
// that game, and is replaced.
type Engine struct {
	config   Config
	game     *draughts.Game
	variants []string
	program  program
	params   map[string]string

	// life ends with Close.
	life context.Context
	end  context.CancelFunc
	busy sync.WaitGroup
	mu   sync.Mutex
	idle []*process

	overrunWarning, fallbackWarning sync.Once
}

var errClosed = errors.New("the engine has been closed")

// forfeit is an engine's own failure, which costs it one game.
type forfeit struct{ error }

func (f forfeit) Unwrap() error { return f.error }

// Start starts an engine to play game. Close it afterwards. It is an error if
// the program cannot be started, exits during this first handshake, or lacks
// the game's variant or a parameter.
func Start(ctx context.Context, game env.Game, config Config) (*Engine, error) {
	e, err := newEngine(game, config)
	if err != nil {
		return nil, err
	}
	switch p, err := e.launch(ctx); {
	case err == nil:
		e.idle = append(e.idle, p)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, errExited):
		return nil, input.Errorf("cannot start %q as a Hub engine: it %w", config.Command, err)
	case !errors.As(err, new(forfeit)):
		return nil, input.Errorf("%w", err)
	case config.Warn != nil:
		config.Warn(fmt.Sprintf("the engine %q will forfeit each game that goes like its first start: it %v", config.Command, err))
	}
	e.life, e.end = context.WithCancel(context.Background())
	return e, nil
}

func newEngine(game env.Game, c Config) (e *Engine, err error) {
	if min(c.MoveTime, c.Timeout, c.Startup) < 0 || min(c.Depth, c.Nodes) < 0 {
		return nil, input.Errorf("an engine's limits cannot be negative")
	}
	if c.MoveTime == 0 && c.Depth == 0 && c.Nodes == 0 {
		c.MoveTime = DefaultMoveTime
	}
	c.Timeout, c.Startup = cmp.Or(c.Timeout, DefaultTimeout), cmp.Or(c.Startup, DefaultStartup)
	e = &Engine{config: c}
	if e.game, err = expressible(game); err != nil {
		return nil, err
	}
	e.variants = variantsOf(e.game)
	if e.params, err = parseArgs(c.Params); err != nil {
		return nil, input.Errorf("the engine's parameters are NAME=VALUE with spaces between: %w", err)
	}
	e.program, err = findProgram(c.Command, c.Dir)
	return e, err
}

// Digest returns a hash of the program's file, its arguments and its
// parameters. An argument that names a file counts by that file's content.
func (e *Engine) Digest() (string, error) {
	var params []string
	for _, name := range slices.Sorted(maps.Keys(e.params)) {
		params = append(params, name, e.params[name])
	}
	return e.program.digest(formatLine("params", params...))
}

// Close ends every process of the engine, and any search under way.
func (e *Engine) Close() error {
	e.mu.Lock()
	e.end()
	e.mu.Unlock()
	e.busy.Wait()
	e.mu.Lock()
	idle := e.idle
	e.idle = nil
	e.mu.Unlock()
	var quitting sync.WaitGroup
	for _, p := range idle {
		quitting.Go(p.quit)
	}
	quitting.Wait()
	return nil
}

func (e *Engine) launch(ctx context.Context) (*process, error) {
	p, err := e.program.start()
	if err != nil {
		return nil, fmt.Errorf("cannot start the engine %q: %w", e.config.Command, err)
	}
	if err = e.handshake(ctx, p); input.Caused(err) {
		return nil, fmt.Errorf("the engine %q: %w", e.config.Command, err)
	} else if err != nil {
		return nil, forfeit{err}
	}
	return p, nil
}

// takeIdle returns the process that is kept for an episode, or else one that is kept for none.
func (e *Engine) takeIdle(episodeEnd <-chan struct{}) *process {
	e.mu.Lock()
	defer e.mu.Unlock()
	at := slices.IndexFunc(e.idle, func(p *process) bool { return p.episodeEnd == episodeEnd })
	if at < 0 {
		at = slices.IndexFunc(e.idle, func(p *process) bool { return p.episodeEnd == nil || env.Limits{Stop: p.episodeEnd}.Stopped() })
	}
	if at < 0 {
		return nil
	}
	p := e.idle[at]
	e.idle = slices.Delete(e.idle, at, at+1)
	return p
}

// acquire returns a process that has forgotten its searches of other episodes
// or, without episodeEnd, all of them, so that a move does not depend on which
// games it has served. The ping keeps the forgetting off the clock, and passes
// over anything left unread.
func (e *Engine) acquire(ctx context.Context, episodeEnd <-chan struct{}) (*process, error) {
	prepare := func(p *process) error {
		lines := []string{"new-game", "ping"}
		if episodeEnd != nil && p.episodeEnd == episodeEnd {
			lines = lines[1:]
		}
		p.episodeEnd = episodeEnd
		_, err := p.exchange(ctx, e.config.Timeout, "pong", nil, lines...)
		return err
	}
	// What befell a process while it was idle is no fault in this game.
	if p := e.takeIdle(episodeEnd); p != nil && prepare(p) == nil {
		return p, nil
	}
	p, err := e.launch(ctx)
	if err != nil {
		return nil, err
	}
	if err := prepare(p); err != nil {
		return nil, forfeit{err}
	}
	return p, nil
}

// think returns the engine's move for d, whose state the line pos gives it, and sets d's Report.
func (e *Engine) think(ctx context.Context, d *env.Decision, pos string) (draughts.Move, error) {
	e.mu.Lock()
	if e.life.Err() != nil {
		e.mu.Unlock()
		return draughts.Move{}, errClosed
	}
	e.busy.Add(1)
	e.mu.Unlock()
	defer e.busy.Done()

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(e.life, func() { cancel(errClosed) })()
	move, err := e.search(ctx, d, pos)
	if ctx.Err() != nil {
		return draughts.Move{}, context.Cause(ctx)
	}
	return move, err
}

func (e *Engine) search(ctx context.Context, d *env.Decision, pos string) (move draughts.Move, err error) {
	state, limits := d.State.(*draughts.State), d.Limits.Or(env.Limits{Time: e.config.MoveTime, Depth: e.config.Depth, Nodes: e.config.Nodes})
	asked, episodeEnd := time.Now(), d.EpisodeEnd
	if limits.MoveTime() == 0 {
		episodeEnd = nil // a kept hash table would make the games depend on more than the position
	}
	p, err := e.acquire(ctx, episodeEnd)
	setup := time.Since(asked)
	defer func() { d.Report.Setup = setup }()
	if err != nil {
		return move, err
	}
	lines := slices.Concat([]string{pos}, levels(limits), []string{"go think"})
	var info searchInfo
	began := time.Now()
	p.stop = limits.Stop
	done, err := p.exchange(ctx, max(limits.Time, limits.Clock)+e.config.Timeout, "done", info.read, lines...)
	p.stop = nil
	elapsed := time.Since(began)
	if err != nil {
		return move, forfeit{err}
	}
	if !done.has("move") {
		return move, forfeit{p.fail(errors.New("said done without a move"))}
	}
	if move, err = parseMove(state, done.args["move"]); err != nil {
		return move, forfeit{p.fail(fmt.Errorf("gave no legal move: %w", err))}
	}
	d.Report = info.reportOf(state, move)
	if limits.Time > 0 && elapsed > 2*limits.Time+overrunMargin {
		e.warn(&e.overrunWarning, fmt.Sprintf("took %.3f s for a move that was given %g s, so its results are not at that time", elapsed.Seconds(), limits.Time.Seconds()))
	}
	if d.Report.Fallback {
		e.warn(&e.fallbackWarning, "did not finish in time, and had scripted choose a move in place of its agent; give it more time")
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.idle = append(e.idle, p)
	return move, nil
}

func (e *Engine) warn(once *sync.Once, what string) {
	if e.config.Warn != nil {
		once.Do(func() { e.config.Warn(fmt.Sprintf("the engine %q %s", e.config.Command, what)) })
	}
}

func levels(limits env.Limits) (lines []string) {
	if depth := limits.Depth; depth > 0 {
		lines = append(lines, formatLine("level", "depth", strconv.Itoa(depth)))
	}
	if nodes := limits.Nodes; nodes > 0 {
		lines = append(lines, formatLine("level", "nodes", strconv.Itoa(nodes)))
	}
	seconds := func(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', -1, 64) }
	switch {
	case limits.Time > 0:
		lines = append(lines, formatLine("level", "move-time", seconds(limits.MoveTime())))
	case limits.Clock > 0:
		var args []string
		if limits.MovesToGo > 0 {
			args = append(args, "moves", strconv.Itoa(limits.MovesToGo))
		}
		// Hub adds the increment before the move.
		increment := min(max(limits.Increment, 0), limits.Clock)
		args = append(args, "time", seconds(limits.Clock-increment))
		if increment > 0 {
			args = append(args, "inc", seconds(increment))
		}
		lines = append(lines, formatLine("level", args...))
	}
	return lines
}
