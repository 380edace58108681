package models

import (
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/models/internal/layers"
)

const (
	maxChannels = 256
	maxBlocks   = 40
	// reducedChannels is what each square passes on to the hidden layers. It
	// needs no padding, so they read the board as one plain row.
	reducedChannels = 16
	// resnetChunkRows keeps a convolution's boards in the second-level cache.
	resnetChunkRows = 24
)

func (c Config) isResnet() bool { return c.Channels != 0 || c.Blocks != 0 }

func (in Input) isBoard() bool { return len(in.Shape) == 2 }

// board returns the shape of the first board, and the number of boards.
func (c Config) board() (board layers.Board, planes int) {
	for _, in := range c.Inputs {
		if in.isBoard() {
			planes++
			if planes == 1 {
				board = layers.Board{Rows: in.Shape[0], Cols: in.Shape[1]}
			}
		}
	}
	return board, planes
}

func (c Config) validateBoards() error {
	board, planes := c.board()
	if planes == 0 {
		return input.Errorf("a residual network needs a board, and this observation has none: use an MLP")
	}
	for _, in := range c.Inputs {
		if in.isBoard() && (in.Shape[0] != board.Rows || in.Shape[1] != board.Cols) {
			return input.Errorf("a residual network needs boards of one shape, not %d×%d and %d×%d",
				board.Rows, board.Cols, in.Shape[0], in.Shape[1])
		}
	}
	if board.Squares() > layers.MaxSquares {
		return input.Errorf("a residual network takes boards of at most %d squares, not %d", layers.MaxSquares, board.Squares())
	}
	return nil
}

// towerParameters counts the tower's parameters and outputs without building it.
func (c Config) towerParameters() (count int64, outputs int) {
	board, planes := c.board()
	features, channels := c.observationSize()-planes*board.Squares(), int64(c.Channels)
	stem, block := int64(9*planes+features+1)*channels, (2*9*channels+1)*channels
	return stem + int64(c.Blocks)*block + (channels+1)*reducedChannels, board.Squares() * reducedChannels
}

func (c Config) stem() layers.Stem {
	board, _ := c.board()
	stem, at := layers.Stem{Board: board, Channels: c.Channels, Scale: c.scales()}, 0
	for _, in := range c.Inputs {
		if in.isBoard() {
			stem.Planes = append(stem.Planes, at)
		} else {
			for i := range in.size() {
				stem.Features = append(stem.Features, at+i)
			}
		}
		at += in.size()
	}
	return stem
}

// tower is the layers of a residual network below its hidden ones.
func (c Config) tower() []layers.Layer {
	stem := c.stem()
	chain := []layers.Layer{stem}
	for range c.Blocks {
		chain = append(chain, layers.Residual{Board: stem.Board, Channels: c.Channels})
	}
	return append(chain, layers.Pointwise{Board: stem.Board, Linear: layers.Linear{In: c.Channels, Out: reducedChannels}})
}
