package solve

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/input"
)

// MaxTableTurns is the most turns of one seat in a table.
const MaxTableTurns = 10_000

var errTableFull = errors.New("the table is full")

// tableRow is a turn with a choice.
type tableRow struct {
	lines       []string // that describe the state
	observation []byte
	value       float64
	actions     []strategyAction
	sortKey     string
}

// WriteStrategyTable writes the turns of [Solution.WriteStrategy] that offer a
// choice, as text for a person, sorted by state. Of each seat's it keeps the
// MaxTableTurns that are nearest to the start.
func (s *Solution) WriteStrategyTable(ctx context.Context, w io.Writer) (StrategyCount, error) {
	spec, count := s.space.game.Spec(), StrategyCount{Complete: true}
	buffer := bufio.NewWriter(w) // which keeps the first error for Flush
	table := tabwriter.NewWriter(buffer, 0, 0, 1, ' ', 0)
	fmt.Fprintf(table, "Best play in %s, without its step limit.\n", printable(spec.Name))
	fmt.Fprintln(table, "Find your state and play what it says. Where it gives chances, draw by them afresh each time.")
	fmt.Fprintln(table, "A value is what you can expect still to earn. Turns with one legal action are left out.")
	for seat, value := range s.Value {
		rows, err := s.tableRows(ctx, seat)
		fmt.Fprintf(table, "\nSeat %d: the game is worth %s. Turns listed: %d.\n", seat, formatValue(value), len(rows))
		if errors.Is(err, errTableFull) {
			count.Complete = false
			fmt.Fprintln(table, "These are only those nearest to the start. The strategy as JSON Lines has them all.")
		} else if err != nil {
			return StrategyCount{}, err
		}
		count.Turns += len(rows)
		writeRows(table, spec, rows)
	}
	return count, cmp.Or(table.Flush(), buffer.Flush())
}

func (s *Solution) tableRows(ctx context.Context, seat int) (rows []tableRow, err error) {
	err = s.visitTurns(ctx, seat, func(id int32, state env.State, legal []env.Action) error {
		if len(legal) < 2 {
			return nil
		}
		if len(rows) == MaxTableTurns {
			return errTableFull
		}
		row := tableRow{observation: make([]byte, s.space.game.Spec().ObservationSize()), value: s.value(id, seat), actions: s.actionsAt(id, state, legal)}
		state.Observe(seat, row.observation)
		if writer, ok := state.(env.PositionWriter); ok { // a board does not fit on one line
			row.lines = []string{writer.FEN()}
		} else {
			row.lines = strings.FieldsFunc(render(state, seat), func(r rune) bool { return r == '\n' })
		}
		row.sortKey = padNumbers(strings.Join(row.lines, "\n"))
		rows = append(rows, row)
		return nil
	})
	return rows, err
}

var number = regexp.MustCompile(`[0-9]+`)

// padNumbers makes text sort with 9 before 10.
func padNumbers(text string) string {
	return number.ReplaceAllStringFunc(text, func(digits string) string { return fmt.Sprintf("%020s", digits) })
}

func writeRows(w io.Writer, spec *env.Spec, rows []tableRow) {
	if len(rows) == 0 {
		return
	}
	slices.SortFunc(rows, func(a, b tableRow) int {
		return cmp.Or(strings.Compare(a.sortKey, b.sortKey), slices.Compare(a.observation, b.observation))
	})
	for rest := rows; len(rest) > 0; {
		alike := 1
		for alike < len(rest) && rest[alike].sortKey == rest[0].sortKey {
			alike++
		}
		tellApart(spec, rest[:alike])
		rest = rest[alike:]
	}
	if common := cutCommonLines(rows); len(common) > 0 {
		fmt.Fprintln(w, "In every state:")
		for _, line := range common {
			fmt.Fprintln(w, "  "+printable(line))
		}
	}
	fmt.Fprintln(w, "\nState\t| Value\t| Play")
	for _, row := range rows {
		fmt.Fprintf(w, "%s\t| %s\t| %s\n", printable(strings.Join(row.lines, "  ")), formatValue(row.value), formatPlay(row.actions))
	}
}

// tellApart adds, to rows whose text is the same, the planes in which their observations differ.
func tellApart(spec *env.Spec, rows []tableRow) {
	at := 0
	for _, plane := range spec.Planes {
		values := func(row tableRow) []byte { return row.observation[at:][:plane.Size()] }
		if slices.ContainsFunc(rows, func(row tableRow) bool { return !slices.Equal(values(row), values(rows[0])) }) {
			for i, row := range rows {
				rows[i].lines = append(row.lines, fmt.Sprintf("%s=%d", plane.Name, values(row)))
			}
		}
		at += plane.Size()
	}
}

// cutCommonLines takes out the lines that all of several rows have, such as a legend.
func cutCommonLines(rows []tableRow) (common []string) {
	for _, line := range rows[0].lines {
		if len(rows) > 1 && !slices.ContainsFunc(rows, func(row tableRow) bool { return !slices.Contains(row.lines, line) }) {
			common = append(common, line)
		}
	}
	for i, row := range rows {
		rows[i].lines = slices.DeleteFunc(row.lines, func(line string) bool { return slices.Contains(common, line) })
	}
	return common
}

func formatValue(value float64) string { return decimal.Sprintf("%+.4f", value) }

// formatPlay gives four digits of each chance, since a strategy may depend on a rare play.
func formatPlay(actions []strategyAction) string {
	if len(actions) == 1 {
		return printable(actions[0].Name)
	}
	slices.SortStableFunc(actions, func(a, b strategyAction) int { return cmp.Compare(b.Probability, a.Probability) })
	var parts []string
	for _, a := range actions {
		parts = append(parts, fmt.Sprintf("%s (%.4g%%)", printable(a.Name), 100*a.Probability))
	}
	return strings.Join(parts, ", ")
}

// printable keeps a game's text from steering a terminal or breaking a row.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if input.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
