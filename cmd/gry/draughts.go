package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/input"
)

// positionCommand returns a command that works on one draughts position.
func (a *app) positionCommand(name, short, example string, do func(context.Context, *draughts.State) error) *cobra.Command {
	var fen string
	var c *cobra.Command
	c = a.gameCommand(name, short, example, func(ctx context.Context, game env.Game) (err error) {
		board, ok := game.(*draughts.Game)
		if !ok || game.Spec().Chance {
			return input.Errorf("%s needs a game of draughts with fixed rules, which %s is not", name, game.Spec().Name)
		}
		state := board.NewState()
		if c.Flags().Changed("fen") {
			if state, err = board.StateAt(fen); err != nil {
				return err
			}
		}
		return do(ctx, state.(*draughts.State))
	})
	c.Flags().StringVar(&fen, "fen", "", "the position, such as W:W21,22:B9 (default: the start)")
	return c
}

type listedMove struct {
	Move string `json:"move"`
	FEN  string `json:"fen"`
}

type moveList struct {
	FEN    string       `json:"fen"`
	Moves  []listedMove `json:"moves"`
	Result *string      `json:"result"`
}

func (a *app) movesCommand() *cobra.Command {
	return a.positionCommand("moves", "List the legal moves of a draughts position", "  gry moves international --fen W:WK4:B13,20,32,37",
		func(_ context.Context, state *draughts.State) error {
			moves, err := state.Moves()
			if err != nil {
				return err
			}
			list := moveList{FEN: state.FEN(), Moves: []listedMove{}}
			for _, move := range moves {
				list.Moves = append(list.Moves, listedMove{move.Text, move.FEN})
			}
			if result := state.Result(); result != "" {
				list.Result = &result
			}
			return a.print(list, func(w io.Writer) {
				fmt.Fprintln(w, state.Render(env.Spectator))
				for _, move := range list.Moves {
					fmt.Fprintf(w, "%s\t%s\n", move.Move, move.FEN)
				}
			})
		})
}

type perftResult struct {
	Depth   int     `json:"depth"`
	Nodes   uint64  `json:"nodes"`
	Seconds float64 `json:"seconds"`
}

func (a *app) perftCommand() *cobra.Command {
	var depth int
	var cache bool
	c := a.positionCommand("perft", "Count the sequences of whole draughts moves", "  gry perft checkers --depth 9",
		func(ctx context.Context, state *draughts.State) error {
			perft := state.Perft
			if !cache {
				perft = state.PerftUncached
			}
			start := time.Now()
			nodes, err := perft(ctx, depth)
			if err != nil {
				return err
			}
			seconds := time.Since(start).Seconds()
			return a.print(perftResult{depth, nodes, seconds}, func(w io.Writer) {
				fmt.Fprintf(w, "%d %s at depth %d, in %.2f s\n", nodes, decimal.Plural(nodes, "node"), depth, seconds)
			})
		})
	c.Flags().IntVar(&depth, "depth", 0, "whole moves to count ahead")
	c.Flags().BoolVar(&cache, "cache", true, "reuse the counts of positions met again; false times the move generator")
	requireFlags(c, "depth")
	return c
}
