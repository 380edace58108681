package krol

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gry/gry/env/internal/throws"
	"github.com/gry/gry/internal/canvas"
	"github.com/gry/gry/internal/scene"
)

// maxWideSpots is the most spots that the track has room to explain.
const maxWideSpots = 8

// Draw shows the court from above and from the side, the spots in order, any scores, and the turn in words.
func (s *courtScene) Draw(c canvas.Canvas, stage canvas.Rect, v *scene.View) {
	const gap = 8
	stage, words := stage.Rows(stage.H-gap-30, gap)
	text := s.Goal
	if v.Turn >= 0 {
		text = s.Turn
	}
	canvas.Paragraph(c, words.At(0, 8), text, canvas.Regular.Of(12, canvas.Faint), words.W, 2)
	if len(s.Scores) > 0 {
		columns := 1 + (len(s.Scores)-1)/4
		var scores canvas.Rect
		stage, scores = stage.Rows(stage.H-gap-12-24*float64(canvas.RowCount(len(s.Scores), columns)), gap)
		s.drawScores(c, scores, columns, v)
	}
	columns, rowHeight := len(s.Spots), 96.0
	if columns > maxWideSpots {
		columns, rowHeight = min(columns, 2*maxWideSpots), 48
	}
	views, track := stage.Rows(stage.H-gap-rowHeight*float64(canvas.RowCount(len(s.Spots), columns)), gap)
	above, side := views.Columns(0.44*views.W, gap)
	places := s.places()
	s.drawCourt(c, above, places, v)
	throws.DrawSideView(c, side, places[len(places)-1].Distance, v)
	for i := range s.Spots {
		s.Spots[i].drawInTrack(c, track.Cell(i, len(s.Spots), columns, 4), len(s.Spots) <= maxWideSpots, v)
	}
}

func (s *courtScene) drawScores(c canvas.Canvas, area canvas.Rect, columns int, v *scene.View) {
	canvas.Panel(c, area, canvas.White, canvas.Border)
	for seat, score := range s.Scores {
		row := area.Inset(6).Cell(seat, len(s.Scores), columns, 0)
		canvas.Token(c, row.At(14, row.H/2), 9, seat, seat == v.Turn)
		canvas.Bar(c, canvas.Box(row.X+32, row.Center().Y-5, row.W-150, 10), float64(score)/float64(s.Target), canvas.Tints[seat])
		canvas.Label(c, row.At(row.W-8, row.H/2), fmt.Sprintf("%d of %d", score, s.Target), canvas.Regular.Of(13, canvas.Ink).Right(), 106)
	}
}

func (spot *sceneSpot) drawInTrack(c canvas.Canvas, cell canvas.Rect, wide bool, v *scene.View) {
	if slices.Contains(spot.Seats, v.Turn) {
		canvas.Panel(c, cell, canvas.Wash, canvas.Accent)
	} else {
		canvas.Panel(c, cell, canvas.White, canvas.Border)
	}
	if !wide {
		c.Text(cell.At(cell.W/2, 13), spot.Letter, canvas.Bold.Of(14, canvas.Ink).Centered())
		canvas.Tokens(c, cell.At(cell.W/2, cell.H-13), 7, cell.W-4, spot.Seats, v.Turn)
		return
	}
	note := canvas.Regular.Of(min(12, cell.W/6.5), canvas.Faint).Centered()
	c.Text(cell.At(cell.W/2, 19), spot.Letter, canvas.Bold.Of(20, canvas.Ink).Centered())
	c.Text(cell.At(cell.W/2, 41), fmt.Sprintf("%.0f%% · %g m", 100*spot.Chance, spot.Distance), note)
	if spot.Worth != 0 {
		canvas.Label(c, cell.At(cell.W/2, 56), fmt.Sprint("worth ", spot.Worth), note, cell.W-4)
	}
	canvas.Tokens(c, cell.At(cell.W/2, cell.H-19), 10, cell.W-8, spot.Seats, v.Turn)
}

// offset returns where a spot lies, in metres right of the hoop and in front of it.
func (spot *sceneSpot) offset() canvas.Point {
	sin, cos := math.Sincos(spot.Bearing * math.Pi / 180)
	return canvas.Pt(spot.Distance*sin, spot.Distance*cos)
}

// places merges the spots that a name repeats, and puts the nearest first.
func (s *courtScene) places() (merged []sceneSpot) {
	for _, spot := range s.Spots {
		if i := slices.IndexFunc(merged, func(other sceneSpot) bool { return other.offset() == spot.offset() }); i >= 0 {
			merged[i].Seats = slices.Concat(merged[i].Seats, spot.Seats)
		} else {
			merged = append(merged, spot)
		}
	}
	if s.Rebound != nil {
		merged = append(merged, sceneSpot{Place: *s.Rebound, Seats: []int{s.King}})
	}
	slices.SortStableFunc(merged, func(a, b sceneSpot) int { return cmp.Compare(a.Distance, b.Distance) })
	return merged
}

func (s *courtScene) drawCourt(c canvas.Canvas, area canvas.Rect, places []sceneSpot, v *scene.View) {
	c.Rect(area, 8, canvas.Floor)
	inner := area.Inset(4)
	if s.Crown != "" {
		canvas.Outlined(c, canvas.Crown.At(area.At(22, 20), 1), 1, canvas.Gold, canvas.Wood)
		canvas.Token(c, area.At(46, 19), 10, s.King, s.King == v.Turn)
		c.Text(area.At(62, 19), "is the "+s.Crown, canvas.Bold.Of(13, canvas.Wood))
		_, inner = inner.Rows(30, 0)
	}
	behind, front, across := 0.5, 0.8, 0.5
	for i := range places {
		at := places[i].offset()
		behind, front, across = max(behind, -at.Y), max(front, at.Y), max(across, math.Abs(at.X))
	}
	scale := min((inner.H-56)/(behind+front), (inner.W/2-30)/across)
	hoop := inner.Center().Add(0, scale*(behind-front)/2)
	drawCourtLines(c, inner, hoop, scale)
	backboard := hoop.Add(0, -(s.Ball.HoopRadius+0.1)*scale)
	c.Line(4, 0x3d3a36, backboard.Add(-0.6*scale, 0), backboard.Add(0.6*scale, 0))
	canvas.Disc(c, hoop, s.Ball.HoopRadius*scale, 3, canvas.Floor, throws.RimColor)

	// Spots that would overlap, as in a name of several layouts, move outward.
	var centers []canvas.Point
	for i := range places {
		offset := places[i].offset()
		at := hoop.Add(scale*offset.X, scale*offset.Y)
		for slices.ContainsFunc(centers, func(other canvas.Point) bool { return other.Distance(at) < 24 }) {
			at = at.Add(offset.X/places[i].Distance, offset.Y/places[i].Distance)
		}
		centers = append(centers, at)
		canvas.Disc(c, at, 12, 1, canvas.Ivory, canvas.Wood)
		if places[i].Letter == "" {
			canvas.Outlined(c, canvas.Crown.At(at, 0.7), 1, canvas.Gold, canvas.Wood)
		} else {
			c.Text(at, places[i].Letter, canvas.Bold.Of(14, canvas.Ink).Centered())
		}
	}
	for i, at := range centers {
		drawQueue(c, inner, at, places[i].Seats, v.Turn)
	}
}

// drawCourtLines draws as much of the key and the free-throw circle as lies in area.
func drawCourtLines(c canvas.Canvas, area canvas.Rect, hoop canvas.Point, scale float64) {
	var lane []canvas.Point
	corners := canvas.Shape{-1.8, -1.2, 1.8, -1.2, 1.8, 4.6, -1.8, 4.6, -1.8, -1.2}.At(hoop, scale)
	for i, to := range corners[1:] {
		const parts = 64
		for part := range parts + 1 {
			from, t := corners[i], float64(part)/parts
			lane = append(lane, from.Add(t*(to.X-from.X), t*(to.Y-from.Y)))
		}
	}
	outside := func(p canvas.Point) bool {
		return p.X < area.X || p.X > area.X+area.W || p.Y < area.Y || p.Y > area.Y+area.H
	}
	for _, line := range [][]canvas.Point{lane, canvas.Arc(hoop.Add(0, 4.6*scale), 1.8*scale, 0, 2*math.Pi, 96)} {
		for _, part := range canvas.Clip(line, outside) {
			c.Line(2, 0xf0d9bd, part...)
		}
	}
}

// drawQueue puts seats beside their spot or, at the court's edge, below it.
func drawQueue(c canvas.Canvas, area canvas.Rect, spot canvas.Point, seats []int, turn int) {
	dx, dy, room := 1.0, 0.0, area.X+area.W-spot.X
	if x := spot.X - area.Center().X; math.Abs(x) > area.W/3 && spot.Y < area.Y+area.H*0.6 {
		dx, dy, room = 0, 1, area.Y+area.H-spot.Y
	} else if x > area.W/4 || x < -1 && x > -area.W/4 {
		dx, room = -1, spot.X-area.X
	}
	gap := min(22, (room-38)/float64(max(len(seats)-1, 1)))
	for i, seat := range slices.Backward(seats) {
		far := 26 + gap*float64(i)
		canvas.Token(c, spot.Add(dx*far, dy*far), 10, seat, seat == turn)
	}
}
