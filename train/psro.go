package train

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/mixfile"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/resume"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/selfplay/league"
)

// PSROJob describes the growth of a league by best responses.
type PSROJob struct {
	// Job's Out is the league's folder, new or not, and its Config is that of each
	// response, from [PSROConfig]. The seed is the league's. Resume is implied.
	Job
	// Members names agents to enter. A new league needs two: where it has fewer, it
	// gets random, and then scripted or, in a game without that, random again.
	Members []string
	// Responses is how many the league is to hold in all.
	Responses int
	// Games is the number for each pairing, and at least one for each seating. 0 is the league's own, or 1,000 in a new one.
	Games int
	// Stage, if set, hears of each training and each round of games as it begins.
	Stage func(note string)
	// Playing, if set, is called with the games of a stage that are played, and all of them.
	Playing func(played, total int)
}

// Population is a league that [PSRO] has grown.
type Population struct {
	Game string `json:"game"`
	// Responses holds each one's gain against the Nash mix from before it.
	Responses []BestResponse `json:"responses"`
	// Mix holds the agents of the final Nash mix, heaviest first, and Agent names that mix.
	Mix    []Weighted `json:"mix"`
	Agent  string     `json:"agent"`
	Out    string     `json:"out"`
	Report string     `json:"report"`
}

// Weighted is an agent's share in a mix.
type Weighted struct {
	Agent  string  `json:"agent"`
	Weight float64 `json:"weight"`
}

const (
	defaultPSROGames = 1000
	// maxResponses leaves room for others among a league's 500 agents.
	maxResponses = 400
)

// responseDir returns the run of a league's nth response, counting from 1.
func responseDir(league string, n int) rundir.Dir {
	return rundir.Dir(filepath.Join(league, "responses", strconv.Itoa(n)))
}

// PSROConfig returns the config with which the league in dir last grew, or else [ResponseConfig].
func PSROConfig(game env.Game, dir string) (Config, error) {
	played, err := league.Defaults(game, dir, nil)
	if err != nil {
		return Config{}, err
	}
	cfg, last := ResponseConfig(game), 0
	for responseDir(dir, last+1).IsRun() {
		last++
	}
	if last > 0 {
		cfg, err = SavedConfig(string(responseDir(dir, last)))
	}
	cfg.Seed, cfg.Workers, cfg.Init, cfg.Opponents, cfg.OpponentWeights = played.Seed, 0, "", nil, nil
	return cfg, err
}

// PSRO is policy-space response oracles. It plays the league's missing games,
// trains a best response to its Nash mix by [Exploit], enters that, and repeats.
// Whatever stops it, the same job goes on from there.
func PSRO(ctx context.Context, job PSROJob) (*Population, error) {
	if err := job.check(); err != nil {
		return nil, err
	}
	if stored, err := league.GameOf(job.Out); err == nil {
		job.Game = resume.Game(job.Game, stored, job.Out, job.Warn)
	}
	g := &growth{job, newPopulation(job.Job, job.Out), &Population{Game: job.Game.Spec().Name, Responses: []BestResponse{}, Out: job.Out}}
	defer g.population.close()
	if err := g.enterMembers(ctx); err != nil {
		return nil, err
	}
	for {
		if err := g.enterResponses(ctx); err != nil {
			return nil, err
		}
		if err := g.play(ctx); err != nil {
			return nil, err
		}
		names, weights, err := g.population.opponents(ctx, true)
		if err == nil {
			err = g.saveMix(names, weights)
		}
		if err != nil {
			return nil, err
		} else if len(g.result.Responses) >= job.Responses {
			g.checkMix(ctx)
			return g.result, nil
		}
		if err := g.respond(ctx, names, weights); err != nil {
			return nil, err
		}
	}
}

func (job *PSROJob) check() error {
	switch cfg := job.Config; {
	case job.Game == nil || job.Out == "":
		return input.Errorf("growing a league needs a game and the league's folder")
	case job.Game.Spec().Players == 1:
		return input.Errorf("%s has one seat, so it has no mix to respond to; gry train learns it", job.Game.Spec().Name)
	case job.Responses < 1 || job.Responses > maxResponses:
		return input.Errorf("a league grows to 1 to %d responses, not %d", maxResponses, job.Responses)
	case len(cfg.Opponents) > 0 || len(cfg.OpponentWeights) > 0:
		return input.Errorf("a response's opponents are the league's Nash mix, so the config may name none")
	}
	if league.Exists(job.Out) {
		if _, err := league.Members(job.Out, job.Game); err != nil {
			return err
		}
	}
	// What would refuse the first response is found before the league's games.
	probe := ExploitJob{Job: job.Job, Agent: "random"}
	probe.Resume = false
	if err := probe.resolve(); err != nil {
		return err
	}
	return newRun(probe.Job).checkJob()
}

// growth is one PSRO.
type growth struct {
	job        PSROJob
	population *population
	result     *Population
}

func (g *growth) stage(format string, args ...any) {
	if g.job.Stage != nil {
		g.job.Stage(fmt.Sprintf(format, args...))
	}
}

func (g *growth) enterMembers(ctx context.Context) error {
	names := slices.Clone(g.job.Members)
	for len(names) < 2 && !league.Exists(g.job.Out) {
		name := "random"
		if _, err := agents.Scripted(g.job.Game); err == nil && slices.Contains(names, name) {
			name = "scripted"
		}
		names = append(names, name)
	}
	for _, name := range names {
		if err := g.population.enter(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// enterResponses takes in those that have been trained and measured since it last did.
func (g *growth) enterResponses(ctx context.Context) error {
	for {
		dir := responseDir(g.job.Out, len(g.result.Responses)+1)
		var response BestResponse
		text, err := os.ReadFile(dir.Exploit())
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return input.Errorf("cannot read %s: %w", dir.Exploit(), safefile.Cause(err))
		case json.Unmarshal(text, &response) != nil || response.Games == 0:
			return input.Errorf("%s is damaged; delete it to have it measured again", dir.Exploit())
		}
		response.Out, response.Response = string(dir), response.nameIn(string(dir)) // where it is now
		if err := g.population.enter(ctx, response.Response); err != nil {
			return err
		}
		g.result.Responses = append(g.result.Responses, response)
	}
}

// play completes the table of payoffs.
func (g *growth) play(ctx context.Context) error {
	cfg, err := league.Defaults(g.job.Game, g.job.Out, nil)
	if err != nil {
		return err
	}
	if !league.Exists(g.job.Out) {
		// A response is trained from the game's own start, so its payoffs are taken from there.
		cfg.Games, cfg.Opening, cfg.LengthenOpening = defaultPSROGames, 0, false
	}
	if cfg.Players, err = g.population.players(ctx); err != nil {
		return err
	}
	cfg.Games, cfg.Seed, cfg.Workers = cmp.Or(g.job.Games, cfg.Games), g.job.Config.Seed, g.job.Config.Workers
	if cfg.Games > 0 { // less than a round is not rated
		cfg.Games = max(cfg.Games, roundSize(g.job.Game))
	}
	cfg.Warn, cfg.Progress = g.job.Warn, g.job.Playing
	g.stage("Playing the league of %d agents", len(cfg.Players))
	played, err := league.Run(ctx, cfg)
	if err == nil {
		g.result.Report = played.Report
	}
	return err
}

// saveMix names the league's own responses from its folder, so that it may move.
func (g *growth) saveMix(names []string, weights []float64) error {
	g.result.Mix = nil
	for i, name := range names {
		g.result.Mix = append(g.result.Mix, Weighted{name, weights[i]})
	}
	slices.SortStableFunc(g.result.Mix, func(a, b Weighted) int { return cmp.Compare(b.Weight, a.Weight) })
	var members []mixfile.Member
	for _, member := range g.result.Mix {
		name := within(".").agent(member.Agent)
		if at := slices.IndexFunc(g.result.Responses, func(e BestResponse) bool { return e.Response == member.Agent }); at >= 0 {
			name = g.result.Responses[at].nameIn(filepath.ToSlash(string(responseDir("", at+1))))
		}
		members = append(members, mixfile.Member{Name: name, Weight: member.Weight})
	}
	path := filepath.Join(g.job.Out, "mix.toml")
	g.result.Agent = option.Name{Base: "mix", Pairs: []option.Pair{{Key: "path", Value: path}}}.String()
	return mixfile.Write(path, members)
}

// checkMix warns of a mix that its file cannot give, as one with an agent of the caller's.
func (g *growth) checkMix(ctx context.Context) {
	if _, err := g.population.opener.Open(ctx, g.result.Agent); err != nil && ctx.Err() == nil {
		g.population.warn(fmt.Sprintf("the league has grown, but its Nash mix cannot play from its file: %v", err))
	}
}

// respond trains the next response. One that has begun keeps its opponents.
func (g *growth) respond(ctx context.Context, names []string, weights []float64) error {
	n := len(g.result.Responses) + 1
	dir, job := responseDir(g.job.Out, n), ExploitJob{Job: g.job.Job, Measuring: g.job.Playing}
	cfg := &job.Config
	job.Out, job.Resume = string(dir), dir.IsRun()
	cfg.Seed, cfg.Opponents, cfg.OpponentWeights = seed.Derive(cfg.Seed, uint64(n))>>1, names, weights
	if job.Resume {
		saved, err := SavedConfig(job.Out)
		if err != nil {
			return err
		}
		cfg.Init, cfg.Opponents, cfg.OpponentWeights = saved.Init, saved.Opponents, saved.OpponentWeights
	}
	g.stage("Training response %d of %d", n, g.job.Responses)
	_, err := Exploit(ctx, job)
	return err
}
