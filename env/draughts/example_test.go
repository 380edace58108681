package draughts_test

import (
	"fmt"
	"log"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
)

func ExampleNew() {
	game, err := draughts.New("English:quiet_limit=40,huff=all")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(game.Spec().Name)
	fmt.Print(game.NewState().(*draughts.State).Render(env.Spectator))
	// Output:
	// checkers:quiet_limit=40
	//  8    [b]   [b]   [b]   [b]       1     2     3     4
	//  7 [b]   [b]   [b]   [b]       5     6     7     8
	//  6    [b]   [b]   [b]   [b]       9    10    11    12
	//  5 [ ]   [ ]   [ ]   [ ]      13    14    15    16
	//  4    [ ]   [ ]   [ ]   [ ]      17    18    19    20
	//  3 [w]   [w]   [w]   [w]      21    22    23    24
	//  2    [w]   [w]   [w]   [w]      25    26    27    28
	//  1 [w]   [w]   [w]   [w]      29    30    31    32
	//     a  b  c  d  e  f  g  h
	// Black to move.
}

func ExampleState_Moves() {
	game, err := draughts.New(`international:fen="W:WK4:B13,20,32,37"`)
	if err != nil {
		log.Fatal(err)
	}
	moves, err := game.NewState().(*draughts.State).Moves()
	if err != nil {
		log.Fatal(err)
	}
	for _, move := range moves {
		fmt.Println(move.Text, len(move.Actions), move.FEN)
	}
	// Output:
	// 4x27x38x15 3 B:WK15:B37
	// 4x31x42x15 3 B:WK15:B32
}

func ExampleState_ParseMove() {
	game, err := draughts.New("russian")
	if err != nil {
		log.Fatal(err)
	}
	state := game.NewState().(*draughts.State)
	for _, text := range []string{"c3-d4", "f6-e5", "a3-b4"} {
		move, err := state.ParseMove(text)
		if err != nil {
			fmt.Println(err)
			break
		}
		for _, action := range move.Actions {
			state.Apply(action)
		}
	}
	// Output: "a3-b4" is illegal: a capture is compulsory; white can play d4:f6
}

// A plain negamax search to a fixed depth, which goes on while a capture is due.
func ExampleCursor() {
	game, err := draughts.New(`checkers:fen="W:W22,23,27,32:B1,14,15"`)
	if err != nil {
		log.Fatal(err)
	}
	state := game.NewState().(*draughts.State)
	var cursor draughts.Cursor
	if err := cursor.Reset(state); err != nil {
		log.Fatal(err)
	}
	var search func(depth int) (int, draughts.Ply)
	search = func(depth int) (best int, bestMove draughts.Ply) {
		moves := cursor.Moves()
		switch {
		case len(moves) == 0:
			return 10_000 * cursor.Result(), bestMove
		case cursor.Drawn():
			return 0, bestMove
		case depth <= 0 && !cursor.MustCapture():
			return cursor.Estimate(), bestMove
		}
		for i := range moves {
			cursor.Push(&moves[i])
			score, _ := search(depth - 1)
			cursor.Pop()
			if !moves[i].KeepsTurn() {
				score = -score
			}
			if i == 0 || score > best {
				best, bestMove = score, moves[i]
			}
		}
		return best, bestMove
	}
	score, best := search(3)
	move, err := state.MoveOf(cursor.Actions(nil, &best))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(move.Text, score)
	// Output: 23-18 228
}
