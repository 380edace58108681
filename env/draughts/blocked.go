package draughts

import "cmp"

// Blocked reports whether the side to move has no move, as when either side has
// no pieces. It may call Moves.
func (c *Cursor) Blocked() bool {
	e, w := c.engine, &c.node.pieces[0]
	if e.OneWord && w.Enemy != 0 {
		// A step is legal unless a capture is obligatory, and then that is.
		free := e.Played.Lo &^ (w.Own | w.Enemy)
		for ways := e.manSteps; ways != 0; ways &= ways - 1 {
			if w.Own&e.Before(free, lowest(ways)) != 0 {
				return false
			}
		}
	}
	earlier := c.err
	c.err = nil
	blocked := len(c.Moves()) == 0 && c.err == nil
	c.err = cmp.Or(earlier, c.err)
	return blocked
}
