package league

import (
	"fmt"
	"iter"
	"runtime"
	"slices"

	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/internal/matchjob"
	"github.com/gry/gry/selfplay/internal/roster"
	"github.com/gry/gry/selfplay/league/internal/store"
)

// assignTime gives the players, who are the first entrants, their time
// controls. An entrant's never changes, and all have one or none does.
func (t *tournament) assignTime(settings *store.Settings, earlier []store.Entrant) error {
	stored := map[string]actor.TimeControl{}
	var shared actor.TimeControl // by all the earlier entrants
	for i, e := range earlier {
		stored[e.ID] = e.TimeControl
		if i == 0 {
			shared = e.TimeControl
		} else if shared != e.TimeControl {
			shared = actor.TimeControl{}
		}
	}
	wasTimed := store.Timed(earlier)
	if len(earlier) > 0 && !wasTimed && len(t.TimeControls) > 0 {
		return input.Errorf("the league in %s has no time control; keep that, or choose a new folder", t.Out)
	}
	for i := range settings.Entrants {
		e := &settings.Entrants[i]
		control := shared
		switch _, known := stored[e.ID]; {
		case len(t.TimeControls) == 1 && (i < len(t.players) || len(t.players) == 0):
			control = actor.TimeControl(t.TimeControls[0])
		case len(t.TimeControls) > 1 && i < len(t.players):
			control = actor.TimeControl(t.TimeControls[i])
		case known:
			control = e.TimeControl
		case wasTimed && !shared.Timed():
			return input.Errorf("the league in %s has time odds, so %s needs a move time or a clock", t.Out, input.Quote(e.Name))
		}
		if was, known := stored[e.ID]; known && was != control {
			return input.Errorf("the league in %s has %s at %v, not %v; keep that, or choose a new folder", t.Out, input.Quote(e.Name), was, control)
		}
		e.TimeControl = control
		settings.Timed = settings.Timed || controlOf(*e).Timed()
	}
	if t.TimeMargin != 0 && !settings.Timed {
		return input.Errorf("a time margin needs a move time, a clock or an agent with a time of its own")
	}
	markOdds(settings.Entrants)
	for i := range t.players {
		t.players[i].Name = settings.Entrants[i].Label()
	}
	return nil
}

// markOdds marks the entrants that only their time controls tell apart.
func markOdds(entrants []store.Entrant) {
	for i, e := range entrants {
		entrants[i].Odds = slices.ContainsFunc(entrants, func(other store.Entrant) bool {
			return other.Name == e.Name && other.TimeControl != e.TimeControl
		})
	}
}

// controlOf returns what an entrant is held to: the league's time control, or else its own option time.
func controlOf(e store.Entrant) actor.TimeControl {
	if e.TimeControl.Timed() {
		return e.TimeControl
	}
	return actor.TimeControl{MoveTime: fromSeconds(roster.OwnTime(contentOf(e.ID)))}
}

// withTime gives the jobs their agents' time controls.
func (t *tournament) withTime(jobs iter.Seq[matchjob.Job]) iter.Seq[matchjob.Job] {
	controls := map[string]actor.TimeControl{}
	for _, e := range t.folder.Entrants {
		controls[e.ID] = controlOf(e)
	}
	return func(yield func(matchjob.Job) bool) {
		for job := range jobs {
			job.Controls = [2]actor.TimeControl{controls[job.A], controls[job.B]}
			if !yield(job) {
				return
			}
		}
	}
}

func (t *tournament) warnOfCrowding() {
	if cores := runtime.GOMAXPROCS(0); t.folder.Timed && t.Cluster == nil && t.Workers > cores {
		t.warn(fmt.Sprintf("%d workers share %s, so timed agents get less done in their time, and may overrun it", t.Workers, decimal.Count(cores, "core")))
	}
}
