package session

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/scene"
)

const maxCandidates = 8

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
