package labeljob

import (
	"fmt"
	"slices"

	"github.com/gry/gry/env"
)

// checked fails on an answer that is no label. The loop would miss it, since the agent's action is not played.
type checked struct{ env.Agent }

func (c checked) Act(batch []*env.Decision) error {
	if err := c.Agent.Act(batch); err != nil {
		return err
	}
	for _, d := range batch {
		switch {
		case d.Forfeit != "":
			return fmt.Errorf("it gave up: %s", d.Forfeit)
		case !slices.Contains(d.Legal, d.Action):
			return fmt.Errorf("%w %d", env.ErrIllegalAction, d.Action)
		}
	}
	return nil
}

// partialOf looks through wrappers such as agents.Epsilon.
func partialOf(agent env.Agent) env.PartialAgent {
	switch agent := agent.(type) {
	case env.PartialAgent:
		return agent
	case interface{ Unwrap() env.Agent }:
		return partialOf(agent.Unwrap())
	}
	return nil
}
