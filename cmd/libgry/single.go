package main

import (
	"fmt"
	"slices"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
)

// singleGame is one game. The caller plays one seat, every seat in turn, or every
// seat a round of simultaneous plays at a time.
type singleGame struct {
	spec    *env.Spec
	env     *env.Env
	rounds  bool
	lenient bool
	seed    uint64
	size    int // of an observation

	// These serve a caller who plays one seat.
	single       *env.Single
	wanted, seat int
	opponents    []env.Agent

	paid [env.MaxPlayers]float64
	turn [1]turn // scratch space
	// arrays are those of the operation under way. Python starts one at a time.
	arrays singleArrays
}

// singleArrays are held by seat, except status: the seat to show, terminated, truncated, and stillIn.
type singleArrays struct {
	actions             []env.Action // come back as they were played
	observations, masks []byte
	rewards             []float64
	status              []int32
}

func newSingleGame(game env.Game, r openRequest) (g *singleGame, err error) {
	g = &singleGame{spec: game.Spec(), size: game.Spec().ObservationSize(), rounds: r.Mode == "rounds", lenient: r.Lenient}
	if r.Seat == nil {
		g.env = env.New(game)
		if _, simultaneous := g.env.State().(env.Concealer); g.rounds && !simultaneous {
			return nil, input.Errorf("the seats of %s take turns, so it has no parallel environment; use gry.AECEnv", g.spec.Name)
		}
		return g, nil
	}
	if g.wanted = *r.Seat; g.wanted != env.AnySeat {
		g.seat = g.wanted
	}
	if g.single, err = env.NewSingle(game, g.seat, agents.Random()); err != nil { // until oppose
		return nil, err
	}
	g.env = g.single.Env()
	return g, nil
}

func (g *singleGame) oppose(opponents []env.Agent) error {
	if g.opponents = opponents; g.single == nil {
		return nil
	}
	return g.single.Oppose(g.seat, opponents...)
}

func (g *singleGame) reseed(episodeSeed uint64) {
	g.seed = episodeSeed
	g.env.Reseed(episodeSeed)
}

func (g *singleGame) clone([]int) backend {
	c := *g
	if g.single == nil {
		c.env = g.env.Clone()
	} else {
		c.single = g.single.Clone()
		c.env = c.single.Env()
	}
	return &c
}

func (g *singleGame) view(int) (env.State, int, []env.Action) {
	switch {
	case g.single != nil:
		return g.env.State(), g.seat, g.single.Legal()
	case g.rounds || g.env.Done():
		return g.env.State(), env.Spectator, nil
	default:
		return g.env.State(), g.env.Seat(), g.env.Legal()
	}
}

func (g *singleGame) prepare(kind operation, episodeSeed uint64, a *arrays) func() error {
	players := g.spec.Players
	g.arrays = singleArrays{
		take[env.Action](a, "actions", players),
		take[byte](a, "observations", players*g.size), take[byte](a, "masks", players*g.spec.Actions),
		take[float64](a, "rewards", players), take[int32](a, "status", 4),
	}
	switch kind {
	case opReset:
		return func() error { return g.reset(episodeSeed, &g.arrays) }
	case opStep:
		return func() error { return g.step(&g.arrays) }
	default:
		return func() error { return unknownOperation(kind) }
	}
}

func (g *singleGame) reset(episodeSeed uint64, dst *singleArrays) (err error) {
	g.seed, g.paid = episodeSeed, [env.MaxPlayers]float64{}
	if g.single == nil {
		g.env.Reset(episodeSeed)
	} else {
		if g.wanted == env.AnySeat {
			g.seat = seed.Seat(episodeSeed, g.spec.Players)
		}
		if err = g.oppose(g.opponents); err == nil {
			err = g.single.Reset(episodeSeed)
		}
	}
	clear(dst.rewards) // what was earned so far comes with the first step
	g.write(dst)
	return err
}

func (g *singleGame) step(dst *singleArrays) error {
	if g.env.Done() {
		return errNeedsReset
	}
	turns := g.turns()
	for _, turn := range turns {
		if action := &dst.actions[turn.seat]; !slices.Contains(turn.legal, *action) {
			if !g.lenient {
				return fmt.Errorf("%w %d for seat %d in %s", env.ErrIllegalAction, *action, turn.seat, g.spec.Name)
			}
			draw := seed.Derive(seed.Derive(^g.seed, uint64(g.env.Steps())), uint64(turn.seat))
			*action = turn.legal[draw%uint64(len(turn.legal))]
		}
	}
	for _, turn := range turns {
		if err := g.apply(dst.actions[turn.seat]); err != nil {
			return err
		}
	}
	for seat, earned := range g.env.Returns() {
		dst.rewards[seat], g.paid[seat] = earned-g.paid[seat], earned
	}
	g.write(dst)
	return nil
}

func (g *singleGame) apply(action env.Action) (err error) {
	switch {
	case g.env.Done(): // max_steps fell within a round
	case g.single != nil:
		_, _, _, err = g.single.Step(action)
	default:
		_, err = g.env.Step(action)
	}
	return err
}

type turn struct {
	seat  int
	legal []env.Action
}

// turns returns the seats that the caller's next step plays.
func (g *singleGame) turns() []turn {
	if g.env.Done() {
		return nil
	}
	if !g.rounds {
		g.turn[0] = turn{g.env.Seat(), g.env.Legal()}
		return g.turn[:]
	}
	return nextRound(g.env.State().Clone())
}

// nextRound plays one on state. No seat sees what lies face down, so any play shows what the next seat may do.
func nextRound(state env.State) []turn {
	turns := []turn{{state.Turn(), state.Legal(nil)}}
	for state.Apply(turns[0].legal[0]); env.Concealed(state); state.Apply(turns[len(turns)-1].legal[0]) {
		turns = append(turns, turn{state.Turn(), state.Legal(nil)})
	}
	return turns
}

// stillIn has a bit for each seat that a truncation has cut off, as against put out by the last round.
func (g *singleGame) stillIn() (seats int32) {
	state := g.env.State()
	switch {
	case !g.rounds || !g.env.Truncated():
		return 0
	case state.Turn() < 0 || env.Concealed(state):
		return 1<<g.spec.Players - 1
	}
	for _, turn := range nextRound(state.Clone()) {
		seats |= 1 << turn.seat
	}
	return seats
}

func (g *singleGame) write(dst *singleArrays) {
	size := g.size
	for seat := range g.spec.Players {
		if g.single == nil || seat == g.seat {
			g.env.Observe(seat, dst.observations[seat*size:][:size])
		}
	}
	clear(dst.masks)
	for _, turn := range g.turns() {
		writeMask(dst.masks[turn.seat*g.spec.Actions:][:g.spec.Actions], turn.legal)
	}
	_, seat, _ := g.view(0)
	copy(dst.status, []int32{int32(seat), bit(g.env.Terminated()), bit(g.env.Truncated()), g.stillIn()})
}

func bit(set bool) int32 {
	if set {
		return 1
	}
	return 0
}
