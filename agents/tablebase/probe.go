package tablebase

import (
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
)

// lookUp returns the entry of a cursor's node, which it works out if a move is
// under way or a side has no pieces. whole is as for table.read.
func (t *Tablebase) lookUp(c *draughts.Cursor, whole bool) (entry, error) {
	if c.MidMove() {
		moves, best := c.Moves(), noChoice
		for i := range moves {
			e, err := t.afterMove(c, &moves[i], whole)
			if err != nil {
				return entry{}, err
			}
			best = best.or(e)
		}
		return best, c.Err()
	}
	m, index := t.indexer.index(c.Pieces())
	if m.side(0) == 0 || m.side(1) == 0 {
		return entry{result: Result(c.Result())}, nil
	}
	return t.tables[m].read(t.cache, index, whole)
}

// afterMove returns the entry of a move, for the side that plays it.
func (t *Tablebase) afterMove(c *draughts.Cursor, move *draughts.Ply, whole bool) (entry, error) {
	c.Push(move)
	e, err := t.lookUp(c, whole)
	if !c.MidMove() { // a step and the pick that follows it count as one move
		e = e.earlier(c.Restarted(move))
	}
	c.Pop()
	if !move.KeepsTurn() {
		e = e.negated()
	}
	return e, err
}

// value applies the node's draw rules to its entry.
func (t *Tablebase) value(c *draughts.Cursor, whole bool) (Value, error) {
	if c.Drawn() && !c.Blocked() {
		return Value{}, nil
	}
	e, err := t.lookUp(c, whole)
	if err != nil || e.result == Draw {
		return Value{}, err
	}
	cut := t.counted && e.within(c.MovesLeft()).need == cursed
	repeats := !cut && c.NearRepetition() && !c.Blocked()
	return Value{e.result, e.distance, cut || repeats, repeats}, nil
}

// Holds reports whether the tables have a position: it has few enough pieces, and no man on the row that crowns it.
func (t *Tablebase) Holds(p *draughts.Pieces) bool {
	return p.Count() <= t.Pieces() && t.indexer.indexed(p)
}

// ProbeNode is Probe for a search, at a node that the tables hold. It gives no
// distance, and so reads only the small files where the draw counters have just started.
func (t *Tablebase) ProbeNode(c *draughts.Cursor) (Value, error) {
	v, err := t.value(c, t.counted && (c.MidMove() || !c.CountersNew()))
	v.Distance = 0
	return v, err
}

// visit calls f with a cursor at a state, if that has a seat to act and the tables hold it.
func (t *Tablebase) visit(state env.State, f func(*draughts.Cursor) error) (found bool, err error) {
	s, ok := state.(*draughts.State)
	if !ok || s.Turn() < 0 {
		return false, nil
	}
	c := t.cursors.Get().(*draughts.Cursor)
	defer t.cursors.Put(c)
	if err := c.Reset(s); err != nil || !t.Holds(c.Pieces()) {
		return false, err
	}
	err = f(c)
	return err == nil, err
}

// Probe returns the value of a state of the game, for the seat to act, under
// its draw counters as they stand. It finds nothing if the game is over, or if
// the tables do not hold the position from which the move under way began.
func (t *Tablebase) Probe(state env.State) (v Value, found bool, err error) {
	found, err = t.visit(state, func(c *draughts.Cursor) (err error) {
		v, err = t.value(c, true)
		return err
	})
	return v, found, err
}

// Move is one seat's actions to the end of its move.
type Move struct {
	Actions []env.Action
	// Value is for that seat, and its distance counts the move.
	Value Value
}

// Moves returns the moves of the seat to act, best first, or none where Probe finds nothing.
func (t *Tablebase) Moves(state env.State) (moves []Move, err error) {
	_, err = t.visit(state, func(c *draughts.Cursor) error {
		plies := c.Moves()
		for i := range plies {
			move := &plies[i]
			actions := c.Actions(nil, move)
			c.Push(move)
			v, err := t.value(c, true)
			if err != nil {
				return err
			}
			if v.Result != Draw && !c.MidMove() {
				v.Distance++
			}
			if !move.KeepsTurn() {
				v.Result = -v.Result
			}
			c.Pop()
			moves = append(moves, Move{actions, v})
		}
		return c.Err()
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(moves, func(a, b Move) int { return b.Value.Compare(a.Value) })
	return moves, nil
}
