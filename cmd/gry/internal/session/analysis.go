package session

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/scene"
)

const (
	maxCandidates = 8
	maxLine       = 32 // actions
)

// Choice is an action, with what a person and a drawing call it.
type Choice struct {
	Action  env.Action `json:"action"`
	Name    string     `json:"name"`
	Gesture any        `json:"gesture,omitempty"`
}

func newChoice(state env.State, a env.Action) Choice {
	choice := Choice{Action: a, Name: actionName(state, a)}
	if illustrator, ok := scene.Of(state); ok {
		choice.Gesture = illustrator.Gesture(a)
	}
	return choice
}

func actionName(state env.State, a env.Action) string {
	if renderer, ok := state.(env.Renderer); ok {
		return renderer.ActionName(a)
	}
	return fmt.Sprint("action ", a)
}

// Analysis is an agent's policy and values for one decision.
type Analysis struct {
	// Agent is set for a hint.
	Agent  string `json:"agent,omitempty"`
	Chosen Choice `json:"chosen"`
	// Likeliest is empty if the agent gave no probabilities. Others counts the legal actions not in it.
	Likeliest []Candidate `json:"likeliest"`
	Others    int         `json:"others"`
	// Values is empty, or holds what it expected each seat still to earn.
	Values []float32 `json:"values"`
	// Search is nil unless a recorded step has a report.
	Search *Search `json:"search,omitempty"`
}

// Search is an [env.Report], with its line's actions named.
type Search struct {
	Score *float64 `json:"score,omitempty"`
	Depth int      `json:"depth,omitempty"`
	Nodes int      `json:"nodes,omitempty"`
	Line  []string `json:"line,omitempty"`
}

// newSearch names the line as far as it is legal. It takes a nil state as newAnalysis does.
func newSearch(state env.State, r *env.Report) *Search {
	search := &Search{Depth: r.Depth, Nodes: r.Nodes}
	if score := r.Score; r.Scored && !notFinite(float32(score)) {
		search.Score = &score
	}
	if state != nil {
		state = state.Clone()
	}
	for _, a := range r.Line[:min(len(r.Line), maxLine)] {
		drawn := func(o env.Outcome) bool { return o.Action == a }
		if state != nil && !slices.Contains(state.Legal(nil), a) && !slices.ContainsFunc(state.Outcomes(nil), drawn) {
			break
		}
		search.Line = append(search.Line, actionName(state, a))
		if state != nil {
			state.Apply(a)
		}
	}
	return search
}

// Candidate is an action with its probability.
type Candidate struct {
	Choice
	Probability float32 `json:"probability"`
}

// newAnalysis takes a nil state for a game whose rules are unknown.
func newAnalysis(state env.State, legal []env.Action, chosen env.Action, policy, values []float32) *Analysis {
	result := &Analysis{Chosen: newChoice(state, chosen), Likeliest: []Candidate{}, Values: []float32{}}
	if !slices.ContainsFunc(values, notFinite) {
		result.Values = append(result.Values, values...)
	}
	for i, p := range policy {
		if p > 0 && !notFinite(p) {
			result.Likeliest = append(result.Likeliest, Candidate{Choice{Action: legal[i]}, p})
		}
	}
	slices.SortStableFunc(result.Likeliest, func(a, b Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
	result.Likeliest = slices.Clone(result.Likeliest[:min(len(result.Likeliest), maxCandidates)])
	for i, w := range result.Likeliest {
		result.Likeliest[i].Choice = newChoice(state, w.Action)
	}
	result.Others = len(legal) - len(result.Likeliest)
	return result
}

func notFinite(x float32) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) }
