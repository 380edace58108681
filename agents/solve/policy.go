package solve

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gry/gry/agents/search"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/internal/threads"
)

// policy gives a seat's probabilities for its legal actions in a state. It may
// give none where there is no choice.
type policy func(id int32, seat int) []float32

func total(probabilities []float32) float64 {
	sum := 0.0
	for _, p := range probabilities {
		sum += float64(p)
	}
	return sum
}

// pageStates is the number of states that an agent is asked about at once.
const pageStates = 256

// policyPage holds an agent's answers for consecutive states, one entry for each
// state or, if plays are simultaneous, for each state and seat.
type policyPage struct {
	starts        []int32
	probabilities []float32
}

// queryPolicy asks agent about every decision of the game, on every core.
func queryPolicy(space *space, b *budget, agent env.Agent) (policy, error) {
	entries := 1
	if spec := space.game.Spec(); spec.Hidden == env.HiddenSimultaneous {
		entries = spec.Players
	}
	pages := make([]policyPage, space.count/pageStates+1)
	var next atomic.Int32
	group, ctx := errgroup.WithContext(b.ctx)
	for worker := range min(runtime.GOMAXPROCS(0), len(pages)) {
		work := func() (err error) {
			s := &querier{ctx: ctx, space: space, agent: agent, entries: entries, spare: space.game.NewState()}
			for i := next.Add(1) - 1; int(i) < len(pages) && err == nil && ctx.Err() == nil; i = next.Add(1) - 1 {
				if worker == 0 {
					b.report(float64(i)/float64(len(pages)), "asking the agent")
				}
				if pages[i], err = s.fill(i * pageStates); err == nil {
					err = b.check()
				}
			}
			return err
		}
		group.Go(func() error { return threads.Catch(work) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return func(id int32, seat int) []float32 {
		page, at := &pages[id/pageStates], int(id%pageStates)*entries+seat%entries
		return page.probabilities[page.starts[at]:page.starts[at+1]]
	}, b.ctx.Err()
}

type querier struct {
	ctx     context.Context
	space   *space
	agent   env.Agent
	entries int
	rand    *rand.Rand

	states    [pageStates]env.State
	spare     env.State
	decisions [2 * pageStates]env.Decision
	batch     []*env.Decision
	answers   []float32
}

func (s *querier) fill(first int32) (policyPage, error) {
	decisions := s.decisions[:s.entries*pageStates]
	for i := range decisions {
		decisions[i].Legal = decisions[i].Legal[:0]
	}
	s.batch, s.rand = s.batch[:0], seed.Rand(0, uint64(first))
	for id := max(first, 1); id < first+pageStates && id <= s.space.count; id++ {
		s.addState(id, decisions[int(id-first)*s.entries:])
	}
	if len(s.batch) > 0 {
		if err := s.agent.Act(s.batch); err != nil {
			return policyPage{}, err
		}
	}
	starts := make([]int32, len(decisions)+1)
	s.answers = s.answers[:0]
	for i := range decisions {
		d := &decisions[i]
		if len(d.Legal) > 1 {
			if err := checkAnswer(d); err != nil {
				return policyPage{}, err
			}
			s.answers = append(s.answers, d.Policy...)
		}
		starts[i+1] = int32(len(s.answers))
	}
	return policyPage{starts, slices.Clone(s.answers)}, nil
}

// addState adds a state's decisions to the batch.
func (s *querier) addState(id int32, decisions []env.Decision) {
	state := &s.states[id%pageStates]
	if *state == nil {
		*state = s.space.game.NewState()
	}
	s.space.load(id, *state)
	d := &decisions[(*state).Turn()%s.entries]
	s.ask(d, *state, *state)
	if s.entries > 1 {
		// The second seat cannot tell what lies face down, so any first play will do.
		s.spare.CopyFrom(*state)
		s.spare.Apply(d.Legal[0])
		if env.Concealed(s.spare) {
			s.ask(&decisions[s.spare.Turn()], s.spare, *state)
		}
	}
}

func (s *querier) ask(d *env.Decision, state, faceUp env.State) {
	d.Legal = state.Legal(d.Legal)
	if len(d.Legal) < 2 {
		return
	}
	if d.Observation == nil {
		d.Observation = make([]byte, s.space.game.Spec().ObservationSize())
	}
	d.Context, d.Seat, d.State, d.Rand, d.Memory = s.ctx, state.Turn(), faceUp, s.rand, nil
	d.Action, d.Policy, d.Values = -1, d.Policy[:0], d.Values[:0]
	state.Observe(d.Seat, d.Observation)
	s.batch = append(s.batch, d)
}

func checkAnswer(d *env.Decision) error {
	_, isTree := d.Memory.(*search.Tree) // which its agent plays on without
	switch {
	case d.Forfeit != "":
		return fmt.Errorf("the agent gave up: %s", d.Forfeit)
	case d.Memory != nil && !isTree:
		return input.Errorf("the agent remembers its episode, so its %w state by state", ErrUnmeasurable)
	case len(d.Policy) == 0:
		return input.Errorf("the agent does not state its action probabilities, so its %w", ErrUnmeasurable)
	case len(d.Policy) != len(d.Legal) || !(math.Abs(total(d.Policy)-1) < 1e-3) || slices.Min(d.Policy) < 0:
		return input.Errorf("the agent's policy is not one probability for each legal action, with a sum of 1")
	}
	return nil
}
