package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/scene"
)

const likeliestShown = 8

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

// Thought is what an agent made of one decision.
type Thought struct {
	// Agent is set for advice.
	Agent  string `json:"agent,omitempty"`
	Chosen Choice `json:"chosen"`
	// Likeliest is empty if the agent gave no probabilities. Others counts the legal actions not in it.
	Likeliest []Weighed `json:"likeliest"`
	Others    int       `json:"others"`
	// Values is empty, or holds what it expected each seat still to earn.
	Values []float32 `json:"values"`
}

// Weighed is an action with its probability.
type Weighed struct {
	Choice
	Probability float32 `json:"probability"`
}

// newThought takes a nil state for a game whose rules are unknown.
func newThought(state env.State, legal []env.Action, chosen env.Action, policy, values []float32) *Thought {
	t := &Thought{Chosen: newChoice(state, chosen), Likeliest: []Weighed{}, Values: []float32{}}
	if !slices.ContainsFunc(values, notFinite) {
		t.Values = append(t.Values, values...)
	}
	for i, p := range policy {
		if p > 0 && !notFinite(p) {
			t.Likeliest = append(t.Likeliest, Weighed{Choice{Action: legal[i]}, p})
		}
	}
	slices.SortStableFunc(t.Likeliest, func(a, b Weighed) int { return cmp.Compare(b.Probability, a.Probability) })
	t.Likeliest = slices.Clone(t.Likeliest[:min(len(t.Likeliest), likeliestShown)])
	for i, w := range t.Likeliest {
		t.Likeliest[i].Choice = newChoice(state, w.Action)
	}
	t.Others = len(legal) - len(t.Likeliest)
	return t
}

func notFinite(x float32) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) }
