package env

import "fmt"

// Single is the single-seat environment: the caller plays one seat, and agents
// play the others. A seat that is out of the game waits for its end, so it
// always gets its last reward.
type Single struct {
	env       *Env
	seat      int
	opponents opponents
	paid      float64 // the part of the seat's return that Step has reported
}

// NewSingle returns an environment in which the caller plays seat. One opponent
// takes all other seats; several take one each, in seat order. Call Reset first.
func NewSingle(game Game, seat int, opponents ...Agent) (*Single, error) {
	s := &Single{env: New(game)}
	if err := s.Oppose(seat, opponents...); err != nil {
		return nil, err
	}
	return s, nil
}

// Oppose changes the caller's seat and the opponents, which it takes as
// [NewSingle] does. After a change of seat, call Reset.
func (s *Single) Oppose(seat int, opponents ...Agent) error {
	agents, err := otherSeats(s.env.spec, seat, opponents)
	if err == nil {
		s.seat, s.opponents.agents = seat, agents
	}
	return err
}

// Reset starts an episode and plays the opponents up to the caller's turn.
// They may end the game before it comes: see Done and Return.
func (s *Single) Reset(episodeSeed uint64) error {
	s.env.Reset(episodeSeed)
	s.paid = 0
	return s.playOpponents()
}

// Step plays an action, then the opponents up to the caller's next turn. The
// reward is all that the seat earned since its last step. An opponent that
// forfeits gives an error with its reason, not a reward that the rules never paid.
func (s *Single) Step(a Action) (reward float64, terminated, truncated bool, err error) {
	if !s.Done() && s.env.Seat() != s.seat {
		return 0, false, false, fmt.Errorf("seat %d is not to act; call Reset", s.seat)
	}
	if _, err = s.env.Step(a); err == nil {
		err = s.playOpponents()
	}
	if err != nil {
		return 0, false, false, err
	}
	reward, s.paid = s.Return()-s.paid, s.Return()
	return reward, s.env.Terminated(), s.env.Truncated(), nil
}

func (s *Single) playOpponents() error {
	_, err := s.opponents.play([]*Env{s.env}, []int{s.seat}, []int{0})
	return err
}

// Observe overwrites dst with what the caller's seat may know.
func (s *Single) Observe(dst []byte) { s.env.Observe(s.seat, dst) }

// Legal returns the caller's legal actions in ascending order.
func (s *Single) Legal() []Action {
	if s.env.Seat() != s.seat {
		return nil
	}
	return s.env.Legal()
}

// Mask overwrites dst with 1 for each legal action and 0 for the rest.
func (s *Single) Mask(dst []byte) {
	clear(dst)
	for _, a := range s.Legal() {
		dst[a] = 1
	}
}

// Return returns the sum of the seat's rewards in this episode so far.
func (s *Single) Return() float64 { return s.env.Returns()[s.seat] }

// Done reports whether the episode is terminated or truncated.
func (s *Single) Done() bool { return s.env.Done() }

// Clone returns an independent environment at the same point, as [Env.Clone]
// does. The two share their opponents.
func (s *Single) Clone() *Single {
	c := *s
	c.env, c.opponents = s.env.Clone(), opponents{agents: s.opponents.agents}
	return &c
}

// Env returns the game behind the caller's seat, secrets included. Callers must
// not step or reset it.
func (s *Single) Env() *Env { return s.env }
