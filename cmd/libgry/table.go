package main

import (
	"fmt"
	"slices"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
)

// table is one game. The caller plays one seat, every seat in turn, or every
// seat a round of simultaneous plays at a time.
type table struct {
	spec    *env.Spec
	env     *env.Env
	rounds  bool
	lenient bool
	seed    uint64

	// These serve a caller who plays one seat.
	single       *env.Single
	wanted, seat int
	opponents    []env.Agent

	paid [env.MaxPlayers]float64
}

// tableArrays are held by seat, except status: the seat to show, terminated, truncated, and stillIn.
type tableArrays struct {
	actions             []env.Action // come back as they were played
	observations, masks []byte
	rewards             []float64
	status              []int32
}

func newTable(game env.Game, r openRequest) (t *table, err error) {
	t = &table{spec: game.Spec(), rounds: r.Mode == "rounds", lenient: r.Lenient}
	if r.Seat == nil {
		t.env = env.New(game)
		if _, simultaneous := t.env.State().(env.Concealer); t.rounds && !simultaneous {
			return nil, input.Errorf("the seats of %s take turns, so it has no parallel environment; use gry.AECEnv", t.spec.Name)
		}
		return t, nil
	}
	if t.wanted = *r.Seat; t.wanted != env.AnySeat {
		t.seat = t.wanted
	}
	if t.single, err = env.NewSingle(game, t.seat, agents.Random()); err != nil { // until oppose
		return nil, err
	}
	t.env = t.single.Env()
	return t, nil
}

func (t *table) oppose(opponents []env.Agent) error {
	if t.opponents = opponents; t.single == nil {
		return nil
	}
	return t.single.Oppose(t.seat, opponents...)
}

func (t *table) clone() board {
	c := *t
	if t.single == nil {
		c.env = t.env.Clone()
	} else {
		c.single = t.single.Clone()
		c.env = c.single.Env()
	}
	return &c
}

func (t *table) view(int) (env.State, int, []env.Action) {
	switch {
	case t.single != nil:
		return t.env.State(), t.seat, t.single.Legal()
	case t.rounds || t.env.Done():
		return t.env.State(), env.Spectator, nil
	default:
		return t.env.State(), t.env.Seat(), t.env.Legal()
	}
}

func (t *table) prepare(kind moveKind, episodeSeed uint64, a *arrays) func() error {
	players := t.spec.Players
	dst := tableArrays{
		take[env.Action](a, "actions", players),
		take[byte](a, "observations", players*t.spec.ObservationSize()), take[byte](a, "masks", players*t.spec.Actions),
		take[float64](a, "rewards", players), take[int32](a, "status", 4),
	}
	switch kind {
	case moveReset:
		return func() error { return t.reset(episodeSeed, dst) }
	case moveStep:
		return func() error { return t.step(dst) }
	default:
		return func() error { return unknownMove(kind) }
	}
}

func (t *table) reset(episodeSeed uint64, dst tableArrays) (err error) {
	t.seed, t.paid = episodeSeed, [env.MaxPlayers]float64{}
	if t.single == nil {
		t.env.Reset(episodeSeed)
	} else {
		if t.wanted == env.AnySeat {
			t.seat = seed.Seat(episodeSeed, t.spec.Players)
		}
		if err = t.oppose(t.opponents); err == nil {
			err = t.single.Reset(episodeSeed)
		}
	}
	clear(dst.rewards) // what was earned so far comes with the first step
	t.write(dst)
	return err
}

func (t *table) step(dst tableArrays) error {
	if t.env.Done() {
		return errNeedsReset
	}
	turns := t.turns()
	for _, turn := range turns {
		if action := &dst.actions[turn.seat]; !slices.Contains(turn.legal, *action) {
			if !t.lenient {
				return fmt.Errorf("%w %d for seat %d in %s", env.ErrIllegalAction, *action, turn.seat, t.spec.Name)
			}
			draw := seed.Derive(seed.Derive(^t.seed, uint64(t.env.Steps())), uint64(turn.seat))
			*action = turn.legal[draw%uint64(len(turn.legal))]
		}
	}
	for _, turn := range turns {
		if err := t.apply(dst.actions[turn.seat]); err != nil {
			return err
		}
	}
	for seat, earned := range t.env.Returns() {
		dst.rewards[seat], t.paid[seat] = earned-t.paid[seat], earned
	}
	t.write(dst)
	return nil
}

func (t *table) apply(action env.Action) (err error) {
	switch {
	case t.env.Done(): // max_steps fell within a round
	case t.single != nil:
		_, _, _, err = t.single.Step(action)
	default:
		_, err = t.env.Step(action)
	}
	return err
}

type turn struct {
	seat  int
	legal []env.Action
}

// turns returns the seats that the caller's next step plays.
func (t *table) turns() []turn {
	if t.env.Done() {
		return nil
	}
	if !t.rounds {
		return []turn{{t.env.Seat(), t.env.Legal()}}
	}
	return nextRound(t.env.State().Clone())
}

// nextRound plays one on state. No seat sees what lies face down, so any play shows what the next seat may do.
func nextRound(state env.State) []turn {
	turns := []turn{{state.Turn(), state.Legal(nil)}}
	for state.Apply(turns[0].legal[0]); state.(env.Concealer).Concealed(); state.Apply(turns[len(turns)-1].legal[0]) {
		turns = append(turns, turn{state.Turn(), state.Legal(nil)})
	}
	return turns
}

// stillIn has a bit for each seat that a truncation has cut off, as against put out by the last round.
func (t *table) stillIn() (seats int32) {
	state := t.env.State()
	switch {
	case !t.rounds || !t.env.Truncated():
		return 0
	case state.Turn() < 0 || state.(env.Concealer).Concealed():
		return 1<<t.spec.Players - 1
	}
	for _, turn := range nextRound(state.Clone()) {
		seats |= 1 << turn.seat
	}
	return seats
}

func (t *table) write(dst tableArrays) {
	size := t.spec.ObservationSize()
	for seat := range t.spec.Players {
		if t.single == nil || seat == t.seat {
			t.env.Observe(seat, dst.observations[seat*size:][:size])
		}
	}
	clear(dst.masks)
	for _, turn := range t.turns() {
		writeMask(dst.masks[turn.seat*t.spec.Actions:][:t.spec.Actions], turn.legal)
	}
	_, seat, _ := t.view(0)
	copy(dst.status, []int32{int32(seat), bit(t.env.Terminated()), bit(t.env.Truncated()), t.stillIn()})
}

func bit(set bool) int32 {
	if set {
		return 1
	}
	return 0
}
