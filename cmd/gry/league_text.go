package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/gry/gry/selfplay/league"
)

// Past these, the terminal leaves the rest to the JSON and the report.
const (
	maxPairsShown   = 45
	maxReasonsShown = 10
)

func writeLeague(w io.Writer, r *league.Result) {
	writeRows(w, r.RatingTable())
	if len(r.Pairs) > maxPairsShown && len(r.Pairs) >= len(r.Ratings) {
		fmt.Fprintf(w, "\nThe records of the %s pairs are in --json, and in the report that --out writes.\n", grouped(len(r.Pairs)))
	} else if len(r.Pairs) > 0 {
		fmt.Fprintln(w, "\nAgent\tAgainst\t"+pairColumns)
		for _, pair := range r.Pairs {
			fmt.Fprintf(w, "%s\t%s\t%s\n", plain(pair.A), plain(pair.B), pairCells(pair))
		}
		writeFurtherRows(w, r.PentanomialTable())
	}
	writeFurtherRows(w, r.EndgameTable())
	writeFurtherRows(w, r.TimingTable())
	writeForfeits(w, r.Forfeits)
	fmt.Fprintln(w)
	for _, note := range r.Notes() {
		fmt.Fprintln(w, plainLines(note))
	}
	if r.Report != "" {
		fmt.Fprintf(w, "Played %s of the league's %s just now. Its report is %s.\n", grouped(r.Played), counted(r.Games, "game"), plain(r.Report))
	}
	if r.Dataset != "" {
		fmt.Fprintf(w, "The games are recorded in %s.\n", plain(r.Dataset))
	}
}

// writeFurtherRows writes any rows after a blank line.
func writeFurtherRows(w io.Writer, rows [][]string) {
	if rows != nil {
		fmt.Fprintln(w)
		writeRows(w, rows)
	}
}

func writeRows(w io.Writer, rows [][]string) {
	for _, row := range rows {
		for i, cell := range row {
			row[i] = plain(cell)
		}
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
}

func writeForfeits(w io.Writer, forfeits []league.Forfeit) {
	if len(forfeits) > 0 {
		fmt.Fprintln(w, "\nAgent\tForfeits\tReason")
	}
	for i, forfeit := range forfeits {
		if i == maxReasonsShown {
			fmt.Fprintf(w, "Rarer reasons, which --json lists: %s.\n", grouped(len(forfeits)-i))
			return
		}
		fmt.Fprintf(w, "%s\t%d\t%s\n", plain(forfeit.Agent), forfeit.Games, plain(forfeit.Reason))
	}
}

const pairColumns = "Score\t95% interval\tRated games\tWins\tDraws\tLosses\tTruncated"

func pairCells(p league.Pair) string {
	return fmt.Sprintf("%.3f\t%.3f to %.3f\t%d\t%d\t%d\t%d\t%d", p.Score, p.ScoreLow, p.ScoreHigh, p.RatedGames, p.Wins, p.Draws, p.Losses, p.Truncated)
}
