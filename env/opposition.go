package env

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
)

// AnySeat has [Batch.Oppose] draw the caller's seat from each episode's seed.
const AnySeat = -1

// opposition is what a Batch keeps when agents play all seats but one.
type opposition struct {
	seat      int
	opponents []Agent // for the other seats, in order

	// These are held by game.
	seats []int
	paid  [][MaxPlayers]float64 // the part of each return that Step has reported

	games, waiting, asked []int
	decisions             []*Decision
}

// otherSeats returns an opponent for each seat but the caller's.
func otherSeats(spec *Spec, seat int, opponents []Agent) ([]Agent, error) {
	if seat < 0 || seat >= spec.Players {
		return nil, input.Errorf("%s has seats 0 to %d, not %d", spec.Name, spec.Players-1, seat)
	}
	others := spec.Players - 1
	if len(opponents) == 1 {
		opponents = slices.Repeat(opponents, others)
	}
	if len(opponents) != others || slices.Contains(opponents, nil) {
		return nil, input.Errorf("%s needs one opponent, or one for each of its %d other seats", spec.Name, others)
	}
	return slices.Clone(opponents), nil
}

// opponentsFault hides ErrIllegalAction, which would tell the caller that nothing had changed.
func opponentsFault(err error) error {
	if errors.Is(err, ErrIllegalAction) {
		return errors.New(err.Error())
	}
	return err
}

// Oppose leaves the caller one seat, or AnySeat, in every game. Each game then
// goes as in a [Single], with the opponents' decisions batched across games.
// Episodes that end before the caller's first turn are skipped.
//
// Opponents may be replaced at any time. After a change of seat, call Reset.
func (b *Batch) Oppose(seat int, opponents ...Agent) error {
	checked := seat
	if seat == AnySeat {
		checked = 0
	}
	opponents, err := otherSeats(b.spec, checked, opponents)
	if err != nil {
		return err
	}
	if b.opposition == nil || b.opposition.seat != seat {
		b.opposition = &opposition{seat: seat, seats: make([]int, len(b.envs)), paid: make([][MaxPlayers]float64, len(b.envs))}
		b.ready = false
	}
	b.opposition.opponents = opponents
	return nil
}

func (b *Batch) everyGame() []int {
	o := b.opposition
	o.games = o.games[:0]
	for i := range b.envs {
		o.games = append(o.games, i)
	}
	return o.games
}

func (b *Batch) stepOpposed(held []bool, actions []Action, dst *Buffers) error {
	for i, e := range b.envs {
		if !isHeld(held, i) {
			e.step(actions[i])
		}
	}
	if err := b.playOpponents(b.everyGame()); err != nil {
		return err
	}
	o, players := b.opposition, b.spec.Players
	ended := o.games[:0]
	for i, e := range b.envs {
		before := o.paid[i]
		if !isHeld(held, i) {
			o.paid[i] = e.returns
		}
		for seat := range players {
			dst.Rewards[i*players+seat] = float32(o.paid[i][seat] - before[seat])
		}
		dst.Terminated[i], dst.Truncated[i] = e.terminated, e.Truncated()
		if e.Done() {
			b.writeEnd(i, dst)
			dst.FinalSeats[i] = int32(o.seats[i])
			ended = append(ended, i)
		}
	}
	return b.restartOpposed(ended, dst)
}

// restartOpposed brings games to the caller's first turn of a new episode, and
// writes the turn of every game.
func (b *Batch) restartOpposed(games []int, dst *Buffers) error {
	o := b.opposition
	for skips := 0; len(games) > 0; skips++ {
		if skips == mostSkips {
			return input.Errorf("%d episodes of %s in a row ended before the caller's first turn", mostSkips, b.spec.Name)
		}
		for _, i := range games {
			if err := b.startEpisode(i); err != nil {
				return err
			}
			o.seats[i], o.paid[i] = o.seat, [MaxPlayers]float64{}
			if o.seat == AnySeat {
				o.seats[i] = seed.Seat(b.envs[i].seed, b.spec.Players)
			}
		}
		if err := b.playOpponents(games); err != nil {
			return err
		}
		games = slices.DeleteFunc(games, func(i int) bool { return !b.envs[i].Done() })
	}
	for i := range b.envs {
		b.writeTurn(i, dst)
	}
	b.ready = true
	return nil
}

// playOpponents plays on until each of the games is over or waits for the caller.
func (b *Batch) playOpponents(games []int) error {
	o := b.opposition
	settled := func(i int) bool { return b.envs[i].Done() || b.envs[i].turn == o.seats[i] }
	o.waiting = slices.DeleteFunc(append(o.waiting[:0], games...), settled)
	for ; len(o.waiting) > 0; o.waiting = slices.DeleteFunc(o.waiting, settled) {
		for opponent, agent := range o.opponents {
			o.asked, o.decisions = o.asked[:0], o.decisions[:0]
			for _, i := range o.waiting {
				if !settled(i) && o.opponentIn(b.envs[i].turn, i) == opponent {
					o.asked, o.decisions = append(o.asked, i), append(o.decisions, b.envs[i].Decision())
				}
			}
			if err := b.ask(agent); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *opposition) opponentIn(seat, game int) int {
	if seat > o.seats[game] {
		return seat - 1
	}
	return seat
}

func (b *Batch) ask(agent Agent) error {
	o := b.opposition
	if len(o.asked) == 0 {
		return nil
	}
	if err := agent.Act(o.decisions); err != nil {
		return fmt.Errorf("an opponent in the batch: %w", opponentsFault(err))
	}
	for n, i := range o.asked {
		switch e, d := b.envs[i], o.decisions[n]; {
		case d.Forfeit != "":
			return fmt.Errorf("game %d of the batch: the opponent in seat %d forfeits, so call Reset: %s", i, d.Seat, d.Forfeit)
		case !e.allows(d.Action): // not ErrIllegalAction, which promises that nothing has changed
			return fmt.Errorf("game %d of the batch: the opponent in seat %d chose the illegal action %d", i, d.Seat, d.Action)
		default:
			e.step(d.Action)
		}
	}
	return nil
}
