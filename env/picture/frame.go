package picture

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/canvas"
	"github.com/gry/gry/internal/scene"
)

// frame is all that one picture shows: a game's drawing, with the turn or the
// result above it, and the last move and the players below.
type frame struct {
	scene.View
	drawing                scene.Drawing
	title                  string
	players, viewer, steps int
	result                 *result
}

// draw takes a canvas of DefaultSize.
func (f *frame) draw(c canvas.Canvas) {
	page := canvas.Box(0, 0, DefaultSize, DefaultSize)
	c.Rect(page, 0, canvas.Paper)
	header, rest := canvas.Box(16, 8, page.W-32, page.H-16).Rows(40, 6)
	stage, rest := rest.Rows(512, 6)
	caption, seats := rest.Rows(26, 2)
	f.drawHeader(c, header)
	f.drawing.Draw(c, stage, &f.View)
	f.drawCaption(c, caption)
	for seat := range f.players {
		f.drawSeat(c, seats.Cell(seat, f.players, f.players, 6), seat)
	}
}

func (f *frame) drawHeader(c canvas.Canvas, area canvas.Rect) {
	headline, seat := f.headline()
	at, style := area.At(0, area.H/2), canvas.Bold.Of(20, canvas.Ink)
	if seat >= 0 {
		f.drawToken(c, at.Add(13, 0), 12, seat)
		at.X += 34
	}
	if f.result != nil {
		style.Color = canvas.Accent
	}
	taken := at.X - area.X + canvas.Label(c, at, headline, style, area.W-190)
	var notes []string
	if f.viewer != env.Spectator && f.players > 1 {
		notes = append(notes, f.side(f.viewer)+"'s view")
	}
	if f.steps > 0 {
		notes = append(notes, fmt.Sprint("step ", f.steps))
	}
	canvas.Label(c, area.At(area.W, 12), f.title, canvas.Bold.Of(13, canvas.Faint).Right(), area.W-taken-20)
	c.Text(area.At(area.W, 29), strings.Join(notes, " · "), canvas.Regular.Of(12, canvas.Faint).Right())
}

// headline returns the turn or the result, and the seat that it speaks of, if there is one.
func (f *frame) headline() (_ string, seat int) {
	switch {
	case f.result != nil:
		ending, seat := f.ending()
		if f.result.how != "" {
			ending += " (" + f.result.how + ")"
		}
		return ending, seat
	case f.Turn == env.Chance:
		return "Chance is next", env.Nobody
	}
	if sided, ok := f.drawing.(scene.Sided); ok {
		return f.side(f.Turn) + " " + sided.Duty(), f.Turn
	}
	return f.side(f.Turn) + " to play", f.Turn
}

func (f *frame) ending() (_ string, seat int) {
	returns := f.result.returns
	if len(returns) == 0 {
		return "Undecided", env.Nobody
	}
	best := slices.Max(returns)
	var winners []string
	for seat, earned := range returns {
		if earned == best {
			winners = append(winners, strconv.Itoa(seat))
		}
	}
	switch {
	case f.players == 1:
		return fmt.Sprintf("Over, with a return of %.6g", best), 0
	case len(winners) == 1:
		seat = slices.Index(returns, best)
		return f.side(seat) + " wins", seat
	case len(winners) < f.players || best > 0:
		return "Seats " + strings.Join(winners, ", ") + " share the win", env.Nobody
	case best < 0:
		return "Every seat loses", env.Nobody
	}
	return "The game is drawn", env.Nobody
}

// drawCaption tells the last move in words.
func (f *frame) drawCaption(c canvas.Canvas, area canvas.Rect) {
	move := f.LastMove()
	if len(move) == 0 {
		return
	}
	last := move[len(move)-1]
	var names []string
	for _, event := range move {
		if event.Seat == last.Seat {
			names = append(names, event.Name)
		}
	}
	words := f.side(last.Seat) + ": " + strings.Join(append(names, last.Outcomes...), ", ")
	if last.Remark != "" {
		words += "; " + last.Remark
	}
	style := canvas.Regular.Of(14, canvas.Ink).Centered()
	if c.Measure(words, style) <= area.W {
		canvas.Label(c, area.Center(), words, style, area.W)
		return
	}
	style.Size = 11
	canvas.Paragraph(c, area.Center().Add(0, -8), words, style, area.W, 2)
}

func (f *frame) drawSeat(c canvas.Canvas, area canvas.Rect, seat int) {
	if seat == f.Turn {
		canvas.Panel(c, area, canvas.Wash, canvas.Accent)
	} else {
		canvas.Panel(c, area, canvas.White, canvas.Border)
	}
	f.drawToken(c, area.At(16, area.H/2), 9, seat)
	room := area.W - 34
	if f.result != nil && len(f.result.returns) > 0 {
		earned, style := "0", canvas.Bold.Of(13, canvas.Faint).Right()
		if value := f.result.returns[seat]; value != 0 {
			earned, style.Color = strings.Replace(fmt.Sprintf("%+.6g", math.Round(100*value)/100), "-", "−", 1), canvas.Bad
			if value > 0 {
				style.Color = canvas.Good
			}
		}
		room -= 8 + canvas.Label(c, area.At(area.W-7, area.H/2), earned, style, room)
	}
	name := f.side(seat)
	if seat < len(f.Names) && f.Names[seat] != "" {
		name = f.Names[seat]
	}
	if room > 45 {
		canvas.Label(c, area.At(30, area.H/2), name, canvas.Regular.Of(13, canvas.Ink), room)
	}
}

// side names a seat by its colour, or by its number.
func (f *frame) side(seat int) string {
	if sided, ok := f.drawing.(scene.Sided); ok {
		name, _, _ := sided.Side(seat)
		return name
	}
	return fmt.Sprint("Seat ", seat)
}

func (f *frame) drawToken(c canvas.Canvas, at canvas.Point, radius float64, seat int) {
	sided, ok := f.drawing.(scene.Sided)
	if !ok {
		canvas.Token(c, at, radius, seat, false)
		return
	}
	_, fill, ink := sided.Side(seat)
	canvas.Disc(c, at, radius, 1, fill, canvas.Faint)
	c.Text(at, strconv.Itoa(seat), canvas.Bold.Of(1.2*radius, ink).Centered())
}

// text stands in for the drawing that a game lacks.
type text string

// Draw makes the text as large as fits, and cuts off what even the smallest size does not hold.
func (t text) Draw(c canvas.Canvas, stage canvas.Rect, _ *scene.View) {
	const minFontSize, maxFontSize, lineHeight = 6, 20, 1.3
	canvas.Panel(c, stage, canvas.White, canvas.Border)
	area, style := stage.Inset(16), canvas.Mono.Of(maxFontSize, canvas.Ink)
	lines := strings.Split(strings.ReplaceAll(strings.TrimRight(string(t), "\n"), "\t", "    "), "\n")
	size := min(maxFontSize, area.H/lineHeight/float64(len(lines)))
	lines = lines[:min(len(lines), int(area.H/lineHeight/minFontSize))]
	for _, line := range lines {
		size = min(size, maxFontSize*area.W/max(c.Measure(line, style), 1))
	}
	style.Size = max(size, minFontSize)
	for i, line := range lines {
		canvas.Label(c, area.At(0, lineHeight*style.Size*(float64(i)+0.5)), line, style, area.W+8)
	}
}
