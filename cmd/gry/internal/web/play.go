package web

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"

	"github.com/gry/gry/cmd/gry/internal/table"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
)

const mostMovesListed = 40

// tableView answers every request about a held game.
type tableView struct {
	ID string `json:"id"`
	table.View
	Warnings []string       `json:"warnings,omitempty"`
	Advice   *table.Thought `json:"advice,omitempty"`
	// Slip says why typed text was no move. That is an answer, not a failure.
	Slip string `json:"slip,omitempty"`
}

func (s *server) newTable(r *http.Request) (any, error) {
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
	h := new(held)
	if h.game, err = s.shelf.Game(r.Context(), request.Game); err != nil {
		return nil, err
	}
	seats := make([]table.Seat, len(request.Seats))
	if spec := h.game.Spec(); len(seats) != spec.Players {
		return nil, input.Errorf("%s has %d seats, not %d", spec.Name, spec.Players, len(seats))
	}
	for i, name := range request.Seats {
		if seats[i], err = s.seat(r.Context(), h, name); err != nil {
			return nil, fmt.Errorf("seat %d: %w", i, err)
		}
	}
	if h.Table, err = table.New(h.game, seats, seed); err != nil {
		return nil, err
	}
	view := h.View(wantsThoughts(r))
	s.tables.add(h)
	return tableView{ID: h.id, View: view, Warnings: h.warnings}, nil
}

func wantsThoughts(r *http.Request) bool { return r.URL.Query().Get("thoughts") == "true" }

// order is what a request asks of a held game.
type order struct {
	// Steps, if given, must be the game's, so that a stale page or a double click changes nothing.
	Steps  *int        `json:"steps"`
	Action *env.Action `json:"action"`
	Text   *string     `json:"text"`
}

type deed func(ctx context.Context, h *held, o order, answer *tableView) error

// atTable does a deed, if any, within the time to think, and answers with the game's view.
func (s *server) atTable(do deed) func(*http.Request) (any, error) {
	return func(r *http.Request) (any, error) {
		var o order
		if err := readJSON(r, &o); err != nil {
			return nil, err
		}
		h, err := s.tables.find(r.PathValue("id"))
		if err != nil {
			return nil, err
		}
		answer := tableView{ID: h.id, Warnings: h.warnings}
		err = withToken(r.Context(), h.turn, func() (err error) {
			ctx, cancel := context.WithTimeout(r.Context(), s.Think)
			defer cancel()
			if do != nil && (o.Steps == nil || *o.Steps == h.Steps()) {
				err = do(ctx, h, o, &answer)
			}
			answer.View = h.View(wantsThoughts(r))
			return err
		})
		if errors.Is(err, context.DeadlineExceeded) {
			err = input.Errorf("the agent needs more than %v to think; choose a quicker one, or give gry serve a longer --think", s.Think)
		}
		return answer, err
	}
}

func play(_ context.Context, h *held, o order, answer *tableView) error {
	switch {
	case (o.Action == nil) == (o.Text == nil):
		return input.Errorf("a move is an action or a text")
	case o.Action != nil:
		return h.Play(*o.Action)
	case h.Waiting() && slices.Contains([]string{"moves", "?"}, option.Fold(*o.Text)):
		answer.Slip = "you can play " + table.Sample(h.Moves(), mostMovesListed)
		return nil
	}
	err := h.Type(*o.Text)
	if input.Caused(err) {
		answer.Slip, err = err.Error(), nil
	}
	return err
}

func advance(ctx context.Context, h *held, _ order, _ *tableView) error { return h.Advance(ctx) }

func undo(_ context.Context, h *held, _ order, _ *tableView) error { return h.Undo() }

func advise(ctx context.Context, h *held, _ order, answer *tableView) (err error) {
	answer.Advice, err = h.Advise(ctx)
	return err
}
