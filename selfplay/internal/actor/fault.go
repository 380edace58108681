package actor

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gry/gry/datasets"
)

// Fault is an agent's error, panic or illegal action.
type Fault struct {
	// Agent is an index into the loop's agents, and Name is from Loop.Names, if set.
	Agent   int
	Name    string
	Seat    int
	Episode int
	// Others is the number of other games in a failed batch, if no decision of
	// it fails alone. Seat and Episode are then those of its first.
	Others int
	Err    error
}

func (f *Fault) Error() string {
	name, others := strconv.Itoa(f.Agent), ""
	if f.Name != "" {
		name = strconv.Quote(f.Name)
	}
	if f.Others > 0 {
		others = fmt.Sprintf(", or in one of the %d games batched with it", f.Others)
	}
	return fmt.Sprintf("agent %s in seat %d of episode %d%s: %v", name, f.Seat, f.Episode, others, f.Err)
}

func (f *Fault) Unwrap() error { return f.Err }

func (l *Loop) fault(agent int, s *Slot, err error) *Fault {
	f := &Fault{Agent: agent, Seat: s.Env.Seat(), Episode: s.Episode, Err: err}
	if agent < len(l.Names) {
		f.Name = l.Names[agent]
	}
	return f
}

// cannotRecord is the error of an episode that is too large, which is no agent's fault.
func cannotRecord(s *Slot, err error) error {
	if !errors.Is(err, datasets.ErrEpisodeTooLarge) {
		return fmt.Errorf("episode %d: %w", s.Episode, err)
	}
	return fmt.Errorf("cannot store episode %d after %d steps: %w; lower the game's max_steps", s.Episode, s.Env.Steps(), err)
}

// locateFault finds the game at fault in a failed batch, by asking about each alone.
func (l *Loop) locateFault(ctx context.Context, driver Driver, agent int, batch []*Slot, err error) error {
	for i := 0; i < len(batch) && len(batch) > 1 && ctx.Err() == nil; i++ {
		if _, alone := l.ask(ctx, driver, agent, batch[i:i+1]); alone != nil && firstLine(alone) == firstLine(err) {
			return l.fault(agent, batch[i], err)
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	f := l.fault(agent, batch[0], err)
	f.Others = len(batch) - 1
	return f
}

// firstLine leaves out a panic's stack.
func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
