package troniki

import (
	"fmt"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/scene"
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

// Remark gives the score and, for a round's last play, which turns all of them up, the verdict.
func (g gesture) Remark(env.State) string {
	text := fmt.Sprint("scores ", g.Score)
	if verdict := g.verdict(); verdict != "" {
		return text + ". " + verdict
	}
	return text
}

// verdict says who wins the round and by which rule, who takes the cards, and who is left without.
// It is empty unless the play is the round's last.
func (g gesture) verdict() string {
	s, after := &g.before, g.before
	if s.holderFrom(int(s.turn)+1) != env.Nobody {
		return ""
	}
	s.faceDown[s.turn] = int16(g.action)
	winner, kingPlayer := s.showdown()
	text := fmt.Sprintf("Seat %d wins the round%s", winner, s.tieRule(winner))
	if kingPlayer >= 0 && kingPlayer != winner {
		text += fmt.Sprintf(". Seat %d played the king, and so takes the other cards; the winner gets only the king", kingPlayer)
	}
	if after.Apply(g.action); after.left != 0 {
		text += fmt.Sprintf(". That leaves %s with no cards", scene.Seats(after.left))
	}
	return text
}

// tieRule names the last rule that it took to part the winner's play from the others, unless the score did.
func (s *state) tieRule(winner int) string {
	d, best := s.game, s.game.plays[s.faceDown[winner]]
	var fewer, asMany uint8
	rival := d.size() // the strongest of the weakest cards of asMany
	for seat, hand := range s.hands[:d.players] {
		switch play := d.plays[s.faceDown[seat]]; {
		case hand == 0 || seat == winner || d.score(play) != d.score(best):
		case play.count() < best.count():
			fewer |= 1 << seat
		default:
			asMany, rival = asMany|1<<seat, min(rival, play.weakest())
		}
	}
	switch {
	case asMany != 0:
		return fmt.Sprintf(": it ties with %s in score and in cards, and its weakest card has the lower number (%d against %d)", scene.Seats(asMany), best.weakest(), rival)
	case fewer != 0:
		return fmt.Sprintf(": it ties with %s in score, and has played more cards", scene.Seats(fewer))
	}
	return ""
}
