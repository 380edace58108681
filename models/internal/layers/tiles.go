package layers

import "github.com/gry/gry/models/internal/kernel"

// Tile is the range [From, To) of a layer's padded parameters.
type Tile struct{ From, To int }

// tiling lists a layer's tiles in order.
type tiling []Tile

// matrix appends a matrix that follows the tiles so far, cut every tileRows rows.
func (t tiling) matrix(rows, width, tileRows int) tiling {
	at := 0
	if len(t) > 0 {
		at = t[len(t)-1].To
	}
	for row := 0; row < rows; row += tileRows {
		t = append(t, Tile{at + row*width, at + min(row+tileRows, rows)*width})
	}
	return t
}

func (t tiling) vector(length int) tiling { return t.matrix(1, length, 1) }

func (t tiling) filter(conv kernel.Conv) tiling {
	return t.matrix(conv.Weights()/conv.Out, conv.Out, 4*kernel.TileRows)
}

// rows returns the rows that the tile holds, of a matrix that starts at the parameter at.
func (t Tile) rows(at, rows, width int) (from, to int) {
	clamp := func(i int) int { return min(max(i-at, 0)/width, rows) }
	return clamp(t.From), clamp(t.To)
}

// holds reports whether the parameter at is in the tile.
func (t Tile) holds(at int) bool { return t.From <= at && at < t.To }
