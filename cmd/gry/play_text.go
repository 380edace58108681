package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gry/gry/cmd/gry/internal/session"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/scene"
)

func (d *dialogue) show() {
	d.shown = d.Steps()
	v := d.View(false)
	d.say("\n%s", strings.TrimRight(v.Text, "\n"))
	if explainer, ok := v.Scene.(scene.Explainer); ok && v.Ending == "" {
		d.say("%s", plain(explainer.Explain()))
	}
}

// tell writes the new events. A face-down play waits until it is turned up.
func (d *dialogue) tell() {
	v := d.View(false)
	for _, event := range v.Log {
		if event.Step <= d.told || event.FaceDown {
			continue
		}
		d.told = event.Step
		text := event.Move.Name
		if len(event.Outcomes) > 0 {
			text += ": " + strings.Join(event.Outcomes, ", ")
		}
		if event.Remark != "" {
			text += "; " + event.Remark
		}
		d.say("  %s: %s", who(v, event.Seat), plain(text))
	}
	if v.Out != "" && !d.toldOut {
		d.say("%s", plain(v.Out))
		d.toldOut = true
	}
}

func who(v session.View, seat int) string {
	if v.Seats[seat] == session.Human {
		return fmt.Sprintf("Seat %d (you)", seat)
	}
	return fmt.Sprintf("Seat %d (%s)", seat, plain(v.Seats[seat]))
}

func (d *dialogue) showRules() {
	game := d.game
	if drawn, err := catalog.Open(d.View(false).Variant); err == nil {
		game = drawn
	}
	if describer, ok := game.(env.Describer); ok {
		d.say("%s", strings.Join(describer.Describe(), "\n"))
	}
}

func (d *dialogue) showLastAnalysis() {
	v := d.View(true)
	for _, event := range slices.Backward(v.Log) {
		if event.Analysis != nil {
			d.say("%s played %s.", who(v, event.Seat), event.Move.Name)
			d.showAnalysis(event.Analysis)
			return
		}
	}
	if v.AnalysisHidden {
		d.say("An agent's analysis would show what it holds. Type hint for what it would do in your place.")
	} else {
		d.say("No agent has made a move that you can see yet.")
	}
}

func (d *dialogue) showAnalysis(analysis *session.Analysis) {
	for _, option := range analysis.Likeliest {
		d.say("  %5.1f%%  %s", 100*option.Probability, option.Name)
	}
	if len(analysis.Values) > 0 {
		d.say("  It expects the seats still to earn %s.", decimal.Sprintf("%+.2f", analysis.Values))
	}
}

// wrap joins items into lines of a terminal's width.
func wrap(items []string) string {
	const width = 78
	var text strings.Builder
	column := 0
	for _, item := range items {
		if column > 0 && column+len(item) > width {
			text.WriteByte('\n')
			column = 0
		}
		text.WriteString("  " + item)
		column += 2 + len(item)
	}
	return text.String()
}
