package labeljob

import (
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
)

// Script is enough of an episode to record it again: four bytes a step, and what no replay gives.
type Script struct {
	notes   datasets.Episode
	actions []env.Action
	hash    uint64 // of its fingerprint
}

// NewScript returns that of e, which is to have index in the copy. It shares no memory with e.
func NewScript(e *datasets.Episode, index int) Script {
	s := Script{actions: make([]env.Action, len(e.Steps)), hash: e.Fingerprint().Hash, notes: datasets.Episode{
		Index: index, Seed: e.Seed, Start: e.Start, Opening: e.Opening, End: e.End, Reason: e.Reason,
		Agents: slices.Clone(e.Agents), Returns: slices.Clone(e.Returns), Tags: slices.Clone(e.Tags),
	}}
	for i := range e.Steps {
		s.actions[i] = e.Steps[i].Action
	}
	return s
}

func (s *Script) annotate(e *datasets.Episode) {
	n := &s.notes
	e.Index, e.Opening, e.End, e.Reason = n.Index, n.Opening, n.End, n.Reason
	e.Agents, e.Returns, e.Tags = n.Agents, n.Returns, n.Tags
}
