package draughts

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gry/gry/env/draughts/internal/rules"
)

// This file is the engine's check: a slow generator that lists every path, and
// shares nothing with the engine but the options, which it takes as typed.

type point struct{ row, file int }

func (p point) plus(d point) point { return point{p.row + d.row, p.file + d.file} }
func (p point) String() string     { return fmt.Sprintf("%c%d", 'a'+p.file, p.row+1) }

type naivePiece struct {
	side        rules.Color
	king, super bool
}

type naiveBoard map[point]naivePiece

func (b naiveBoard) fen(mover rules.Color) string {
	var lists [2][]string
	for at, piece := range b {
		prefix := ""
		if piece.super {
			prefix = "S"
		} else if piece.king {
			prefix = "K"
		}
		lists[piece.side] = append(lists[piece.side], prefix+at.String())
	}
	slices.Sort(lists[rules.White])
	slices.Sort(lists[rules.Black])
	return fmt.Sprintf("%c:W%s:B%s", "BW"[mover], strings.Join(lists[rules.White], ","), strings.Join(lists[rules.Black], ","))
}

type naiveJump struct {
	direction, to point
	over, taken   []point
	reversal      bool
}

type naiveCapture struct {
	from  point
	jumps []naiveJump
}

// naiveMove is one path: its squares and huffing choice as text, and the board after it.
type naiveMove struct {
	text  string
	from  point
	after naiveBoard
}

type naive struct {
	rules.Rules
	board naiveBoard
	mover rules.Color
	// budget is how many more paths may be tried. The result is void if it runs out.
	budget int
}

func (g *naive) onBoard(p point) bool {
	return p.row >= 0 && p.row < g.Side() && p.file >= 0 && p.file < g.Side()
}

// depth counts rows from the mover's first.
func (g *naive) depth(p point) int {
	if g.mover == rules.White {
		return p.row
	}
	return g.Side() - 1 - p.row
}

func (g *naive) onFarRow(p point) bool { return g.depth(p) == g.Side()-1 }
func (g *naive) backward(d point) bool { return g.depth(d) < g.depth(point{}) }

func (g *naive) directions() (all []point) {
	if g.Lines != rules.Straight {
		all = append(all, point{1, 1}, point{1, -1}, point{-1, 1}, point{-1, -1})
	}
	if g.Lines != rules.Diagonal {
		all = append(all, point{1, 0}, point{-1, 0}, point{0, 1}, point{0, -1})
	}
	return all
}

func (c naiveCapture) at() point {
	if len(c.jumps) == 0 {
		return c.from
	}
	return c.jumps[len(c.jumps)-1].to
}

func (c naiveCapture) then(j naiveJump) naiveCapture {
	return naiveCapture{c.from, append(slices.Clip(c.jumps), j)}
}

func (c naiveCapture) taken() (all []point) {
	for _, j := range c.jumps {
		all = append(all, j.taken...)
	}
	return all
}

func (c naiveCapture) timesOver(p point) (n int) {
	for _, j := range c.jumps {
		if slices.Contains(j.over, p) {
			n++
		}
	}
	return n
}

func (g *naive) touchedFarRow(c naiveCapture) bool {
	return slices.ContainsFunc(c.jumps, func(j naiveJump) bool { return g.onFarRow(j.to) })
}

func (g *naive) jumpsAsKing(c naiveCapture) bool {
	return g.board[c.from].king || (g.LastRow == rules.CrownNow || g.LastRow == rules.CrownNowChoose) && g.touchedFarRow(c)
}

func (g *naive) empty(c naiveCapture, p point) bool {
	_, occupied := g.board[p]
	return g.onBoard(p) && (!occupied || p == c.from || g.Removal == rules.Instant && c.timesOver(p) > 0)
}

func (g *naive) kingsAmong(points []point) (n int) {
	for _, p := range points {
		if g.board[p].king {
			n++
		}
	}
	return n
}

func (g *naive) mayPassOver(c naiveCapture, over []point) bool {
	for _, p := range over {
		if n := c.timesOver(p); g.board[p].side == g.mover || n > 1 || n == 1 && g.Removal != rules.Rejump {
			return false
		}
	}
	if !g.jumpsAsKing(c) {
		return len(over) == 1 && (g.MenTakeKings || !g.board[over[0]].king)
	}
	if len(over) == 1 {
		return true
	}
	if g.Group == rules.Single || g.Group == rules.Pair && len(over) > 2 {
		return false
	}
	for i := range over[1:] {
		if g.GroupKings == rules.KingsApart && g.kingsAmong(over[i:i+2]) == 2 {
			return false
		}
	}
	kings := g.kingsAmong(over)
	return (g.GroupKings != rules.NoKings || kings == 0) && (g.GroupKings != rules.OneKing || kings <= 1)
}

// jumpIn returns the jump that c has in direction d, once for each landing square, nearest first.
func (g *naive) jumpIn(c naiveCapture, d point) (landings []naiveJump, obliges bool) {
	later, isKing := len(c.jumps) > 0, g.jumpsAsKing(c)
	j := naiveJump{direction: d, reversal: later && c.jumps[len(c.jumps)-1].direction.plus(d) == point{}}
	switch {
	case later && g.Continue == rules.Never,
		later && !isKing && g.LastRow == rules.Stop && g.onFarRow(c.at()),
		j.reversal && g.TurnBack == rules.TurnNever,
		!isKing && g.backward(d) && (g.BackCapture == rules.BackNever || g.BackCapture == rules.BackLater && !later):
		return nil, false
	}
	far := isKing && (g.board[c.from].super || g.King == rules.Flying || g.King == rules.LongCapture) && (!later || !g.LaterShort)
	p, long := c.at().plus(d), false
	for ; far && g.empty(c, p); p = p.plus(d) {
		long = true
	}
	for ; g.onBoard(p) && !g.empty(c, p); p = p.plus(d) {
		j.over = append(j.over, p)
		if c.timesOver(p) == 0 {
			j.taken = append(j.taken, p)
		}
	}
	if len(j.over) == 0 || !g.mayPassOver(c, j.over) {
		return nil, false
	}
	for ; g.empty(c, p) && (far || landings == nil); p = p.plus(d) {
		j.to = p
		landings = append(landings, j)
	}
	optional := g.OptionalFirst
	if later {
		optional = g.OptionalLater
	}
	is := func(kind rules.Kinds, condition bool) bool { return optional&kind != 0 && condition }
	excused := is(rules.ManBack, !isKing && g.backward(d)) || is(rules.ManSide, !isKing && d.row == 0) ||
		is(rules.KingBack, isKing && g.backward(d)) || is(rules.Long, long) ||
		is(rules.OverGroup, len(j.over) > 1) || is(rules.Reversal, j.reversal)
	return landings, landings != nil && len(j.taken) > 0 && !excused
}

func (g *naive) obliged(c naiveCapture) bool {
	return slices.ContainsFunc(g.directions(), func(d point) bool {
		_, obliges := g.jumpIn(c, d)
		return obliges
	})
}

// turnsAllowEnd reports whether turn_back and idle_jumps let a capture end as c does.
func (g *naive) turnsAllowEnd(c naiveCapture) bool {
	for i, j := range c.jumps {
		gains := len(naiveCapture{jumps: c.jumps[i:]}.taken()) > 0
		if j.reversal && (g.TurnBack == rules.TurnToGain && !gains || g.TurnBack == rules.TurnNotOnce && len(c.taken()) == 1) {
			return false
		}
	}
	return g.IdleJumps || len(c.jumps[len(c.jumps)-1].taken) > 0
}

func (g *naive) completions(c naiveCapture) (all []naiveCapture) {
	for _, d := range g.directions() {
		landings, _ := g.jumpIn(c, d)
		g.budget -= len(landings)
		if landings == nil || g.budget < 0 {
			continue
		}
		onward, ends := landings, landings
		if g.Landing == rules.Adjacent || g.Landing == rules.AdjacentToContinue {
			onward = landings[:1]
		}
		if g.Landing == rules.Adjacent || g.Landing == rules.AdjacentToEnd {
			ends = landings[:1]
		}
		mustGoOn := false
		for _, j := range onward {
			all = append(all, g.completions(c.then(j))...)
			mustGoOn = mustGoOn || g.Continue == rules.Must && g.obliged(c.then(j))
		}
		for _, j := range ends {
			if !mustGoOn && g.turnsAllowEnd(c.then(j)) {
				all = append(all, c.then(j))
			}
		}
	}
	return all
}

func (c naiveCapture) text() string {
	text := c.from.String()
	for _, j := range c.jumps {
		text += "x" + j.to.String()
	}
	return text
}

// merit is compared item by item, and more is better.
func (g *naive) merit(item rules.Item, c naiveCapture) []float64 {
	taken := c.taken()
	kings := g.kingsAmong(taken)
	switch item {
	case rules.Most:
		return []float64{float64(len(taken))}
	case rules.Kings:
		return []float64{float64(kings)}
	case rules.Weight:
		return []float64{float64(len(taken)-kings) + g.KingWeight*float64(kings)}
	case rules.AnyKing:
		return []float64{float64(min(kings, 1))}
	case rules.WithKing:
		return []float64{float64(g.kingsAmong([]point{c.from}))}
	case rules.KingFirst:
		return []float64{float64(min(g.kingsAmong(c.jumps[0].taken), 1))}
	}
	order := make([]float64, len(g.board))
	for i := range taken {
		order[i] = float64(g.kingsAmong(taken[i : i+1]))
	}
	return order
}

func (g *naive) keepBest(item rules.Item, captures []naiveCapture) []naiveCapture {
	if item != rules.KingNext {
		best := g.merit(item, slices.MaxFunc(captures, func(a, b naiveCapture) int { return slices.Compare(g.merit(item, a), g.merit(item, b)) }))
		return slices.DeleteFunc(captures, func(c naiveCapture) bool { return !slices.Equal(g.merit(item, c), best) })
	}
	kingFollows := map[string]bool{}
	for _, c := range captures {
		for i := 1; i < len(c.jumps); i++ {
			if g.kingsAmong(c.jumps[i].taken) > 0 {
				kingFollows[naiveCapture{c.from, c.jumps[:i]}.text()] = true
			}
		}
	}
	return slices.DeleteFunc(captures, func(c naiveCapture) bool {
		for i := 1; i < len(c.jumps); i++ {
			if g.kingsAmong(c.jumps[i].taken) == 0 && kingFollows[naiveCapture{c.from, c.jumps[:i]}.text()] {
				return true
			}
		}
		return false
	})
}

func (g *naive) cutOff(captures []naiveCapture) (cut []naiveCapture) {
	if g.LastRow != rules.Choose && g.LastRow != rules.CrownAfterChoose && g.LastRow != rules.CrownNowChoose {
		return nil
	}
	for _, c := range captures {
		for i, j := range c.jumps {
			if part := (naiveCapture{c.from, c.jumps[:i+1]}); !g.board[c.from].king && g.onFarRow(j.to) && g.turnsAllowEnd(part) {
				cut = append(cut, part)
			}
		}
	}
	return cut
}

func (g *naive) moved(from, to point, crowned bool, gone []point) naiveBoard {
	after, piece := maps.Clone(g.board), g.board[from]
	piece.super = piece.super || g.Superking && piece.king && g.depth(to) == 0
	piece.king = piece.king || crowned || g.onFarRow(to)
	for _, p := range append(gone, from) {
		delete(after, p)
	}
	after[to] = piece
	return after
}

func (g *naive) quietMoves(from point, offenders []point) (moves []naiveMove) {
	piece := g.board[from]
	far := piece.super || piece.king && (g.King == rules.Flying || g.King == rules.LongMove)
	for _, d := range g.directions() {
		if !piece.king && g.backward(d) && !g.BackMove {
			continue
		}
		for to := from.plus(d); g.empty(naiveCapture{from: from}, to) && (far || to == from.plus(d)); to = to.plus(d) {
			move := naiveMove{from.String() + "-" + to.String(), from, g.moved(from, to, false, nil)}
			chosen := len(offenders) > 1 && (g.Huff == rules.HuffOwnChoice || g.Huff == rules.HuffOpponentChoice)
			for _, p := range offenders {
				if p == from {
					p = to
				}
				if chosen {
					moves = append(moves, naiveMove{move.text + "~" + p.String(), from, maps.Clone(move.after)})
					delete(moves[len(moves)-1].after, p)
				} else {
					delete(move.after, p)
				}
			}
			if !chosen {
				moves = append(moves, move)
			}
		}
	}
	return moves
}

func (g *naive) moves() (moves []naiveMove) {
	var own, offenders []point
	var captures []naiveCapture
	for p, piece := range g.board {
		if piece.side == g.mover {
			own, captures = append(own, p), append(captures, g.completions(naiveCapture{from: p})...)
			if g.obliged(naiveCapture{from: p}) {
				offenders = append(offenders, p)
			}
		}
	}
	if len(own) == len(g.board) || g.budget < 0 {
		return nil
	}
	for _, item := range g.Priority.Items() {
		if len(captures) > 0 {
			captures = g.keepBest(item, captures)
		}
	}
	quiet := g.Capture != rules.Forced || offenders == nil
	if g.Capture != rules.Huffing {
		offenders = nil
	}
	for _, c := range append(captures, g.cutOff(captures)...) {
		gone := c.taken()
		if g.Huff == rules.HuffAllOthers {
			gone = append(gone, offenders...)
		}
		crowned := g.jumpsAsKing(c) || (g.LastRow == rules.CrownAfter || g.LastRow == rules.CrownAfterChoose) && g.touchedFarRow(c)
		moves = append(moves, naiveMove{c.text(), c.from, g.moved(c.from, c.at(), crowned, gone)})
	}
	for _, from := range own {
		if quiet {
			moves = append(moves, g.quietMoves(from, offenders)...)
		}
	}
	return moves
}
