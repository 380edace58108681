// Package session holds one game that people play or watch, for the terminal and
// the browser alike. It alone decides what they may see.
package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/netio"
	"github.com/gry/gry/internal/option"
)

// Human names a person's seat.
const Human = "human"

const maxUndos = 100

// player is who holds a seat. A person has no Agent.
type player struct {
	Name  string
	Agent env.Agent
}

// Session is a game in progress. It is not safe for concurrent use.
type Session struct {
	game  env.Game
	seats []player
	seed  uint64
	// start is the FEN of a study, if it has one.
	start string
	// viewer is the person who acted last or is to act, or env.Spectator if no person plays.
	viewer int
	snapshot
	undos []snapshot
	// unfit holds the names of agents that could not be opened for a hint.
	unfit []string
}

// snapshot is all that an undo brings back.
type snapshot struct {
	env *env.Env
	eventLog
	forfeit string
}

// New starts a game with a name for each of its seats: Human, or that of an
// agent, which open builds once however many seats it takes.
func New(game env.Game, names []string, episodeSeed uint64, open func(seat int, name string) (env.Agent, error)) (*Session, error) {
	spec := game.Spec()
	if len(names) != spec.Players {
		return nil, input.Errorf("%s has %d seats, not %d", spec.Name, spec.Players, len(names))
	}
	seats, err := openSeats(names, open)
	if err != nil {
		return nil, err
	}
	s := &Session{game: game, seats: seats, seed: episodeSeed, viewer: env.Spectator}
	for seat := range slices.Backward(seats) {
		if !s.isPerson(seat) {
			continue
		}
		if s.viewer != env.Spectator && s.hides() {
			return nil, input.Errorf("%s hides what the other seats hold or play, so one screen serves one person", spec.Name)
		}
		s.viewer = seat
	}
	s.env = env.New(game)
	s.begin()
	s.followTurn()
	return s, nil
}

func (s *Session) begin() {
	if _, ok := s.game.(*draughts.Game); ok {
		s.env.KeepHistory() // for the record
	}
	s.env.Reset(s.seed)
}

func openSeats(names []string, open func(seat int, name string) (env.Agent, error)) ([]player, error) {
	seats := make([]player, len(names))
	for seat, name := range names {
		switch first := slices.Index(names, name); {
		case option.Fold(name) == Human:
			seats[seat].Name = Human
		case first < seat:
			seats[seat] = seats[first]
		default:
			agent, err := open(seat, name)
			if err != nil {
				return nil, err
			}
			seats[seat] = player{name, agent}
		}
	}
	return seats, nil
}

func (s *Session) isPerson(seat int) bool { return s.seats[seat].Agent == nil }
func (s *Session) hides() bool            { return s.game.Spec().Hidden != env.HiddenNothing }

// Done reports whether the game is over.
func (s *Session) Done() bool { return s.env.Done() || s.forfeit != "" }

// Waiting reports whether a person is to act.
func (s *Session) Waiting() bool { return !s.Done() && s.isPerson(s.env.Seat()) }

// Steps counts the actions so far.
func (s *Session) Steps() int { return s.env.Steps() }

func (s *Session) followTurn() {
	if s.Waiting() {
		s.viewer = s.env.Seat()
	}
}

var errOver = input.Errorf("the game is over")

func (s *Session) checkWaiting() error {
	switch {
	case s.Done():
		return errOver
	case !s.Waiting():
		return input.Errorf("it is not your turn")
	}
	return nil
}

// Play takes a person's action.
func (s *Session) Play(a env.Action) error {
	if err := s.checkWaiting(); err != nil {
		return err
	}
	if !slices.Contains(s.env.Legal(), a) {
		return input.Errorf("action %d is not legal now", a)
	}
	return s.play([]env.Action{a})
}

// play takes legal actions for as long as the turn stays with the person. The
// last one of a typed move may be an opponent's choice, which is not taken.
func (s *Session) play(actions []env.Action) error {
	if !s.hides() && !s.continuesOwnMove() {
		if len(s.undos) == maxUndos {
			s.undos = slices.Delete(s.undos, 0, 1)
		}
		s.undos = append(s.undos, snapshot{env: s.env.Clone(), eventLog: s.cloneLog()})
	}
	defer s.followTurn()
	for _, a := range actions {
		if s.env.Seat() != s.viewer || s.Done() {
			break
		}
		if err := s.record(s.env, a, nil); err != nil {
			return err
		}
	}
	return nil
}

// continuesOwnMove reports whether the seat to act has begun the move under way, which one that picks a piece to huff need not have.
func (s *Session) continuesOwnMove() bool {
	return s.midMove() && s.events[len(s.events)-1].Seat == s.env.Seat()
}

// Undo goes back to before a person's last move, or last pick of the opponent's pieces to huff.
func (s *Session) Undo() error {
	switch {
	case s.hides():
		return input.Errorf("a play cannot be taken back in a game with hidden information")
	case len(s.undos) == 0:
		return input.Errorf("there is no move of yours to take back")
	}
	last := len(s.undos) - 1
	s.snapshot, s.undos = s.undos[last], s.undos[:last]
	s.followTurn()
	return nil
}

// Advance has the agent that is to act take one action.
func (s *Session) Advance(ctx context.Context) error {
	switch {
	case s.Done():
		return errOver
	case s.Waiting():
		return input.Errorf("it is your turn")
	}
	seat, d := s.seats[s.env.Seat()], s.env.Decision()
	analysis, err := ask(ctx, seat.Agent, d, s.env.State())
	if errors.Is(err, errForfeit) {
		s.forfeit = fmt.Sprintf("%s forfeits: %s", s.call(d.Seat), d.Forfeit)
		return nil
	} else if err != nil {
		return fmt.Errorf("%s: %w", seat.Name, err)
	}
	defer s.followTurn()
	return s.record(s.env, d.Action, analysis)
}

// Skip has the agents act until a person is to, or for about the given time.
func (s *Session) Skip(ctx context.Context, limit time.Duration) error {
	for start := time.Now(); ; {
		if err := s.Advance(ctx); err != nil || s.Done() || s.Waiting() || time.Since(start) > limit {
			return err
		}
	}
}

var errForfeit = errors.New("it gives up")

func ask(ctx context.Context, agent env.Agent, d *env.Decision, state env.State) (*Analysis, error) {
	var rawPolicy []float32
	d.Context = netio.WithRawPolicy(ctx, &rawPolicy)
	if err := agent.Act([]*env.Decision{d}); err != nil {
		return nil, err
	}
	switch {
	case d.Forfeit != "":
		return nil, fmt.Errorf("%w: %s", errForfeit, d.Forfeit)
	case !slices.Contains(d.Legal, d.Action):
		return nil, fmt.Errorf("it chose the illegal action %d", d.Action)
	case rawPolicy == nil:
		rawPolicy = d.Policy
	}
	return newAnalysis(state, d.Legal, d.Action, rawPolicy, d.Values), nil
}
