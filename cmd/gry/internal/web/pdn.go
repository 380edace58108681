package web

import (
	"net/http"

	"github.com/gry/gry/cmd/gry/internal/session"
	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/internal/input"
)

type pdnText struct {
	PDN string `json:"pdn"`
}

type parseRequest struct {
	pdnText
	// Game holds for the games whose tags name no other.
	Game string `json:"game"`
}

type parsedGames struct {
	Games    []*session.Record `json:"games"`
	Warnings []string          `json:"warnings"`
}

func (s *server) parsePDN(r *http.Request, request parseRequest) (parsedGames, error) {
	answer := parsedGames{Warnings: []string{}}
	game, err := s.draughts(r.Context(), request.Game)
	if err != nil {
		return answer, err
	}
	games, err := pdn.Parse(r.Context(), game, request.PDN, pdn.Options{Warn: func(message string) { answer.Warnings = append(answer.Warnings, message) }})
	for _, g := range games {
		record := session.RecordOf(g.Rules, g.Episode)
		if record == nil {
			return answer, input.Errorf("a game of the text has more than the limit of %d steps", session.MaxRecordSteps)
		}
		answer.Games = append(answer.Games, record)
	}
	return answer, err
}

// formatRequest has the keys of a [session.Record].
type formatRequest struct {
	line
	White  string      `json:"white"`
	Black  string      `json:"black"`
	Result string      `json:"result"`
	Tags   [][2]string `json:"tags"`
}

// formatPDN answers with text, which the browser saves.
func (s *server) formatPDN(r *http.Request, request formatRequest) (answer pdnText, _ error) {
	game, err := s.draughts(r.Context(), request.Game)
	if err != nil {
		return answer, err
	}
	record := session.Record{FEN: request.FEN, Moves: request.Moves, White: request.White, Black: request.Black, Result: request.Result, Tags: request.Tags}
	e, err := record.Episode(game)
	if err != nil {
		return answer, err
	}
	answer.PDN, err = pdn.Format(game, e)
	return answer, err
}
