package search

import (
	"math/rand/v2"

	"github.com/zeebo/xxh3"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/netio"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/models"
)

// maxStepsPerSeat bounds a walk in which the searching seat gets no other turn.
const maxStepsPerSeat = 2

// walk is a simulation over the seat's information set. It plays one of the root's
// actions in a determinization, where each other seat samples the evaluator's
// policy for its own view, and ends with the value of the seat's next view.
type walk struct {
	// seed fixes the determinizations and their draws, which all actions share: common random numbers.
	seed   uint64
	source rand.PCG
	rand   *rand.Rand
	// answers says, by the hash of a view, where its values and then its policy start in numbers.
	answers map[uint64]int
	numbers []float32

	// These belong to the simulation under way.
	active bool
	state  env.State
	steps  int // from the seat's own action on
	earned [env.MaxPlayers]float64
	row    int32 // of the view that waits for its evaluation
}

func (w *walk) open(r *rand.Rand) {
	if w.rand == nil {
		w.rand, w.answers = rand.New(&w.source), map[uint64]int{}
	}
	clear(w.answers)
	w.seed, w.numbers, w.active = r.Uint64(), w.numbers[:0], false
}

// determinize returns the kth of the states that the tree's seat cannot tell
// from its own, and leaves the walk's random stream at that state's draws.
func (s *Searcher) determinize(t *Tree, k uint64) env.State {
	w := &t.walk
	w.source = seed.Stream(w.seed, k)
	if s.spec.Hidden == env.HiddenSimultaneous {
		return t.state.Clone()
	}
	return t.state.(env.Resampler).Resample(t.seat, w.rand)
}

// beginWalk begins a simulation with one of the root's edges.
func (s *Searcher) beginWalk(t *Tree, e int32) {
	w := &t.walk
	t.Simulations++
	t.path = append(t.path[:0], hop{0, e})
	w.state = s.determinize(t, uint64(t.edges[e].visits))
	w.active, w.steps, w.earned = true, 0, [env.MaxPlayers]float64{}
	s.walkOn(t)
}

// walkOn plays until the simulation ends, or needs an evaluation.
func (s *Searcher) walkOn(t *Tree) {
	w := &t.walk
	var values [env.MaxPlayers]float32
	for w.state.Turn() != env.Nobody {
		var action env.Action
		switch turn := w.state.Turn(); {
		case turn == env.Chance:
			s.outcomes = w.state.Outcomes(s.outcomes[:0])
			action = drawOutcome(s.outcomes, w.rand.Float64())
		case turn == t.seat && w.steps == 0:
			action, w.steps = t.edges[t.path[0].edge].action, 1
		case s.config.Playouts && w.steps > 0:
			s.playOut(w.state, w.rand, values[:s.players])
			s.endWalk(t, values[:s.players])
			return
		case s.config.Playouts:
			s.legal = w.state.Legal(s.legal[:0])
			action = s.legal[w.rand.IntN(len(s.legal))]
		case w.steps > 0 && s.atHorizon(t):
			if answer := s.answer(t, false); answer != nil {
				for seat := range s.players {
					values[seat] = answer[netio.ValueIndex(seat, w.state.Turn(), s.players)]
				}
				s.endWalk(t, values[:s.players])
			}
			return
		default:
			s.legal = w.state.Legal(s.legal[:0])
			action = s.legal[0]
			if len(s.legal) > 1 {
				answer := s.answer(t, true)
				if answer == nil {
					return
				}
				action = s.legal[netio.Sample(answer[s.players:][:len(s.legal)], w.rand)]
			}
			w.steps += min(w.steps, 1)
		}
		w.state.Apply(action)
		w.state.AddRewards(w.earned[:s.players])
	}
	s.endWalk(t, values[:s.players])
}

// atHorizon reports whether the walk ends with the view of the seat to act. It
// first skips the face-down plays that come before the searching seat's next turn.
func (s *Searcher) atHorizon(t *Tree) bool {
	w := &t.walk
	if w.state.Turn() == t.seat {
		return true
	}
	if env.Concealed(w.state) {
		return false
	}
	ahead := s.scratch(0)
	ahead.CopyFrom(w.state)
	if s.skipTo(ahead, t.seat) {
		w.state.CopyFrom(ahead)
		return true
	}
	return w.steps > maxStepsPerSeat*s.players
}

// answer returns the evaluation of the view of the seat to act, or queues it and
// returns nil. For a policy, s.legal must hold that seat's actions.
func (s *Searcher) answer(t *Tree, policy bool) []float32 {
	w := &t.walk
	w.state.Observe(w.state.Turn(), s.observation)
	key := xxh3.Hash(s.observation)
	if policy {
		key = seed.Derive(key, uint64(len(s.legal)))
	}
	if at, known := w.answers[key]; known {
		return w.numbers[at:]
	}
	w.answers[key], t.waiting = len(w.numbers), true
	if policy {
		w.row = s.queue(w.state, s.legal)
	} else {
		w.row = s.queueValues(w.state)
	}
	return nil
}

// keepAnswer stores the evaluation that the walk waits for.
func (s *Searcher) keepAnswer(w *walk, out *models.Output) {
	from, to := s.leaves.Span(int(w.row))
	w.numbers = append(append(w.numbers, out.Values[int(w.row)*s.players:][:s.players]...), out.Probs[from:to]...)
}

// endWalk adds the sample r + γ·values to the mean of the walk's action.
func (s *Searcher) endWalk(t *Tree, values []float32) {
	w, e := &t.walk, &t.edges[t.path[0].edge]
	if e.child == 0 {
		e.child = t.addNode(env.Nobody, s.rewards[:s.players], 0)
	}
	e.visits++
	t.nodes[e.child].visits++
	sums, rewards := t.numbersOf(e.child)
	for seat, value := range values {
		sums[seat] += value
		rewards[seat] += (float32(w.earned[seat]*s.perReward) - rewards[seat]) / e.visits
	}
	e.q, w.active = rewards[t.seat]+s.config.Discount*sums[t.seat]/e.visits, false
	const maxNumbers = 1 << 22
	if len(w.numbers) > maxNumbers {
		clear(w.answers)
		w.numbers = w.numbers[:0]
	}
}

// expectValues sets the Result's values to their mean under its policy, over the
// visited actions. The best of some noisy means would be too high.
func (s *Searcher) expectValues(t *Tree) {
	var one, sum [env.MaxPlayers]float32
	var total float32
	for i, e := range t.edgesOf(0) {
		if e.child != 0 {
			s.actionValue(t, &t.nodes[0], e.child, one[:s.players])
			for seat := range s.players {
				sum[seat] += t.Policy[i] * one[seat]
			}
			total += t.Policy[i]
		}
	}
	for seat := 0; seat < s.players && total > 0; seat++ {
		t.Values[seat] = sum[seat] / total
	}
}
