package session

import (
	"cmp"
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/scene"
)

// MaxRecordSteps is the length of the longest game that has a Record.
const MaxRecordSteps = 2000

// Record is a game of draughts in whole moves, under fixed rules.
type Record struct {
	Game string `json:"game"`
	// FEN is empty for the game's own start.
	FEN   string   `json:"fen"`
	Moves []string `json:"moves"`
	// White and Black name the players, and Result is "white", "black", "draw", "neither" if both lost, or empty.
	White  string      `json:"white"`
	Black  string      `json:"black"`
	Result string      `json:"result"`
	Tags   [][2]string `json:"tags"`

	// First is the colour whose moves are numbered: the one that starts or, as in PDN, White after a set-up.
	// Late says that the other moves first.
	First string `json:"first"`
	Late  bool   `json:"late"`
	// Steps holds, for each move, the steps up to its end, and Remarks what its text does not tell.
	Steps   []int    `json:"steps"`
	Remarks []string `json:"remarks"`
	// Written holds the moves as the board names them, if the rules were drawn: Game may have another notation.
	Written []string `json:"written,omitempty"`
	// Pending holds the actions of a move under way.
	Pending []env.Action `json:"pending"`
}

// RecordOf returns an episode's record, or nil if it can have none.
func RecordOf(game env.Game, e *datasets.Episode) *Record {
	recorder := datasets.NewRecorder(game)
	if len(e.Steps) > MaxRecordSteps || recorder.StartAt(e.Start) != nil {
		return nil
	}
	recorder.Reset(e.Seed)
	actions := make([]env.Action, len(e.Steps))
	for i := range e.Steps {
		actions[i] = e.Steps[i].Action
	}
	return newRecord(game, recorder.Env().State(), actions, e)
}

func (s *Session) wholeRecord() *Record {
	if s.Steps() > MaxRecordSteps {
		return nil
	}
	start, history := s.env.History()
	e := s.outcome()
	e.Start = s.start
	return newRecord(s.game, start, history, e)
}

// newRecord takes the actions after any draws of the rules, and all else from e.
func newRecord(game env.Game, start env.State, actions []env.Action, e *datasets.Episode) *Record {
	state, ok := start.Clone().(*draughts.State)
	if !ok {
		return nil
	}
	for ; state.Turn() == env.Chance; actions = actions[1:] {
		state.Apply(actions[0])
	}
	r := recordFrom(game.(*draughts.Game), state, actions, e)
	if state.Variant() == "" {
		return r
	}
	drawn, err := draughts.NewConfined(state.Variant(), nil)
	if err != nil || e.Start != "" {
		return nil
	}
	fixed := recordFrom(drawn, drawn.NewState().(*draughts.State), actions, e)
	fixed.Written, fixed.Remarks = r.Moves, r.Remarks
	return fixed
}

// recordFrom plays the actions on state.
func recordFrom(game *draughts.Game, state *draughts.State, actions []env.Action, e *datasets.Episode) *Record {
	r := &Record{
		Game: game.CurrentName(), First: state.Mover(),
		Moves: []string{}, Tags: [][2]string{}, Steps: []int{}, Remarks: []string{},
	}
	if e.Start != "" {
		r.FEN, r.First, r.Late = state.FEN(), "white", state.Mover() == "black"
	}
	r.describe(state, e)
	for steps := 0; ; {
		move, err := state.MoveOf(actions[steps:])
		if err != nil {
			r.Pending = append([]env.Action{}, actions[steps:]...)
			return r
		}
		steps += len(move.Actions)
		r.Moves, r.Steps, r.Remarks = append(r.Moves, move.Text), append(r.Steps, steps), append(r.Remarks, play(state, move))
	}
}

func (r *Record) describe(state *draughts.State, e *datasets.Episode) {
	players := map[string]string{}
	for seat := range 2 {
		players[state.Color(seat)] = e.Agent(seat)
		switch e.Result(seat) {
		case datasets.Win:
			r.Result = state.Color(seat)
		case datasets.Draw:
			r.Result = "draw"
		case datasets.Loss, datasets.Undecided:
		}
	}
	if e.Result(0) == datasets.Loss && e.Result(1) == datasets.Loss {
		r.Result = "neither"
	}
	r.White, r.Black = players["white"], players["black"]
	for _, tag := range e.Tags {
		r.Tags = append(r.Tags, [2]string{tag.Key, tag.Value})
	}
}

// play applies a move, and returns the remark on it.
func play(state *draughts.State, move draughts.Move) (remark string) {
	for _, a := range move.Actions {
		gesture := newChoice(state, a).Gesture
		state.Apply(a)
		if remarker, ok := gesture.(scene.Remarker); ok {
			remark = cmp.Or(remarker.Remark(state), remark)
		}
	}
	return remark
}

// Episode is the reverse of RecordOf, as far as PDN needs it: its steps hold only their actions.
func (r *Record) Episode(game *draughts.Game) (*datasets.Episode, error) {
	s, err := Study(game, r.FEN, r.Moves)
	if err != nil {
		return nil, err
	}
	start, actions := s.env.History()
	e := &datasets.Episode{Start: s.start, End: datasets.Unfinished, Returns: make([]float64, 2)}
	for _, a := range actions {
		e.Steps = append(e.Steps, datasets.Step{Action: a})
	}
	for _, tag := range r.Tags {
		e.Tags = append(e.Tags, datasets.Tag{Key: tag[0], Value: tag[1]})
	}
	result := cmp.Or(r.Result, s.env.State().(*draughts.State).Result())
	if results := []string{"white", "black", "draw", "neither"}; slices.Contains(results, result) {
		e.End = datasets.Recorded
	} else if result != "" {
		return nil, input.Unknown("result", result, results)
	}
	for seat := range 2 {
		color := start.(*draughts.State).Color(seat)
		e.Agents = append(e.Agents, map[string]string{"white": r.White, "black": r.Black}[color])
		switch result {
		case color:
			e.Returns[seat], e.Returns[1-seat] = 1, -1
		case "neither":
			e.Returns[seat] = -1
		}
	}
	return e, nil
}
