package web

import (
	"net/http"
	"strconv"

	"github.com/gry/gry/cmd/gry/internal/session"
	"github.com/gry/gry/cmd/gry/internal/workspace"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/rundir"
)

type contentsView struct {
	workspace.Contents
	// LeagueDetails is in the order of Leagues.
	LeagueDetails []workspace.League `json:"league_details"`
}

func (s *server) contents(r *http.Request) (any, error) {
	contents, err := s.workspace.Scan(r.Context())
	return contentsView{contents, s.workspace.Leagues(r.Context(), contents.Leagues)}, err
}

func (s *server) league(r *http.Request) (any, error) {
	league := s.workspace.League(r.URL.Query().Get("path"))
	if league.Problem != "" {
		return nil, input.Errorf("%s", league.Problem)
	}
	return league, nil
}

type runView struct {
	workspace.Run
	Curves map[string][]rundir.Point `json:"curves"`
}

func (s *server) run(r *http.Request) (any, error) {
	name := r.URL.Query().Get("path")
	dir, err := s.workspace.Resolve(name)
	if err != nil {
		return nil, err
	}
	run := s.workspace.Run(name)
	if run.Problem != "" {
		return nil, input.Errorf("%s", run.Problem)
	}
	return runView{run, rundir.Dir(dir).Curves()}, nil
}

type episodeView struct {
	session.View
	Episode  int `json:"episode"`
	Episodes int `json:"episodes"`
	// Length counts the episode's steps, of which the first Opening were forced.
	Length  int         `json:"length"`
	Opening int         `json:"opening"`
	Tags    [][2]string `json:"tags"`
	// Labeller names the agent behind the analyses, unless they are the players' own.
	Labeller string `json:"labeller,omitempty"`
	// Unknown says why the game's rules are not at hand.
	Unknown string `json:"unknown,omitempty"`
}

// episode shows an episode after a number of steps, or after all if it has fewer.
func (s *server) episode(r *http.Request) (any, error) {
	index, err := count(r, "episode")
	if err != nil {
		return nil, err
	}
	steps, err := count(r, "step")
	if err != nil {
		return nil, err
	}
	reader, err := s.workspace.Dataset(r.URL.Query().Get("path"))
	if err != nil {
		return nil, err
	}
	e, err := reader.Episode(index)
	if err != nil {
		return nil, err
	}
	answer := episodeView{Episode: index, Length: len(e.Steps), Opening: e.Opening, Tags: [][2]string{}}
	answer.Episodes, _ = reader.Len() // a damaged last shard hides only the count
	answer.Episodes = max(answer.Episodes, index+1)
	for _, tag := range e.Tags {
		answer.Tags = append(answer.Tags, [2]string{tag.Key, tag.Value})
	}
	if labeller := reader.Header().Labeller; labeller != nil {
		answer.Labeller = labeller.Agent
	}
	err = answer.replay(reader.Header(), e, min(steps, len(e.Steps)))
	return answer, err
}

func (v *episodeView) replay(header datasets.Header, e *datasets.Episode, steps int) error {
	game, err := catalog.Rebuild(header.Game)
	if err != nil || game.Spec().Players != header.Players {
		v.Unknown = "This program does not have these rules, so it shows the recorded observations."
		v.View = session.ReplayWithoutRules(header, e, steps)
		return nil
	}
	v.View, err = session.Replay(game, e, steps)
	return err
}

// count reads a whole number of the query, which is 0 if absent.
func count(r *http.Request, key string) (int, error) {
	text := r.URL.Query().Get(key)
	n, err := strconv.Atoi(text)
	if text != "" && (err != nil || n < 0) {
		return 0, input.Errorf("the %s %s is not a whole number of 0 or more", key, input.Quote(text))
	}
	return n, nil
}
