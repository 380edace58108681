package draughts

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/rules"
	"github.com/gry/gry/internal/seed"
)

// cursorCheck compares a cursor with the states that its moves' actions lead to.
type cursorCheck struct {
	t      *testing.T
	cursor Cursor
	random *rand.Rand
	// seen counts the kinds of node met, so that the test can tell that it met them all.
	seen map[string]int
}

func (k *cursorCheck) expect(ok bool, s *State, what string) {
	if !ok {
		k.t.Helper()
		k.t.Fatalf("%s: in %s %s %s", what, s.game.spec.Name, s.Variant(), s.FEN())
	}
}

func awaitsOpponent(s *State) bool { return s.phase == huffing && s.turn != s.seatOf(s.mover) }

// viewOf returns the position as the side to act sees it.
func viewOf(s *State) position {
	p := s.position
	if awaitsOpponent(s) {
		s.engine.flip(&p)
	}
	return p
}

// successor tells the ends of moves apart.
type successor struct {
	position position
	pending  bool
}

// successors plays every sequence of actions up to the cursor's next node. It reports false if there are too many.
func successors(s *State, found map[successor]bool, budget *int) bool {
	for _, a := range s.Legal(nil) {
		next := s.clone()
		next.Apply(a)
		*budget -= 1 + next.captureSearch.work
		if *budget < 0 {
			return false
		}
		if !next.MidMove() || awaitsOpponent(next) {
			found[successor{next.position, next.MidMove()}] = true
		} else if !successors(next, found, budget) {
			return false
		}
	}
	return true
}

// play returns the state after the actions of m, and checks what m says of itself.
func (k *cursorCheck) play(s *State, m *Ply) *State {
	next := s.clone()
	for _, a := range k.cursor.Actions(nil, m) {
		k.expect(next.turn == s.turn && next.allows(a), s, "an illegal action")
		next.Apply(a)
	}
	before, after := viewOf(s), viewOf(next)
	if !m.KeepsTurn() {
		s.engine.flip(&after)
	}
	k.expect(next.turn == env.Nobody || m.KeepsTurn() == (next.turn == s.turn), s, "KeepsTurn")
	k.expect(m.Taken() == before.enemy.Count()-after.enemy.Count(), s, "Taken")
	k.expect(m.Huffed() == (after.own.Count() < before.own.Count() || next.MidMove()), s, "Huffed")
	if s.phase != huffing && !m.Huffed() {
		k.expect(before.own.Without(m.From).With(m.To) == after.own, s, "From and To")
		k.expect(m.ByKing() == before.kings.Has(m.From), s, "ByKing")
		k.expect(m.Crowns() == (before.pieceTypeAt(m.From) != after.pieceTypeAt(m.To)), s, "Crowns")
	}
	return next
}

// checkNode checks all that the cursor says of a node without listing its moves.
func (k *cursorCheck) checkNode(s *State) {
	c, e, p := &k.cursor, s.engine, viewOf(s)
	var pieces Pieces
	pieces.load(&p)
	k.expect(pieces == *c.Pieces(), s, "Pieces")
	if s.MidMove() {
		k.expect(c.Key() != p.hash() && c.MustCapture() && !c.Drawn() && c.Repeats() == 0, s, "a move under way")
		k.expect(c.Estimate() == s.Estimate(s.turn), s, "Estimate")
		return
	}
	k.expect(c.Key() == p.hash(), s, "Key")
	k.expect(c.Estimate() == s.Estimate(s.seatOf(s.mover)), s, "Estimate")
	var x captureSearch
	x.reset(e, &p)
	k.expect(c.MustCapture() == (e.Capture != rules.Optional && !x.pushFirstJumps(p.own).Empty()), s, "MustCapture")
	e.flip(&p)
	x.reset(e, &p)
	k.expect(c.Threatened() == !x.pushFirstJumps(p.own).Empty(), s, "Threatened")
	if s.turn == env.Nobody {
		return
	}
	left := math.MaxInt32
	if e.QuietLimit != 0 {
		left = e.QuietLimit - s.QuietMoves()
	}
	if s.endgameLeft != 0 {
		left = min(left, int(s.endgameLeft))
	}
	k.expect(!c.Drawn() && c.Repeats() == int(s.repeats) && c.MovesLeft() == left, s, "the draw counters")
}

func (k *cursorCheck) checkEnd(s *State) {
	c, rewards := &k.cursor, make([]float64, 2)
	s.AddRewards(rewards)
	if len(c.Moves()) == 0 {
		k.expect(float64(c.Result()) == rewards[s.seatOf(s.mover)], s, "Result")
		k.seen[fmt.Sprint("result ", c.Result())]++
		return
	}
	k.expect(s.result == drawn && c.Drawn() && c.Repeats() == int(s.repeats), s, "Drawn")
	switch {
	case c.MovesLeft() > 0:
		k.expect(c.Repeats()+1 == s.engine.Repetition, s, "a draw with moves left")
		k.seen["repetition"]++
	case c.node.endgameOver:
		k.seen["endgame"]++
	default:
		k.seen["quiet_limit"]++
	}
}

// checkMoves compares the cursor's moves with the state's. It returns none if they are too many.
func (k *cursorCheck) checkMoves(s *State) []Ply {
	c, want, got, budget := &k.cursor, map[successor]bool{}, map[successor]bool{}, 600
	if !successors(s, want, &budget) {
		return nil
	}
	captures, moves := slices.Clone(c.Captures()), slices.Clone(c.Moves())
	k.expect(c.Err() == nil, s, "Err")
	k.expect(slices.Equal(captures, slices.DeleteFunc(slices.Clone(moves), func(m Ply) bool { return m.Taken() == 0 && s.phase != huffing })), s, "Captures")
	for i := range moves {
		next := k.play(s, &moves[i])
		got[successor{next.position, next.MidMove()}] = true
		c.Push(&moves[i])
		k.checkNode(next)
		c.Pop()
	}
	k.expect(maps.Equal(want, got), s, "Moves")
	if listed, err := s.Moves(); err == nil && s.engine.Huff != rules.HuffOpponentChoice {
		k.expect(len(listed) == len(moves), s, "the number of moves")
	}
	return moves
}

// walk plays a random game, and now and then makes the state the root, also in the middle of a move.
func (k *cursorCheck) walk(s *State, maxMoves int) {
	c := &k.cursor
	if s.turn == env.Nobody {
		return
	}
	require.NoError(k.t, c.Reset(s))
	var played []Ply
	for len(played) < maxMoves && s.turn != env.Nobody {
		k.checkNode(s)
		moves := k.checkMoves(s)
		if len(moves) == 0 {
			return
		}
		m := moves[k.random.IntN(len(moves))]
		// Taking moves back brings repetitions about.
		if n := len(played); n >= 2 && k.random.IntN(3) > 0 {
			if i := slices.IndexFunc(moves, func(m Ply) bool { return m.From == played[n-2].To && m.To == played[n-2].From }); i >= 0 {
				m = moves[i]
			}
		}
		played = append(played, m)
		actions := c.Actions(nil, &m)
		if k.random.IntN(4) > 0 && (len(actions) == 1 || k.random.IntN(2) > 0) {
			s = k.play(s, &m)
			c.Push(&m)
			continue
		}
		s = s.clone()
		for _, a := range actions[:1+k.random.IntN(len(actions))] {
			s.Apply(a)
		}
		if c.Reset(s) != nil {
			k.expect(s.turn == env.Nobody, s, "Reset")
			return
		}
		k.seen[fmt.Sprint("root in phase ", s.phase, awaitsOpponent(s))]++
	}
	if s.turn == env.Nobody {
		k.checkEnd(s)
	}
}

func TestCursorAgreesWithState(t *testing.T) {
	k := cursorCheck{t: t, seen: map[string]int{}}
	for i := range *ruleSets {
		r := seed.Rand(*ruleSetSeed+100, uint64(i))
		draws := fmt.Sprintf("repetition=%d,quiet_limit=%d,endgame=%s", []int{0, 2, 3}[r.IntN(3)], []int{0, 5, 30}[r.IntN(3)],
			[]string{"none", "international", "russian", "pool", "turkish"}[r.IntN(5)])
		name := strings.Replace(randomName(r), "repetition=0,quiet_limit=0,endgame=none", draws, 1)
		typed, err := rules.Parse(name)
		require.NoError(t, err)
		k.random = r
		k.walk(stateAt(t, name, randomBoard(r, &typed.Rules).fen(rules.Color(r.IntN(2)))), 12)
	}
	names := append(presetNames(), "warcaby:rules=random", "checkers:capture=huff,huff=opponent-choice",
		"russian:capture=huff,huff=own-choice", `warcaby:blocked=draw,fen="W:Wh2:Ba1"`)
	for i, name := range names {
		k.random = seed.Rand(4, uint64(i))
		for range 2 {
			s := stateAt(t, name, "start")
			for s.turn == env.Chance {
				outcomes := s.Outcomes(nil)
				s.Apply(outcomes[k.random.IntN(len(outcomes))].Action)
			}
			k.walk(s, 150)
		}
	}
	t.Log(k.seen)
	assert.Len(t, k.seen, 10, "three results, three draws and four kinds of root: %v", k.seen)
}

// fastRules returns rules whose captures the fast path lists.
func fastRules(r *rand.Rand) string {
	name := "warcaby:first=white"
	for _, values := range []string{
		"size=8 size=10 lines=straight", "capture=forced capture=forced capture=optional",
		"back_capture=no back_capture=yes back_capture=later", "back_move=false back_move=true",
		"men_take_kings=true men_take_kings=true men_take_kings=false", "removal=end removal=instant", "turn_back=yes turn_back=no",
		"last_row=pass last_row=stop last_row=crown-now", "king=flying king=short king=long-move king=long-capture", "landing=any landing=adjacent",
		"priority=none priority=none priority=most priority=most priority=most/kings priority=any-king/most priority=weight " +
			"priority=with-king priority=king-first priority=king-next/most priority=most/with-king/kings/early-king",
	} {
		choices := strings.Fields(values)
		name += "," + choices[r.IntN(len(choices))]
	}
	return name
}

func requireGeneralMoves(t *testing.T, c *Cursor, s *State) {
	var l lister
	require.NoError(t, l.list(s.engine, &s.position, true))
	want, got := map[Ply]int{}, map[Ply]int{}
	for _, m := range l.plies {
		want[m]++
	}
	for _, m := range c.Moves() {
		got[m]++
	}
	if !maps.Equal(want, got) {
		require.Equal(t, want, got, "%s %s", s.game.spec.Name, s.FEN())
	}
}

func TestFastMovesAreThoseOfTheGeneralSearch(t *testing.T) {
	var c Cursor
	for i := range *ruleSets / 2 {
		r := seed.Rand(*ruleSetSeed+200, uint64(i))
		game := open(t, fastRules(r))
		require.True(t, game.engine.fastPath.captures, game.spec.Name)
		for range 10 {
			s, err := game.StateAt(randomBoard(r, &game.spelt).fen(rules.White))
			require.NoError(t, err)
			if c.Reset(s.(*State)) != nil {
				continue
			}
			requireGeneralMoves(t, &c, s.(*State))
			// Perft's last move has a shorter way of its own.
			replies, moves := 0, c.Moves()
			for i := range moves {
				c.Push(&moves[i])
				replies += len(c.Moves())
				c.Pop()
			}
			nodes, err := s.(*State).PerftUncached(t.Context(), 2)
			require.NoError(t, err)
			require.EqualValues(t, replies, nodes, game.spec.Name)
		}
	}
}

func TestCursorHandsLongSearchesToTheGeneralCode(t *testing.T) {
	var c Cursor
	s := stateAt(t, "turkish", "W:WKa1:Ba3,a5,a7,b2,b4,b6,b8,c3,c5,c7,d2,d4,d6,e3,e5,e7,f2,f4,f6,g3,g5")
	require.NoError(t, c.Reset(s))
	requireGeneralMoves(t, &c, s)
	assert.Greater(t, c.fast.work, fastWorkLimit)
}

func TestCursorCountsRepetitionsAlongADeepLine(t *testing.T) {
	var c Cursor
	require.NoError(t, c.Reset(stateAt(t, "checkers:quiet_limit=0", "W:WK29:BK4")))
	key, line := c.Key(), []Ply{}
	for depth := range 400 {
		require.Equal(t, [2]any{depth / 4, depth >= 8}, [2]any{c.Repeats(), c.Drawn()}, depth)
		moves := c.Moves()
		i := slices.IndexFunc(moves, func(m Ply) bool { return depth < 2 || m.To == line[depth-2].From })
		line = append(line, moves[i])
		c.Push(&line[depth])
	}
	for range line {
		c.Pop()
	}
	assert.Equal(t, [2]any{key, 0}, [2]any{c.Key(), c.Repeats()})
}

func TestCursorNeedsASeatToAct(t *testing.T) {
	var c Cursor
	require.ErrorContains(t, c.Reset(stateAt(t, "warcaby:rules=random", "start")), "rules are drawn")
	require.ErrorContains(t, c.Reset(stateAt(t, "checkers", "B:W29:B")), "the game is over")
}

func TestBoardPlacesBitsAsObservationsDo(t *testing.T) {
	for _, name := range append(presetNames(), "warcaby:size=12,lines=both") {
		game := open(t, name)
		b, s := game.Board(), game.NewState().(*State)
		var c Cursor
		require.NoError(t, c.Reset(s))
		observation, men := make([]byte, game.layout.size), make([]byte, b.Width*b.Width)
		s.Observe(0, observation)
		require.Len(t, b.Cells, 64*b.Words)
		for i, cell := range b.Cells {
			require.Equal(t, game.engine.Played.Has(uint8(i)), cell >= 0)
			if cell >= 0 {
				men[cell] = byte(c.Pieces()[i/64].Own >> (i % 64) & 1)
			}
		}
		assert.Equal(t, observation[:len(men)], men, name)
		assert.Equal(t, name == "turkish" || b.Words == 3, b.Mirror, name)
		assert.False(t, b.Superkings, name)
	}
	assert.True(t, open(t, "checkers:superking=true").Board().Superkings)
	assert.True(t, open(t, "warcaby:rules=random").Board().Superkings)
	assert.False(t, open(t, "warcaby:rules=random,superking=false").Board().Superkings)
}
