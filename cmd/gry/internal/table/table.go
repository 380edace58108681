// Package table holds one game that people play or watch, for the terminal and
// the browser alike. It alone decides what they may see.
package table

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/netio"
	"github.com/gry/gry/internal/seed"
)

// Human names a person's seat.
const Human = "human"

const mostUndos = 100

// Seat is a player. A person has no Agent.
type Seat struct {
	Name  string
	Agent env.Agent
}

// Table is a game in progress. It is not safe for concurrent use.
type Table struct {
	game  env.Game
	seats []Seat
	seed  uint64
	// viewer is the person who acted last or is to act, or env.Spectator if no person plays.
	viewer int
	moment
	undos []moment
}

// moment is all that an undo brings back.
type moment struct {
	env *env.Env
	journal
	forfeit string
}

// New starts a game with a Seat for each of its seats.
func New(game env.Game, seats []Seat, episodeSeed uint64) (*Table, error) {
	spec := game.Spec()
	if len(seats) != spec.Players {
		return nil, input.Errorf("%s has %d seats, not %d", spec.Name, spec.Players, len(seats))
	}
	t := &Table{game: game, seats: seats, seed: episodeSeed, viewer: env.Spectator}
	for seat := range slices.Backward(seats) {
		if !t.isPerson(seat) {
			continue
		}
		if t.viewer != env.Spectator && t.hides() {
			return nil, input.Errorf("%s hides what the other seats hold or play, so one screen serves one person", spec.Name)
		}
		t.viewer = seat
	}
	t.env = env.New(game)
	t.env.Reset(episodeSeed)
	t.followTurn()
	return t, nil
}

func (t *Table) isPerson(seat int) bool { return t.seats[seat].Agent == nil }
func (t *Table) hides() bool            { return t.game.Spec().Hidden != env.HiddenNothing }

// Done reports whether the game is over.
func (t *Table) Done() bool { return t.env.Done() || t.forfeit != "" }

// Waiting reports whether a person is to act.
func (t *Table) Waiting() bool { return !t.Done() && t.isPerson(t.env.Seat()) }

// Steps counts the actions so far.
func (t *Table) Steps() int { return t.env.Steps() }

func (t *Table) followTurn() {
	if t.Waiting() {
		t.viewer = t.env.Seat()
	}
}

var errOver = input.Errorf("the game is over")

func (t *Table) checkWaiting() error {
	switch {
	case t.Done():
		return errOver
	case !t.Waiting():
		return input.Errorf("it is not your turn")
	}
	return nil
}

// Play takes a person's action.
func (t *Table) Play(a env.Action) error {
	if err := t.checkWaiting(); err != nil {
		return err
	}
	if !slices.Contains(t.env.Legal(), a) {
		return input.Errorf("action %d is not legal now", a)
	}
	return t.play([]env.Action{a})
}

// play takes legal actions for as long as the turn stays with the person. The
// last one of a typed move may be an opponent's choice, which is not taken.
func (t *Table) play(actions []env.Action) error {
	if !t.hides() && (!t.midMove() || len(t.undos) == 0) {
		if len(t.undos) == mostUndos {
			t.undos = slices.Delete(t.undos, 0, 1)
		}
		t.undos = append(t.undos, moment{env: t.env.Clone(), journal: t.copyJournal()})
	}
	defer t.followTurn()
	for _, a := range actions {
		if t.env.Seat() != t.viewer || t.Done() {
			break
		}
		if err := t.record(t.env, a, nil); err != nil {
			return err
		}
	}
	return nil
}

// Undo goes back to before a person's last move.
func (t *Table) Undo() error {
	switch {
	case t.hides():
		return input.Errorf("a play cannot be taken back in a game with hidden information")
	case len(t.undos) == 0:
		return input.Errorf("there is no move of yours to take back")
	}
	last := len(t.undos) - 1
	t.moment, t.undos = t.undos[last], t.undos[:last]
	t.followTurn()
	return nil
}

// Advance has the agent that is to act take one action.
func (t *Table) Advance(ctx context.Context) error {
	switch {
	case t.Done():
		return errOver
	case t.Waiting():
		return input.Errorf("it is your turn")
	}
	seat, d := t.seats[t.env.Seat()], t.env.Decision()
	thought, err := ask(ctx, seat.Agent, d, t.env.State())
	if errors.Is(err, errForfeit) {
		t.forfeit = fmt.Sprintf("%s forfeits: %s", t.call(d.Seat), d.Forfeit)
		return nil
	} else if err != nil {
		return fmt.Errorf("%s: %w", seat.Name, err)
	}
	defer t.followTurn()
	return t.record(t.env, d.Action, thought)
}

// Advise returns what an agent would do in the place of the person to act. It
// is shown only what that person may know, and the game does not change.
func (t *Table) Advise(ctx context.Context) (*Thought, error) {
	if err := t.checkWaiting(); err != nil {
		return nil, err
	}
	adviser, err := t.adviser()
	if err != nil {
		return nil, err
	}
	d := t.env.Clone().Decision()
	d.Rand = seed.Rand(^t.seed, uint64(t.Steps())) // the seat's own stream never moves on
	thought, err := ask(ctx, adviser.Agent, d, t.env.State())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", adviser.Name, err)
	}
	thought.Agent = adviser.Name
	return thought, nil
}

// adviser returns the first agent at the table, or else the game's scripted player.
func (t *Table) adviser() (Seat, error) {
	for _, seat := range t.seats {
		if seat.Agent != nil {
			return seat, nil
		}
	}
	agent, err := agents.Scripted(t.game)
	return Seat{"scripted", agent}, err
}

var errForfeit = errors.New("it gives up")

func ask(ctx context.Context, agent env.Agent, d *env.Decision, state env.State) (*Thought, error) {
	var belief []float32
	d.Context = netio.WithRawPolicy(ctx, &belief)
	if err := agent.Act([]*env.Decision{d}); err != nil {
		return nil, err
	}
	switch {
	case d.Forfeit != "":
		return nil, fmt.Errorf("%w: %s", errForfeit, d.Forfeit)
	case !slices.Contains(d.Legal, d.Action):
		return nil, fmt.Errorf("it chose the illegal action %d", d.Action)
	case belief == nil:
		belief = d.Policy
	}
	return newThought(state, d.Legal, d.Action, belief, d.Values), nil
}
