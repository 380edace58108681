package env

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gry/gry/internal/input"
)

// opponents plays all seats but the caller's, for a Single or a Batch.
type opponents struct {
	agents []Agent // for the other seats, in order

	// Scratch space, which a copy must not share.
	waiting, asked []int
	decisions      []*Decision
}

// otherSeats returns an opponent for each seat but the caller's.
func otherSeats(spec *Spec, seat int, agents []Agent) ([]Agent, error) {
	if seat < 0 || seat >= spec.Players {
		return nil, input.Errorf("%s has seats 0 to %d, not %d", spec.Name, spec.Players-1, seat)
	}
	others := spec.Players - 1
	if len(agents) == 1 {
		agents = slices.Repeat(agents, others)
	}
	if len(agents) != others || slices.Contains(agents, nil) {
		return nil, input.Errorf("%s needs one opponent, or one for each of its %d other seats", spec.Name, others)
	}
	return slices.Clone(agents), nil
}

// severalGames stands for the game of an error that an agent gave for several at once.
const severalGames = -1

// play steps each of games, which index envs and seats, until it is over or the
// caller's seat is to act. An opponent's error, forfeit or illegal action stops
// it, and comes with the game that it happened in.
func (o *opponents) play(envs []*Env, seats, games []int) (game int, err error) {
	for len(games) > 0 {
		for opponent, agent := range o.agents {
			o.asked, o.decisions = o.asked[:0], o.decisions[:0]
			for _, i := range games {
				if e := envs[i]; e.turn == opponentSeat(opponent, seats[i]) && !e.Done() {
					o.asked, o.decisions = append(o.asked, i), append(o.decisions, e.Decision())
				}
			}
			if len(o.asked) == 0 {
				continue
			}
			if game, err := o.act(agent, envs); err != nil {
				return game, err
			}
		}
		waiting := o.waiting[:0] // games may be the same memory, which is read before it is written
		for _, i := range games {
			switch e := envs[i]; {
			case e.turn == seats[i] || e.Done():
			case e.turn < 0 || e.turn > len(o.agents): // no agent would ever step it
				return i, fmt.Errorf("%s gives the turn to seat %d, which it lacks", e.spec.Name, e.turn)
			default:
				waiting = append(waiting, i)
			}
		}
		o.waiting, games = waiting, waiting
	}
	return 0, nil
}

func opponentSeat(opponent, callerSeat int) int {
	if opponent >= callerSeat {
		return opponent + 1
	}
	return opponent
}

func (o *opponents) act(agent Agent, envs []*Env) (game int, err error) {
	if err := agent.Act(o.decisions); err != nil {
		if len(o.asked) > 1 {
			return severalGames, hideIllegalAction(err)
		}
		return o.asked[0], opponentError(o.decisions[0].Seat, err)
	}
	for n, i := range o.asked {
		switch e, d := envs[i], o.decisions[n]; {
		case d.Forfeit != "":
			return i, fmt.Errorf("the opponent in seat %d forfeits, so call Reset: %s", d.Seat, d.Forfeit)
		case !e.allows(d.Action):
			return i, opponentError(d.Seat, e.stepError(d.Action))
		default:
			e.step(d.Action)
		}
	}
	return 0, nil
}

func opponentError(seat int, err error) error {
	return fmt.Errorf("the opponent in seat %d: %w", seat, hideIllegalAction(err))
}

// hideIllegalAction drops ErrIllegalAction, which would tell the caller that nothing had changed.
func hideIllegalAction(err error) error {
	if errors.Is(err, ErrIllegalAction) {
		return errors.New(err.Error())
	}
	return err
}
