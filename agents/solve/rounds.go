package solve

import (
	"fmt"
	"math"
	"slices"

	"github.com/gry/gry/agents/solve/internal/graph"
	"github.com/gry/gry/agents/solve/internal/matrix"
	"github.com/gry/gry/env"
)

// rounds holds a whole game of simultaneous plays, by state number.
type rounds struct {
	all        []round
	values     []float64 // to seat 0
	strategies [2][][]float32
}

// round is a state's matrix game. Seat 0 picks the row and seat 1 the column; a
// seat that has no turn has one action. Each cell holds the number of a result.
type round struct {
	matrix.Game
	// Result i is branches[starts[i]:starts[i+1]], with seat 0's rewards.
	starts   []int32
	branches []branch
}

func (r *round) result(i int) []branch { return r.branches[r.starts[i]:r.starts[i+1]] }

func (r *round) actions(seat int) int { return [2]int{r.Rows, r.Columns}[seat] }

// cell returns the result of seat's own action and the other seat's.
func (r *round) cell(seat, own, other int) int32 {
	if seat == 1 {
		own, other = other, own
	}
	return r.Cells[own*r.Columns+other]
}

// payoffs appends the worth of each result to seat 0, with later states' values scaled by keep.
func (r *round) payoffs(dst, values []float64, keep float64) []float64 {
	for i := range len(r.starts) - 1 {
		sum := 0.0
		for _, b := range r.result(i) {
			sum += b.p * b.reward
			if b.to != graph.End {
				sum += b.p * keep * values[b.to]
			}
		}
		dst = append(dst, sum)
	}
	return dst
}

// safest returns seat's action with the best worst case, and that case, or -1 if none is above floor.
func (r *round) safest(seat int, payoffs []float64, floor float64) (int, float64) {
	best := -1
	for own := range r.actions(seat) {
		worst := math.Inf(1)
		for other := 0; other < r.actions(1-seat) && worst > floor; other++ {
			worst = min(worst, sign(seat)*payoffs[r.cell(seat, own, other)])
		}
		if worst > floor {
			best, floor = own, worst
		}
	}
	return best, floor
}

// sign turns seat 0's value into seat's.
func sign(seat int) float64 { return float64(1 - 2*seat) }

// tabulator builds rounds.
type tabulator struct {
	*stepper
	round    round
	known    map[branch]int32 // the round's results that leave nothing to chance
	faceDown env.State
	replies  []env.Action
}

func tabulate(space *space, b *budget) (*rounds, error) {
	t := &tabulator{stepper: newStepper(space, b, 0), known: map[branch]int32{}, faceDown: space.game.NewState()}
	t.exploring = true
	start, err := t.begin()
	all := []round{{matrix.Game{Rows: 1, Columns: 1, Cells: []int32{0}}, []int32{0, int32(len(start))}, slices.Clone(start)}}
	for id := int32(1); id <= space.count && err == nil; id++ {
		if err = b.check(); err == nil {
			err = t.fill(id)
		}
		r := t.round
		r.Cells, r.starts, r.branches = slices.Clone(r.Cells), slices.Clone(r.starts), slices.Clone(r.branches)
		all = append(all, r)
		b.report(0, fmt.Sprintf("solving: %d states", id))
	}
	return &rounds{all: all, values: make([]float64, len(all))}, err
}

func (t *tabulator) fill(id int32) error {
	r := &t.round
	r.Cells, r.starts, r.branches = r.Cells[:0], append(r.starts[:0], 0), r.branches[:0]
	clear(t.known)
	t.load(id)
	replies := 0
	for i, action := range t.legal {
		count, err := t.addLine(action)
		if err != nil {
			return err
		}
		if i > 0 && count != replies {
			return t.budget.unsolvable("the second seat's actions depend on the play that lies face down")
		}
		const mostCells = 1 << 26
		if replies = count; replies*len(t.legal) > mostCells {
			return t.budget.tooLarge("one state has %d by %d plays", len(t.legal), replies)
		}
	}
	r.Rows, r.Columns = len(t.legal), replies
	if t.state.Turn() == 1 {
		r.Rows, r.Columns = r.Columns, r.Rows
		for i, cell := range slices.Clone(r.Cells) {
			r.Cells[i%replies*r.Columns+i/replies] = cell
		}
	}
	return nil
}

// addLine adds a cell for each reply to action, and returns how many.
func (t *tabulator) addLine(action env.Action) (int, error) {
	t.faceDown.CopyFrom(t.state)
	if t.faceDown.Apply(action); !concealed(t.faceDown) {
		return 1, t.addCell(t.state, action, 0)
	}
	if t.faceDown.Turn() != 1-t.state.Turn() {
		return 0, t.budget.unsolvable("a play that lies face down is not followed by the other seat's")
	}
	earned := t.earned(t.faceDown)
	t.replies = t.faceDown.Legal(t.replies[:0])
	for _, reply := range t.replies {
		if err := t.addCell(t.faceDown, reply, earned); err != nil {
			return 0, err
		}
	}
	return len(t.replies), nil
}

func (t *tabulator) addCell(from env.State, action env.Action, earned float64) error {
	branches, err := t.play(from, action)
	if err != nil {
		return err
	}
	for i := range branches {
		branches[i].reward += earned
	}
	r := &t.round
	result := int32(len(r.starts) - 1)
	if len(branches) == 1 {
		if known, ok := t.known[branches[0]]; ok {
			r.Cells = append(r.Cells, known)
			return nil
		}
		t.known[branches[0]] = result
	}
	r.branches = append(r.branches, branches...)
	r.Cells, r.starts = append(r.Cells, result), append(r.starts, int32(len(r.branches)))
	return nil
}

// replyTo returns the graph in which seat plays policy, and the other seat
// minimises what seat earns.
func (rs *rounds) replyTo(policy policy, seat int, b *budget) *graph.Walker {
	w := &graph.Walker{Check: b.check}
	var weights []float64
	var support []int
	var reached []int32
	w.Expand = func(id int32) (bool, error) {
		r, probabilities := &rs.all[id], []float32{1}
		if r.actions(seat) > 1 {
			probabilities = policy(id, seat)
		}
		support, weights = support[:0], append(weights[:0], make([]float64, len(r.starts))...)
		for own, p := range probabilities {
			if p > 0 {
				support = append(support, own)
			}
		}
		sum := total(probabilities)
		for reply := range r.actions(1 - seat) {
			reached = reached[:0]
			for _, own := range support {
				result := r.cell(seat, own, reply)
				if weights[result] == 0 {
					reached = append(reached, result)
				}
				weights[result] += float64(probabilities[own])
			}
			w.Move(reply)
			for _, result := range reached {
				for _, b := range r.result(int(result)) {
					w.Branch(b.to, b.p*weights[result]/sum, sign(seat)*b.reward)
				}
				weights[result] = 0
			}
		}
		return true, nil
	}
	return w
}

func (rs *rounds) actionValues(id int32, seat int) []float64 {
	r := &rs.all[id]
	payoffs, values := r.payoffs(nil, rs.values, 1), make([]float64, r.actions(seat))
	for own := range values {
		for other, p := range rs.strategies[1-seat][id] {
			values[own] += sign(seat) * float64(p) * payoffs[r.cell(seat, own, other)]
		}
	}
	return values
}
