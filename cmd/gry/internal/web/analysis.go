package web

import (
	"context"
	"errors"
	"math"
	"net/http"
	"runtime"
	"time"

	"github.com/gry/gry/agents/analysis"
	"github.com/gry/gry/agents/engine"
	"github.com/gry/gry/cmd/gry/internal/session"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/models"
)

// line is a game of draughts as a request gives it.
type line struct {
	Game  string   `json:"game"`
	FEN   string   `json:"fen"`
	Moves []string `json:"moves"`
}

func (s *server) draughts(ctx context.Context, name string) (*draughts.Game, error) {
	game, err := s.workspace.Game(ctx, name)
	if err != nil {
		return nil, err
	}
	rules, ok := game.(*draughts.Game)
	if !ok || !rules.Fixed() {
		return nil, input.Errorf("the analysis board needs draughts with fixed rules, which %s is not", game.Spec().Name)
	}
	return rules, nil
}

func (s *server) study(ctx context.Context, l line) (*draughts.Game, *session.Session, error) {
	game, err := s.draughts(ctx, l.Game)
	if err != nil {
		return nil, nil, err
	}
	study, err := session.Study(game, l.FEN, l.Moves)
	return game, study, err
}

type positionRequest struct {
	line
	// Actions follow the moves, and then Text.
	Actions []env.Action `json:"actions"`
	Text    *string      `json:"text"`
}

type positionView struct {
	session.View
	FEN        string `json:"fen"`
	Superkings bool   `json:"superkings"`
	// Warning says what is odd about the position.
	Warning string `json:"warning,omitempty"`
	// MoveError says why the text was no move. That is an answer, not a failure.
	MoveError string `json:"move_error,omitempty"`
}

// position shows where some moves lead. The server keeps nothing of it.
func (s *server) position(r *http.Request, request positionRequest) (answer positionView, _ error) {
	game, study, err := s.study(r.Context(), request.line)
	for i := 0; i < len(request.Actions) && err == nil; i++ {
		err = study.Play(request.Actions[i])
	}
	if err == nil && request.Text != nil {
		answer.MoveError, err = typeMove(study, *request.Text)
	}
	if err != nil {
		return answer, err
	}
	state := study.Position()
	if odd := state.CheckPosition(); odd != nil && study.Steps() == 0 {
		answer.Warning = odd.Error()
	}
	answer.FEN, answer.Superkings = state.FEN(), game.Board().Superkings
	answer.View, err = study.StudyView()
	return answer, err
}

type analysisRequest struct {
	line
	// Net is the path of an nnue run. Without it the engine takes a shipped network, if one fits.
	Net string `json:"net"`
	// Seconds is about how long to search a position.
	Seconds float64 `json:"seconds"`
}

// sources says what an analysis rests on.
type sources struct {
	// Material says that the engine has no network.
	Material bool `json:"material"`
	// Tablebase is the path of one with up to Pieces, or empty.
	Tablebase string `json:"tablebase,omitempty"`
	Pieces    int    `json:"pieces,omitempty"`
	// Warnings names the tablebases of these rules that cannot be used.
	Warnings []string `json:"warnings,omitempty"`
}

func (s *server) analyzer(ctx context.Context, game *draughts.Game, net string, limits env.Limits) (_ *analysis.Analyzer, from sources, err error) {
	config := engine.Config{Limits: limits}
	if config.Network, err = s.engineNetwork(game, net); err != nil {
		return nil, from, err
	}
	config.Tablebase, from.Tablebase, from.Warnings = s.workspace.Tablebase(ctx, game)
	if config.Tablebase != nil {
		from.Pieces = config.Tablebase.Pieces()
	}
	from.Material = config.Network == nil
	agent, err := engine.New(game, config)
	if err != nil {
		return nil, from, err
	}
	analyzer, err := analysis.New(analysis.Config{Game: game, Agent: agent, Tablebase: config.Tablebase})
	return analyzer, from, err
}

func (s *server) engineNetwork(game env.Game, path string) (*models.Network, error) {
	if path == "" {
		return engine.ShippedNetwork(game)
	}
	checkpoint, err := s.workspace.Checkpoint(path)
	if err != nil {
		return nil, err
	}
	return checkpoint.Network, nil
}

// withinTime names the limit if do does not keep to it.
func withinTime(ctx context.Context, limit time.Duration, do func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if err := do(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return input.Errorf("the analysis needs more than its limit of %v", limit)
}

type analysisView struct {
	sources
	// Moves has the best first.
	Moves []analysis.Move `json:"moves"`
}

// analysis values every move at the end of a line, in at most half the time to think.
func (s *server) analysis(r *http.Request, request analysisRequest) (answer analysisView, _ error) {
	game, study, err := s.study(r.Context(), request.line)
	if err != nil {
		return answer, err
	}
	if request.Seconds <= 0 {
		return answer, input.Errorf("an analysis needs seconds above 0")
	}
	state := study.Position()
	moves, err := state.Moves()
	if err != nil {
		return answer, err
	}
	rounds := max(1, math.Ceil(float64(len(moves))/float64(runtime.GOMAXPROCS(0))))
	each := time.Duration(min(request.Seconds, s.Think.Seconds()/2) / rounds * float64(time.Second))
	analyzer, from, err := s.analyzer(r.Context(), game, request.Net, env.Limits{Time: max(each, time.Millisecond)})
	if err != nil {
		return answer, err
	}
	err = withinTime(r.Context(), s.Think, func(ctx context.Context) error {
		position, err := analyzer.Position(ctx, state)
		if err == nil {
			answer = analysisView{from, position.Moves}
		}
		return err
	})
	return answer, err
}
