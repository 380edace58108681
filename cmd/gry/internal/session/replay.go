package session

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

// Replay returns a spectator's view of a recorded episode after some of its
// steps, with nothing hidden.
func Replay(game env.Game, e *datasets.Episode, steps int) (View, error) {
	recorder := datasets.NewRecorder(game)
	if err := recorder.StartAt(e.Start); err != nil {
		return View{}, err
	}
	played := recorder.Env()
	played.Reset(e.Seed)
	var l eventLog
	drawn := e.Chance
	for i := 0; slices.Equal(drawn, played.Drawn()); i++ {
		if i == steps {
			v := newView(game, played, env.Spectator)
			v.Log = append(v.Log, l.events...)
			v.showEverySeat(game, played.State())
			v.Record = RecordOf(game, e)
			return v.of(e), nil
		}
		step := &e.Steps[i]
		if drawn = step.Chance; !slices.Equal(step.Legal, played.Legal()) || l.replay(played, step, i >= steps-maxEvents) != nil {
			break
		}
	}
	return View{}, input.Errorf("episode %d does not follow the rules of %s; gry verify says more", e.Index, game.Spec().Name)
}

func (l *eventLog) replay(played *env.Env, step *datasets.Step, shown bool) error {
	if !shown || !slices.Contains(step.Legal, step.Action) {
		_, err := played.Step(step.Action)
		return err
	}
	return l.record(played, step.Action, recordedAnalysis(played.State(), step))
}

func recordedAnalysis(state env.State, step *datasets.Step) *Analysis {
	if len(step.Policy) == 0 && len(step.Values) == 0 && step.Report == nil {
		return nil
	}
	analysis := newAnalysis(state, step.Legal, step.Action, step.Policy, step.Values)
	if step.Report != nil {
		analysis.Search = newSearch(state, step.Report)
	}
	return analysis
}

// of adds what only the record knows.
func (v View) of(e *datasets.Episode) View {
	for seat := range e.Returns {
		v.Seats = append(v.Seats, e.Agent(seat))
	}
	if v.Steps == len(e.Steps) {
		v.Turn, v.Returns, v.Ending, v.Seed = env.Nobody, e.Returns, ending(e), strconv.FormatUint(e.Seed, 10)
	}
	return v
}

// ReplayWithoutRules is Replay for a game that this program does not have. It
// shows the observation of the seat to act, plane by plane.
func ReplayWithoutRules(header datasets.Header, e *datasets.Episode, steps int) View {
	v := View{
		Game: header.Game.Name, Viewer: env.Spectator, Turn: e.FinalSeat, Steps: steps,
		Returns: make([]float64, header.Players), Legal: []Choice{}, Log: []Event{},
	}
	for i := range e.Steps[:steps] {
		step := &e.Steps[i]
		for seat, reward := range step.Rewards {
			v.Returns[seat] += reward
		}
		if i >= steps-maxEvents {
			move := newChoice(nil, step.Action)
			v.Log = append(v.Log, Event{Step: i + 1, Seat: step.Seat, Round: i, Move: &move, Analysis: recordedAnalysis(nil, step)})
		}
	}
	observer, observation := 0, e.FinalObservations[0]
	if steps < len(e.Steps) {
		v.Turn, observer, observation = e.Steps[steps].Seat, e.Steps[steps].Seat, e.Steps[steps].Observation
	}
	v.Text = fmt.Sprintf("What seat %d observes\n\n%s", observer, planesText(header.Planes, observation))
	return v.of(e)
}

func planesText(planes []env.Plane, observation []byte) string {
	const maxRowLength = 32
	var text strings.Builder
	for _, plane := range planes {
		width := maxRowLength
		if len(plane.Shape) > 1 {
			width = max(1, plane.Shape[len(plane.Shape)-1])
		}
		text.WriteString(plane.Name + "\n")
		for row := range slices.Chunk(observation[:plane.Size()], width) {
			fmt.Fprintf(&text, "  %s\n", strings.Trim(fmt.Sprintf("%d", row), "[]"))
		}
		observation = observation[plane.Size():]
	}
	return text.String()
}
