package web

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/gry/gry/cmd/gry/internal/session"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/rundir"
)

const (
	maxMovesListed = 40
	skipTime       = 250 * time.Millisecond // of one request
)

// sessionView answers every request about a session.
type sessionView struct {
	ID string `json:"id"`
	session.View
	Warnings []string          `json:"warnings,omitempty"`
	Hint     *session.Analysis `json:"advice,omitempty"`
	// MoveError says why typed text was no move. That is an answer, not a failure.
	MoveError string `json:"slip,omitempty"`
}

func (s *server) newSession(r *http.Request) (any, error) {
	var request struct {
		Game  string   `json:"game"`
		Seats []string `json:"seats"`
		// Seed is text, for JavaScript's numbers hold only 53 bits.
		Seed string `json:"seed"`
	}
	if err := readJSON(r, &request); err != nil {
		return nil, err
	}
	seed, err := rand.Uint64(), error(nil)
	if request.Seed != "" {
		if seed, err = strconv.ParseUint(request.Seed, 10, 64); err != nil {
			return nil, input.Errorf("the seed %s is not a whole number of 0 or more", input.Quote(request.Seed))
		}
	}
	live := new(liveSession)
	if live.game, err = s.workspace.Game(r.Context(), request.Game); err != nil {
		return nil, err
	}
	live.Session, err = session.New(live.game, request.Seats, seed, func(seat int, name string) (env.Agent, error) {
		agent, err := s.openAgent(r.Context(), live, s.levelAgent(live.game, name))
		if err != nil {
			return nil, fmt.Errorf("seat %d: %w", seat, err)
		}
		return agent, nil
	})
	if err != nil {
		return nil, err
	}
	view := live.View(wantsAnalysis(r))
	s.sessions.add(live)
	return sessionView{ID: live.id, View: view, Warnings: live.warnings}, nil
}

func wantsAnalysis(r *http.Request) bool { return r.URL.Query().Get("thoughts") == "true" }

// sessionRequest is what a request asks of a session.
type sessionRequest struct {
	// Steps, if given, must be the game's, so that a stale page or a double click changes nothing.
	Steps  *int        `json:"steps"`
	Action *env.Action `json:"action"`
	Text   *string     `json:"text"`
}

type sessionHandler func(ctx context.Context, live *liveSession, request sessionRequest, answer *sessionView) error

// withSession runs a handler, if any, within the time to think, and answers with the game's view.
func (s *server) withSession(handle sessionHandler) func(*http.Request) (any, error) {
	return func(r *http.Request) (any, error) {
		var request sessionRequest
		if err := readJSON(r, &request); err != nil {
			return nil, err
		}
		live, err := s.sessions.find(r.PathValue("id"))
		if err != nil {
			return nil, err
		}
		answer := sessionView{ID: live.id, Warnings: live.warnings}
		err = withToken(r.Context(), live.lock, func() (err error) {
			ctx, cancel := context.WithTimeout(r.Context(), s.Think)
			defer cancel()
			if handle != nil && (request.Steps == nil || *request.Steps == live.Steps()) {
				err = handle(ctx, live, request, &answer)
			}
			answer.View = live.View(wantsAnalysis(r))
			return err
		})
		if errors.Is(err, context.DeadlineExceeded) {
			err = input.Errorf("the agent needs more than %v to think; choose a quicker one, or give gry serve a longer --think", s.Think)
		}
		return answer, err
	}
}

func play(_ context.Context, live *liveSession, request sessionRequest, answer *sessionView) (err error) {
	switch {
	case (request.Action == nil) == (request.Text == nil):
		return input.Errorf("a move is an action or a text")
	case request.Action != nil:
		return live.Play(*request.Action)
	}
	answer.MoveError, err = typeMove(live.Session, *request.Text)
	return err
}

// typeMove plays a typed move, or says why it is none.
func typeMove(s *session.Session, text string) (moveError string, _ error) {
	if s.Waiting() && slices.Contains([]string{"moves", "?"}, option.Fold(text)) {
		return "you can play " + session.JoinFirst(s.Moves(), maxMovesListed), nil
	}
	err := s.Type(text)
	if input.Caused(err) {
		return err.Error(), nil
	}
	return "", err
}

func skip(ctx context.Context, live *liveSession, _ sessionRequest, _ *sessionView) error {
	return live.Skip(ctx, skipTime)
}

func advance(ctx context.Context, live *liveSession, _ sessionRequest, _ *sessionView) error {
	return live.Advance(ctx)
}

func undo(_ context.Context, live *liveSession, _ sessionRequest, _ *sessionView) error {
	return live.Undo()
}

func (s *server) hint(ctx context.Context, live *liveSession, _ sessionRequest, answer *sessionView) error {
	contents, err := s.workspace.Scan(ctx)
	if err != nil {
		return err
	}
	var runs []session.Run
	for _, run := range contents.Runs {
		if run.Game != live.game.Spec().Name {
			continue
		}
		if dir, err := s.workspace.Resolve(run.Path); err == nil {
			runs = append(runs, session.Run{Agent: run.Agent, Dir: rundir.Dir(dir)})
		}
	}
	answer.Hint, err = live.Hint(ctx, func(ctx context.Context, name string) (env.Agent, error) {
		if name == optimal {
			return s.openOptimal(ctx, live.game, name, true)
		}
		return s.openAgent(ctx, live, name)
	}, runs)
	return err
}
