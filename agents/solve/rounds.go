package solve

import (
	"fmt"
	"math"
	"slices"

	"github.com/gry/gry/agents/internal/matrix"
	"github.com/gry/gry/agents/solve/internal/graph"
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

// bytes is about the memory that the round and its strategies take.
func (r *round) bytes() int {
	return 400 + 4*(len(r.Cells)+len(r.starts)) + 24*len(r.branches) + 16*(r.Rows+r.Columns)
}

// sweepWork is the work of valuing the round's results and scanning a few of its rows and columns.
func (r *round) sweepWork() int { return 2*len(r.branches) + 8*(r.Rows+r.Columns) }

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

// maximin returns seat's action with the best worst case, and that case, or -1 if none is above floor.
func (r *round) maximin(seat int, payoffs []float64, floor float64) (int, float64) {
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

// roundBuilder builds rounds.
type roundBuilder struct {
	*stepper
	round     round
	known     map[branch]int32 // the round's results that leave nothing to chance
	faceDown  env.State
	responses []env.Action
}

func buildRounds(space *space, b *budget) (*rounds, error) {
	t := &roundBuilder{stepper: newStepper(space, b, 0), known: map[branch]int32{}, faceDown: space.game.NewState()}
	t.exploring = true
	start, err := t.begin()
	all := []round{{matrix.Game{Rows: 1, Columns: 1, Cells: []int32{0}}, []int32{0, int32(len(start))}, slices.Clone(start)}}
	bytes := 0
	for id := int32(1); id <= space.count && err == nil; id++ {
		if err = b.checkTables(int(id), bytes); err == nil {
			err = t.fill(id)
		}
		r := t.round
		r.Cells, r.starts, r.branches = slices.Clone(r.Cells), slices.Clone(r.starts), slices.Clone(r.branches)
		all, bytes = append(all, r), bytes+r.bytes()
		b.report(0, fmt.Sprintf("solving: %d states", id))
	}
	return &rounds{all: all, values: make([]float64, len(all))}, err
}

func (t *roundBuilder) fill(id int32) error {
	r := &t.round
	r.Cells, r.starts, r.branches = r.Cells[:0], append(r.starts[:0], 0), r.branches[:0]
	clear(t.known)
	t.load(id)
	responses := 0
	for i, action := range t.legal {
		count, err := t.addLine(action)
		if err != nil {
			return err
		}
		if i > 0 && count != responses {
			return t.budget.unsolvable("the second seat's actions depend on the play that lies face down")
		}
		const maxCells = 1 << 26
		responses = count
		if responses*len(t.legal) > maxCells {
			return t.budget.tooLarge("one state has %d by %d plays", len(t.legal), responses)
		}
	}
	r.Rows, r.Columns = len(t.legal), responses
	if t.state.Turn() == 1 {
		r.Rows, r.Columns = r.Columns, r.Rows
		for i, cell := range slices.Clone(r.Cells) {
			r.Cells[i%responses*r.Columns+i/responses] = cell
		}
	}
	return nil
}

// addLine adds a cell for each response to action, and returns how many.
func (t *roundBuilder) addLine(action env.Action) (int, error) {
	t.faceDown.CopyFrom(t.state)
	t.faceDown.Apply(action)
	if !env.Concealed(t.faceDown) {
		return 1, t.addCell(t.state, action, 0)
	}
	if t.faceDown.Turn() != 1-t.state.Turn() {
		return 0, t.budget.unsolvable("a play that lies face down is not followed by the other seat's")
	}
	earned := t.earned(t.faceDown)
	t.responses = t.faceDown.Legal(t.responses[:0])
	for _, response := range t.responses {
		if err := t.addCell(t.faceDown, response, earned); err != nil {
			return 0, err
		}
	}
	return len(t.responses), nil
}

func (t *roundBuilder) addCell(from env.State, action env.Action, earned float64) error {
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

// responseTo returns the graph in which seat plays policy, and the other seat
// minimises what seat earns.
func (rs *rounds) responseTo(policy policy, seat int, b *budget) *graph.Walker {
	w := &graph.Walker{Spend: (&meter{budget: b}).spend}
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
		for response := range r.actions(1 - seat) {
			reached = reached[:0]
			for _, own := range support {
				result := r.cell(seat, own, response)
				if weights[result] == 0 {
					reached = append(reached, result)
				}
				weights[result] += float64(probabilities[own])
			}
			w.Move(response)
			for _, result := range reached {
				for _, b := range r.result(int(result)) {
					w.Branch(b.to, b.p*weights[result]/sum, sign(seat)*b.reward)
				}
				weights[result] = 0
			}
		}
		return true, w.Spend(len(support) * r.actions(1-seat))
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
