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
	league.Config
	given func(flag string) bool

	agents, runs                    []string
	test                            league.SPRT
	sprt, namedOnly, exploitability bool

	bar         *progress
	opener      *agentcatalog.Opener
	coordinator *coordinator
}

func (a *app) leagueCommand() *cobra.Command {
	l := &leagueRun{app: a}
	c := a.gameCommand("league", "Play agents against each other, and rate them",
		`  gry league checkers --agent runs/checkers --agent scripted --agent random --games 200
  gry league checkers --checkpoints runs/checkers --agent random --anchor random --out leagues/checkers
  gry league checkers --agent runs/new --agent runs/old --sprt --elo1 30`, l.run)
	flags := c.Flags()
	l.given = flags.Changed
	flags.StringArrayVar(&l.agents, "agent", nil, "an agent; give two or more")
	flags.StringArrayVar(&l.runs, "checkpoints", nil, "enter every network that a `run` has kept; agent options may follow a colon")
	flags.IntVar(&l.Games, "games", league.DefaultGames, "games for each pairing; with --sprt, the most to play, by default "+grouped(league.DefaultTestGames))
	flags.BoolVar(&l.Challenger, "challenger", false, "play only the first agent against each of the rest")
	flags.IntVar(&l.Opening, "opening", 0, "random steps that open each round (default 4, or 0 with chance or hidden plays)")
	flags.StringVar(&l.Anchor, "anchor", "", "the `agent` whose Elo is 0 (default: the mean)")
	flags.StringVar(&l.Out, "out", "", "a `folder` in which the league lasts, with its report; name it again to resume or add to it")
	flags.BoolVar(&l.Record, "record", false, "keep the games as a dataset in the --out folder")
	flags.BoolVar(&l.namedOnly, "named-only", false, "let the league's earlier agents sit out, unless they are named again")
	flags.BoolVar(&l.exploitability, "exploitability", false, "measure each agent against perfect play (default: with --out, if the game is quickly solved)")
	flags.BoolVar(&l.sprt, "sprt", false, "test the first of two agents against the second, and stop once that is settled")
	flags.Float64Var(&l.test.Elo0, "elo0", 0, "with --sprt, the lead that is too small")
	flags.Float64Var(&l.test.Elo1, "elo1", 20, "with --sprt, the lead to detect")
	flags.Float64Var(&l.test.Alpha, "alpha", 0.05, "with --sprt, the most chance of accepting elo1 when elo0 is true")
	flags.Float64Var(&l.test.Beta, "beta", 0.05, "with --sprt, the most chance of accepting elo0 when elo1 is true")
	seedFlag(c, &l.Seed)
	workersFlag(c, &l.Workers)
	l.coordinator = a.coordinatorFlags(c)
	return c
}

func (l *leagueRun) run(ctx context.Context, game env.Game) error {
	l.Game, l.Warn, l.bar = game, l.warn, l.newProgress()
	l.opener = l.app.opener(game, l.bar)
	l.Progress = func(played, total int) {
		l.bar.update(float64(played)/float64(total), "%s of %s games", grouped(played), grouped(total))
	}
	result, err := l.play(ctx)
	l.bar.close()
	if errors.Is(err, context.Canceled) && league.Exists(l.Out) {
		fmt.Fprintf(l.stderr, "The games so far are kept in %s. The same command plays the rest.\n", plain(l.Out))
	}
	if result == nil {
		return err
	}
	shown := struct {
		*league.Result
		crew
	}{result, l.coordinator.crew()}
	return errors.Join(err, l.print(shown, func(w io.Writer) {
		writeLeague(w, result)
		shown.write(w)
	}))
}

func (l *leagueRun) play(ctx context.Context) (*league.Result, error) {
	if err := l.configure(); err != nil {
		return nil, err
	}
	if err := l.enter(ctx); err != nil {
		return nil, err
	}
	cluster, done, err := l.coordinator.open(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	l.Cluster = cluster
	return league.Run(ctx, l.Config)
}

// configure takes what no flag gave from the league in the folder, or from the defaults.
func (l *leagueRun) configure() error {
	if l.sprt {
		l.SPRT = &l.test
	}
	defaults, err := league.Defaults(l.Game, l.Out, l.SPRT)
	if err != nil {
		return err
	}
	for flag, inherit := range map[string]func(){
		"games":   func() { l.Games = defaults.Games },
		"opening": func() { l.Opening = defaults.Opening },
		"seed":    func() { l.Seed = defaults.Seed },
		"anchor":  func() { l.Anchor = defaults.Anchor },
	} {
		if !l.given(flag) {
			inherit()
		}
	}
	if !l.namedOnly {
		l.Recall = l.open
	}
	seats := l.Game.Spec().Players
	if l.exploitability || !l.given("exploitability") && l.Out != "" && seats <= 2 {
		l.Solve = l.solution
	}
	switch {
	case !l.sprt && slices.ContainsFunc([]string{"elo0", "elo1", "alpha", "beta"}, l.given):
		return input.Errorf("--elo0, --elo1, --alpha and --beta need --sprt")
	case l.Record && l.Out == "":
		return input.Errorf("--record needs --out, the folder for the league and its games")
	case l.exploitability && seats > 2:
		return input.Errorf("exploitability needs one or two seats, and %s has %d", l.Game.Spec().Name, seats)
	}
	return nil
}

// enter builds the agents, and then the runs' networks that are not among them.
func (l *leagueRun) enter(ctx context.Context) error {
	for _, name := range l.agents {
		player, err := l.open(ctx, name)
		if err != nil {
			return err
		}
		l.Players = append(l.Players, player)
	}
	l.Checkpoints = map[string]league.Checkpoint{}
	for _, run := range l.runs {
		names, places, err := league.Checkpoints(run)
		if err != nil {
			return err
		}
		for _, name := range names {
			player, err := l.open(ctx, name)
			if err != nil {
				return err
			}
			if at := slices.IndexFunc(l.Players, func(p selfplay.Player) bool { return p.ID == player.ID }); at >= 0 {
				player = l.Players[at]
			} else {
				l.Players = append(l.Players, player)
			}
			l.Checkpoints[player.Name] = places[name]
		}
	}
	return nil
}

func (l *leagueRun) open(ctx context.Context, name string) (selfplay.Player, error) {
	agent, id, err := l.opener.OpenIdentified(ctx, name)
	return selfplay.Player{Name: name, Agent: agent, ID: id}, err
}

// solution tries only briefly, and says nothing of failing, unless exploitability was asked for.
func (l *leagueRun) solution(ctx context.Context) (*solve.Solution, error) {
	if !l.exploitability {
		l.opener.Solving.MaxStates, l.opener.Solving.MaxTime = quickStates, time.Minute
		if _, sized := l.Game.(env.Sizer); !sized {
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
