package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
)

// quickStates is the size of game that the solver does in seconds.
const quickStates = 1_000_000

// leagueRun is one gry league.
type leagueRun struct {
	*app
	command *cobra.Command
	// flags holds the values of the flags, whether they were given or not.
	flags league.Config

	openings, timeMargin, tablebase string
	agents, runs                    []string
	moveTimes, clocks               []string
	test                            league.SPRT
	thresholds                      league.Adjudication
	adjudicate                      bool
	sprt, namedOnly, exploitability bool

	opener      *agentcatalog.Opener
	coordinator *coordinator
}

func (a *app) leagueCommand() *cobra.Command {
	l := &leagueRun{app: a}
	c := a.gameCommand("league", "Play agents against each other, and rate them",
		`  gry league checkers --agent runs/checkers --agent scripted --agent random --games 200
  gry league checkers --checkpoints runs/checkers --agent random --anchor random --out leagues/checkers
  gry league checkers --agent runs/new --agent runs/old --sprt --elo1 30
  gry league checkers --agent alphabeta --agent mcts --clock 10+0.1 --adjudicate
  gry league checkers --agent runs/checkers --agent scripted --tablebase tables/checkers`, l.run)
	flags := c.Flags()
	l.command = c
	flags.StringArrayVar(&l.agents, "agent", nil, "an agent; give two or more")
	flags.StringArrayVar(&l.runs, "checkpoints", nil, "enter every network that a `run` has kept; agent options may follow a colon")
	flags.IntVar(&l.flags.Games, "games", league.DefaultGames, "games for each pairing; with --sprt, the most to play, by default "+grouped(league.DefaultTestGames))
	flags.BoolVar(&l.flags.Challenger, "challenger", false, "play only the first agent against each of the rest")
	flags.IntVar(&l.flags.Opening, "opening", 0, "random steps that open each round (default 4, and more where those repeat; 0 with --openings, chance or hidden plays)")
	openingsFlag(c, &l.openings, "each is played from both sides")
	flags.StringVar(&l.flags.Anchor, "anchor", "", "the `agent` whose Elo is 0 (default: the mean)")
	flags.StringVar(&l.flags.Out, "out", "", "the `folder` of a persistent league and its report; name it again to resume or add to it")
	flags.BoolVar(&l.flags.Record, "record", false, "keep the games as a dataset in the --out folder")
	flags.BoolVar(&l.namedOnly, "named-only", false, "let the league's earlier agents sit out, unless they are named again")
	flags.BoolVar(&l.exploitability, "exploitability", false, "measure each agent against perfect play (default: with --out, if the game is quickly solved)")
	flags.BoolVar(&l.sprt, "sprt", false, "test the first of two agents against the second, and stop once that is settled")
	flags.Float64Var(&l.test.Elo0, "elo0", 0, "with --sprt, the lead that is too small")
	flags.Float64Var(&l.test.Elo1, "elo1", 20, "with --sprt, the lead to detect")
	flags.BoolVar(&l.test.Normalized, "normalized", false, "with --sprt, take elo0 and elo1 as normalised Elo, as fishtest and fastchess do")
	flags.Float64Var(&l.test.Alpha, "alpha", 0.05, "with --sprt, the maximum chance of accepting elo1 when elo0 is true")
	flags.Float64Var(&l.test.Beta, "beta", 0.05, "with --sprt, the maximum chance of accepting elo0 when elo1 is true")
	flags.StringArrayVar(&l.moveTimes, "move-time", nil, "`seconds` for each whole move; for time odds, give it once for each agent, in their order")
	flags.StringArrayVar(&l.clocks, "clock", nil, "`BASE+INCREMENT` in seconds for each side's game, where an overrun loses; for time odds, give it once for each agent, in their order")
	flags.StringVar(&l.timeMargin, "time-margin", "", "`seconds` that a move may take beyond its clock, or its move time and a tenth, without an overrun (default 0.005)")
	usual := league.DefaultAdjudication()
	flags.BoolVar(&l.adjudicate, "adjudicate", false, "end a game once both sides' scores agree on a win or a draw")
	flags.Float64Var(&l.thresholds.WinScore, "win-score", usual.WinScore, "with --adjudicate, the lead in men that wins")
	flags.IntVar(&l.thresholds.WinMoves, "win-moves", usual.WinMoves, "with --adjudicate, the moves running for which each side must see that lead; 0 adjudicates no wins")
	flags.Float64Var(&l.thresholds.DrawScore, "draw-score", usual.DrawScore, "with --adjudicate, the largest lead in men that counts as level")
	flags.IntVar(&l.thresholds.DrawMoves, "draw-moves", usual.DrawMoves, "with --adjudicate, the quiet moves running for which each side must see the game as level; 0 adjudicates no draws")
	flags.IntVar(&l.thresholds.DrawAfter, "draw-after", usual.DrawAfter, "with --adjudicate, the moves that each side plays before a draw")
	flags.StringVar(&l.tablebase, "tablebase", "", "a `folder` from gry tablebase: end a game once it proves the result, and measure how often each agent keeps a won or drawn endgame")
	flags.IntVar(&l.flags.Endgames, "endgames", league.DefaultEndgames, "with --tablebase, the won positions, and as many drawn ones, on which to measure each agent; 0 measures none")
	seedFlag(c, &l.flags.Seed)
	workersFlag(c, &l.flags.Workers)
	l.coordinator = a.coordinatorFlags(c)
	return c
}

func (l *leagueRun) run(ctx context.Context, game env.Game) error {
	game = task.Continued(game, l.flags.Out, l.warn)
	bar := l.newProgress()
	l.opener = l.app.opener(game, bar)
	result, err := l.play(ctx, game, bar)
	bar.close()
	if errors.Is(err, context.Canceled) && league.Exists(l.flags.Out) {
		fmt.Fprintf(l.stderr, "The games so far are kept in %s. The same command plays the rest.\n", plain(l.flags.Out))
	}
	if result == nil {
		return err
	}
	shown := struct {
		*league.Result
		workerStats
	}{result, l.coordinator.workerStats()}
	return errors.Join(err, l.print(shown, func(w io.Writer) {
		writeLeague(w, result)
		shown.write(w)
	}))
}

func (l *leagueRun) play(ctx context.Context, game env.Game, bar *progress) (*league.Result, error) {
	cfg, err := l.config(ctx, game)
	if err != nil {
		return nil, err
	}
	cfg.Workers, cfg.Warn, cfg.Progress = l.flags.Workers, l.warn, bar.counter("game")
	cfg.EndgameProgress = bar.counter("endgame")
	l.opener.Timed = cfg.Timed()
	if cfg.Players, err = task.OpenPlayers(ctx, l.opener, l.agents); err != nil {
		return nil, err
	}
	for _, run := range l.runs {
		if err := cfg.AddCheckpoints(ctx, run, l.open); err != nil {
			return nil, err
		}
	}
	var done func()
	if cfg.Cluster, done, err = l.coordinator.open(ctx); err != nil {
		return nil, err
	}
	defer done()
	return league.Run(ctx, cfg)
}

func (l *leagueRun) config(ctx context.Context, game env.Game) (league.Config, error) {
	c, f, a, given := l.command, &l.flags, &l.thresholds, l.command.Flags().Changed
	settings := task.LeagueSettings{
		Games: ifGiven(c, "games", &f.Games), Opening: ifGiven(c, "opening", &f.Opening),
		Seed: ifGiven(c, "seed", &f.Seed), Anchor: ifGiven(c, "anchor", &f.Anchor),
		Openings: ifGiven(c, "openings", &l.openings),
		Out:      f.Out, Challenger: f.Challenger, Record: f.Record,
		MoveTimes: l.moveTimes, Clocks: l.clocks, TimeMargin: ifGiven(c, "time-margin", &l.timeMargin),
		Adjudicate: ifGiven(c, "adjudicate", &l.adjudicate),
		Tablebase:  ifGiven(c, "tablebase", &l.tablebase), Endgames: ifGiven(c, "endgames", &f.Endgames),
		Thresholds: task.Thresholds{
			WinScore: ifGiven(c, "win-score", &a.WinScore), WinMoves: ifGiven(c, "win-moves", &a.WinMoves),
			DrawScore: ifGiven(c, "draw-score", &a.DrawScore), DrawMoves: ifGiven(c, "draw-moves", &a.DrawMoves),
			DrawAfter: ifGiven(c, "draw-after", &a.DrawAfter),
		},
	}
	if l.sprt {
		settings.SPRT = &l.test
	}
	cfg, err := settings.Config(ctx, game)
	if err != nil {
		return cfg, err
	}
	if cfg.Tablebase, err = settings.OpenTablebase(l.opener); err != nil {
		return cfg, err
	}
	if !l.namedOnly {
		cfg.Recall = l.open
	}
	unmeasurable := solve.CheckExploitability(game.Spec())
	if l.exploitability || !given("exploitability") && f.Out != "" && unmeasurable == nil {
		cfg.Solve = l.solution
	}
	switch {
	case !l.sprt && slices.ContainsFunc([]string{"elo0", "elo1", "normalized", "alpha", "beta"}, given):
		return cfg, input.Errorf("--elo0, --elo1, --normalized, --alpha and --beta need --sprt")
	case f.Record && f.Out == "":
		return cfg, input.Errorf("--record needs --out, the folder for the league and its games")
	case l.exploitability:
		return cfg, unmeasurable
	}
	return cfg, nil
}

func (l *leagueRun) open(ctx context.Context, name string) (selfplay.Player, error) {
	return task.OpenPlayer(ctx, l.opener, name)
}

// solution tries only briefly, and says nothing of failing, unless exploitability was asked for.
func (l *leagueRun) solution(ctx context.Context) (*solve.Solution, error) {
	if !l.exploitability {
		l.opener.Solving.MaxStates, l.opener.Solving.MaxTime = quickStates, time.Minute
		if _, sized := l.opener.Game.(env.Sizer); !sized {
			l.opener.Solving.MaxTime = time.Second / 4
		}
	}
	solution, err := l.opener.Solution(ctx)
	if errors.Is(err, solve.ErrTooLarge) || errors.Is(err, solve.ErrUnsolvable) {
		if l.exploitability {
			l.warn("there is no exploitability: " + err.Error())
		}
		return nil, nil
	}
	return solution, err
}
