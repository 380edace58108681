package league

import (
	"context"
	"math/rand/v2"

	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
)

// DefaultEndgames is the size for [SampleEndgames] that [Defaults] gives, and that training uses.
const DefaultEndgames = 500

const (
	maxEndgames = 100_000
	// endgameSeed is fixed, so that the figures of all runs and leagues compare.
	endgameSeed = 1
	// A class gives no more positions once so many running were unfit or taken.
	maxRejections = 500
)

// EndgameSample holds positions in which a move can lose a win, or a draw.
// It measures agents without the tables.
type EndgameSample struct {
	// Pieces is that of the tablebase.
	Pieces int       `json:"pieces"`
	Wins   []Endgame `json:"wins"`
	Draws  []Endgame `json:"draws"`
}

// Endgame is a position, and the whole moves that keep its result.
type Endgame struct {
	FEN   string         `json:"fen"`
	Moves [][]env.Action `json:"moves"`
}

// SampleEndgames draws up to size won positions, and as many drawn ones, in which
// some move loses the result and none is cursed. The tablebase's classes take
// turns to give one. The sample depends on the game, the pieces and size alone.
func SampleEndgames(ctx context.Context, tables *tablebase.Tablebase, size int) (_ *EndgameSample, err error) {
	if err := checkEndgameSize(size); err != nil {
		return nil, err
	}
	sample := &EndgameSample{Pieces: tables.Pieces()}
	if sample.Wins, err = sampleResult(ctx, tables, tablebase.Win, size); err != nil {
		return nil, err
	}
	if sample.Draws, err = sampleResult(ctx, tables, tablebase.Draw, size); err != nil {
		return nil, err
	}
	return sample, nil
}

func checkEndgameSize(size int) error {
	if size < 0 || size > maxEndgames {
		return input.Errorf("a sample has from 0 to %d won endgames, and as many drawn ones, not %d", maxEndgames, size)
	}
	return nil
}

func sampleResult(ctx context.Context, tables *tablebase.Tablebase, result tablebase.Result, size int) (endgames []Endgame, _ error) {
	s := sampler{tables, result, seed.Rand(endgameSeed, uint64(result)), map[string]bool{}}
	for turns := tables.Classes(); len(turns) > 0 && len(endgames) < size; turns = turns[1:] {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		endgame, err := s.next(turns[0])
		if err != nil {
			return nil, err
		}
		if endgame != nil {
			endgames, turns = append(endgames, *endgame), append(turns, turns[0])
		}
	}
	return endgames, nil
}

// sampler draws distinct positions of one result by rejection.
type sampler struct {
	tables *tablebase.Tablebase
	result tablebase.Result
	random *rand.Rand
	taken  map[string]bool // by FEN
}

// next returns nil if the class seems to have no more.
func (s sampler) next(class tablebase.Class) (*Endgame, error) {
	for range maxRejections {
		state, err := s.tables.Sample(s.random, class.Own, class.Enemy)
		if err != nil {
			return nil, err
		}
		moves, err := s.keepingMoves(state)
		if err != nil {
			return nil, err
		}
		fen := state.FEN()
		if moves != nil && !s.taken[fen] {
			s.taken[fen] = true
			return &Endgame{fen, moves}, nil
		}
	}
	return nil, nil
}

// keepingMoves returns none for a position that is unfit for the sample.
func (s sampler) keepingMoves(state env.State) (keeping [][]env.Action, _ error) {
	value, found, err := s.tables.Probe(state)
	if !found || value.Result != s.result {
		return nil, err
	}
	moves, err := s.tables.Moves(state)
	for _, move := range moves {
		if move.Value.Cursed {
			return nil, nil
		}
		if move.Value.Result == s.result {
			keeping = append(keeping, move.Actions)
		}
	}
	if len(keeping) == len(moves) {
		return nil, err
	}
	return keeping, nil
}

// Len counts the positions. A nil sample has none.
func (s *EndgameSample) Len() int {
	if s == nil {
		return 0
	}
	return len(s.Wins) + len(s.Draws)
}
