package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/selfplay/league"
	"github.com/gry/gry/train"
)

type trainRequest struct {
	runRequest
	Settings task.TrainSettings
	Config   configValues
}

// configValues keeps JSON's numbers as text, so that whole ones stay whole.
type configValues []task.Setting

func (c *configValues) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode((*[]task.Setting)(c))
}

// withRun gives do the request's game, and a function that adds Python's agents and callback to a job.
func (r trainRequest) withRun(j *job, do func(game env.Game, settings task.TrainSettings, connect func(*train.Job)) (any, error)) (any, error) {
	// The run opens the named opponents itself, so that they finish the iteration after an interruption.
	var own []agentSpec
	for i, opponent := range r.Agents {
		if opponent.plain() {
			continue
		}
		if err := checkOpponentLabel(opponent.Label); err != nil {
			return nil, err
		}
		opponent.leftOut = i - len(own)
		own = append(own, opponent)
	}
	r.Agents = own
	r.Settings.Set = r.Config
	return r.withAgents(j, func(game env.Game, c *agentSet) (any, error) {
		return do(game, r.Settings, func(run *train.Job) {
			run.Agents = map[string]env.Agent{}
			for _, player := range c.playersFor(j) {
				run.Agents[player.Name] = player.Agent
			}
			run.Progress = func(p train.Progress) {
				p.Baselines = append([]league.Pair{}, p.Baselines...)
				j.reportAll(p)
			}
		})
	})
}

func runTraining(j *job, r trainRequest) (any, error) {
	return r.withRun(j, func(game env.Game, settings task.TrainSettings, connect func(*train.Job)) (any, error) {
		run, release, err := settings.Job(j.ctx, game, j.warn)
		defer release()
		if err != nil {
			return nil, err
		}
		connect(&run)
		return train.Run(j.ctx, run)
	})
}

type responseRequest struct {
	trainRequest
	Games     *int
	Responses int
}

func exploit(j *job, r responseRequest) (any, error) {
	// A callable's label is only its function's name, which may also be that of an agent or a run.
	if agent := &r.Agents[0]; !agent.plain() {
		if checkOpponentLabel(agent.Label) != nil {
			agent.Label = pythonKind + " " + agent.Label
		}
		if !r.Settings.Resume {
			r.Settings.Init = cmp.Or(r.Settings.Init, new(""))
		}
	}
	return r.withRun(j, func(game env.Game, settings task.TrainSettings, connect func(*train.Job)) (any, error) {
		run, err := settings.ExploitJob(game, r.Agents[0].Label, r.Games, j.warn)
		if err != nil {
			return nil, err
		}
		connect(&run.Job)
		return train.Exploit(j.ctx, run)
	})
}

func growLeague(j *job, r responseRequest) (any, error) {
	var members []string
	for _, agent := range r.Agents {
		members = append(members, agent.Label)
	}
	return r.withRun(j, func(game env.Game, settings task.TrainSettings, connect func(*train.Job)) (any, error) {
		run, err := settings.PSROJob(game, members, r.Responses, r.Games, j.warn)
		if err != nil {
			return nil, err
		}
		connect(&run.Job)
		return train.PSRO(j.ctx, run)
	})
}

// checkOpponentLabel refuses a label that a resumed run would open as one of the catalogue's agents.
func checkOpponentLabel(label string) error {
	kind, _, _ := strings.Cut(label, ":")
	if slices.ContainsFunc(agentcatalog.Kinds(), func(k agentcatalog.Kind) bool { return k.Name == option.Fold(kind) }) {
		return input.Errorf(`the opponent %s has the name of one of gry's agents, and a run stores only names; give it another, as in opponents={"mine": ...}`, input.Quote(label))
	}
	return nil
}

func compareRuns(j *job, r train.CompareJob) (any, error) {
	r.Warn = j.warn
	return train.Compare(j.ctx, r)
}
