package web

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/gry/gry/agents/analysis"
	"github.com/gry/gry/cmd/gry/internal/session"
	"github.com/gry/gry/env"
)

const (
	// reviewNodes are shared among a review's searches, of which none gets more than maxSearchNodes.
	reviewNodes, maxSearchNodes = 4_000_000, 30_000
	maxReviewTime               = time.Minute
)

type reviewRequest struct {
	line
	// Net is as in an analysisRequest.
	Net string `json:"net"`
}

type reviewView struct {
	sources
	// Nodes is the limit of each search.
	Nodes int            `json:"nodes"`
	Moves []reviewedMove `json:"moves"`
	// TurningPoint is the index of the move on which the game turned, if one stands out.
	TurningPoint *int `json:"turning_point,omitempty"`
}

type reviewedMove struct {
	analysis.Verdict
	Mark string `json:"mark,omitempty"`
}

// review compares each move of a line with the engine's choice.
func (s *server) review(r *http.Request, request reviewRequest) (answer reviewView, _ error) {
	game, _, err := s.study(r.Context(), request.line)
	if err != nil {
		return answer, err
	}
	start, err := session.Study(game, request.FEN, nil)
	if err != nil {
		return answer, err
	}
	answer.Nodes, answer.Moves = min(reviewNodes/(2*len(request.Moves)+1), maxSearchNodes), []reviewedMove{}
	analyzer, from, err := s.analyzer(r.Context(), game, request.Net, env.Limits{Nodes: answer.Nodes})
	if err != nil {
		return answer, err
	}
	err = withinTime(r.Context(), maxReviewTime, func(ctx context.Context) error {
		verdicts, err := analyzer.Review(ctx, analysis.Game{Start: start.Position().FEN(), Moves: request.Moves})
		if err != nil {
			return err
		}
		for _, v := range verdicts[0] {
			answer.Moves = append(answer.Moves, reviewedMove{v, v.Severity.Mark()})
		}
		answer.sources, answer.TurningPoint = from, turningPoint(verdicts[0])
		return nil
	})
	return answer, err
}

// turningPoint finds the marked move that gave away most, among those whose side never got half of that back.
func turningPoint(verdicts []analysis.Verdict) (at *int) {
	most := 0.0
	later := map[string]float64{"white": -1, "black": -1} // the best that each side could have had after a move
	for i, v := range slices.Backward(verdicts) {
		loss := v.Best.Value - v.Played.Value
		if v.Severity != analysis.Sound && loss >= most && later[v.Side] < v.Played.Value+loss/2 {
			at, most = &i, loss
		}
		later[v.Side] = max(later[v.Side], v.Best.Value)
	}
	return at
}
