package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gry/gry/agents/hub"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
)

func (a *app) hubCommand() *cobra.Command {
	var (
		c      *cobra.Command
		name   string
		server = hub.Server{Version: release}
	)
	c = a.command("hub [GAME]", "Be an engine for draughts programs that speak the Hub protocol",
		"  gry hub\n  gry hub --agent runs/international\n  gry hub russian --agent alphabeta:depth=8",
		func(ctx context.Context, args []string) (err error) {
			open := func(game env.Game) (env.Agent, error) {
				players, err := a.players(ctx, []string{name}, game)
				if err != nil {
					return nil, err
				}
				return players[0].Agent, nil
			}
			if len(args) == 0 {
				args, server.Open = []string{"international"}, open
			}
			if server.Game, err = catalog.Open(args[0]); err != nil {
				return err
			}
			if err := hub.Check(server.Game); err != nil {
				return err
			}
			if server.Agent, err = open(server.Game); err != nil {
				return err
			}
			return server.Serve(ctx, c.InOrStdin(), a.stdout)
		})
	c.Flags().StringVar(&name, "agent", "engine", "the agent that plays")
	seedFlag(c, &server.Seed)
	return c
}
