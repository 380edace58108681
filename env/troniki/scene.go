package troniki

import (
	"fmt"

	"github.com/gry/gry/env"
)

// cardScene is what one viewer sees of a state, for a drawing.
type cardScene struct {
	Kind string `json:"kind"`
	// Faces holds card 1 first.
	Faces []face      `json:"faces"`
	Hands []sceneHand `json:"hands"`
}

type sceneHand struct {
	Seen   []int `json:"seen"`
	Unseen int   `json:"unseen"`
	// FaceDown says that the seat has played. Only its owner sees the Play.
	FaceDown bool  `json:"face_down"`
	Play     []int `json:"play,omitempty"`
}

func (s *state) Scene(viewer int) any {
	picture := &cardScene{Kind: "cards", Faces: s.game.faces}
	for seat, hand := range s.hands[:s.game.players] {
		seen, play := s.seenBy(viewer, seat), s.played(seat)
		shown := sceneHand{Seen: append([]int{}, seen.numbers()...), Unseen: (hand &^ seen).count(), FaceDown: play != 0}
		if seat == viewer {
			shown.Play = play.numbers()
		}
		picture.Hands = append(picture.Hands, shown)
	}
	return picture
}

func (s *state) Out(seat int) string {
	if s.turn < 0 || s.hands[seat] != 0 {
		return ""
	}
	return "You are out: you have no cards left."
}

func (s *state) EndRule() string {
	return fmt.Sprintf("The last player with cards wins, and only seat %d has any.", s.holderFrom(0))
}

// gesture is a play. Of those in one round, the highest Rank wins.
type gesture struct {
	Cards []int `json:"cards"`
	Score int64 `json:"score"`
	Rank  int32 `json:"rank"`

	before state
	action env.Action
}

func (s *state) Gesture(a env.Action) any {
	play := s.game.plays[a]
	return gesture{play.numbers(), s.game.score(play), s.game.ranks[a], *s, a}
}

// Remark gives the score and, for a round's last play, who takes the cards.
func (g gesture) Remark(env.State) string {
	s, text := &g.before, fmt.Sprint("scores ", g.Score)
	if s.holderFrom(int(s.turn)+1) != env.Nobody {
		return text
	}
	s.faceDown[s.turn] = int16(g.action)
	winner, kingPlayer := s.showdown()
	text += fmt.Sprintf(". Seat %d wins the round", winner)
	if kingPlayer >= 0 && kingPlayer != winner {
		text += fmt.Sprintf(", but gets only the king: seat %d takes the rest", kingPlayer)
	}
	return text
}
