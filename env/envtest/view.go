package envtest

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/scene"
)

// view is all that a state shows one seat.
type view struct {
	Turn        int
	Observation []byte
	Text        string
	Legal       []env.Action
	ActionNames []string
}

// snapshot is all that a state shows anyone.
type snapshot struct {
	Views    []view
	Outcomes []env.Outcome
	Rewards  []float64
}

func (c *checker) view(state env.State, seat int) view {
	v := view{Turn: state.Turn()}
	if seat != env.Spectator {
		v.Observation = make([]byte, c.spec.ObservationSize())
		state.Observe(seat, v.Observation)
		if seat == v.Turn {
			v.Legal = state.Legal(nil)
		}
	}
	if renderer, ok := state.(env.Renderer); ok {
		v.Text = renderer.Render(seat)
		if len(v.Legal) > 0 {
			v.ActionNames = []string{renderer.ActionName(v.Legal[0]), renderer.ActionName(v.Legal[len(v.Legal)-1])}
		}
	}
	return v
}

func (c *checker) snapshot(state env.State) snapshot {
	s := snapshot{Outcomes: state.Outcomes(nil), Rewards: make([]float64, c.spec.Players)}
	state.AddRewards(s.Rewards)
	for seat := range c.spec.Players {
		s.Views = append(s.Views, c.view(state, seat))
	}
	return s
}

func (c *checker) shows(state env.State, want snapshot) bool {
	return reflect.DeepEqual(c.snapshot(state), want)
}

func (c *checker) sameView(a, b env.State, seat int) bool {
	return reflect.DeepEqual(c.view(a, seat), c.view(b, seat)) && reflect.DeepEqual(drawn(a, seat), drawn(b, seat))
}

func drawn(state env.State, seat int) any {
	if illustrator, ok := scene.Of(state); ok {
		return illustrator.Scene(seat)
	}
	return nil
}

func (c *checker) checkObservation(state env.State, seat int, observation []byte) error {
	dirty := bytes.Repeat([]byte{0xa5}, len(observation))
	state.Observe(seat, dirty)
	if !bytes.Equal(dirty, observation) {
		return errors.New("the method Observe does not overwrite all of dst")
	}
	for _, plane := range c.spec.Planes {
		for _, value := range observation[:plane.Size()] {
			if value > plane.Max {
				return fmt.Errorf("plane %q holds %d, above its Max of %d", plane.Name, value, plane.Max)
			}
		}
		observation = observation[plane.Size():]
	}
	return nil
}

// checkFaceDownPlay tries two plays, and demands that no other seat can tell which was made.
func (c *checker) checkFaceDownPlay(state env.State, legal []env.Action) error {
	if _, ok := state.(env.Concealer); !ok || len(legal) < 2 {
		return nil
	}
	one, other := state.Clone(), state.Clone()
	one.Apply(c.pick(legal))
	other.Apply(c.pick(legal))
	for env.Concealed(one) && one.Turn() >= 0 {
		c.concealed = true
		for seat := env.Spectator; seat < c.spec.Players; seat++ {
			if seat != state.Turn() && !c.sameView(one, other, seat) {
				return fmt.Errorf("the view of seat %d shows the face-down play of seat %d", seat, state.Turn())
			}
		}
		next := c.pick(one.Legal(nil))
		one.Apply(next)
		other.Apply(next)
	}
	return nil
}

func (c *checker) checkSecrets(state env.State) error {
	resampler, ok := state.(env.Resampler)
	if !ok || state.Turn() == env.Chance {
		return nil
	}
	seat := c.rand.IntN(c.spec.Players)
	twin := resampler.Resample(seat, c.rand)
	if !c.sameView(state, twin, seat) || !c.sameView(state, twin, env.Spectator) {
		return fmt.Errorf("the view of seat %d or of a spectator changes with what the seat has not seen", seat)
	}
	c.resampled = c.resampled || !c.shows(twin, c.snapshot(state))
	return nil
}
