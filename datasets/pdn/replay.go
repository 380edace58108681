package pdn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/pdn/internal/syntax"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/resume"
)

// partialSeparator joins the actions of a move that an episode's end broke off.
const partialSeparator = ", "

var errOver = errors.New("the game is already over")

// replayer plays written games under one rule set, and records them.
type replayer struct {
	rules    *ruleSet
	recorder *datasets.Recorder
	// keepTexts asks for played.
	keepTexts bool

	// These are of the last game.
	start   string // the FEN, unless it is the rules' own
	opening int    // steps
	moves   int    // those that were legal
	doubts  []syntax.Doubt
	played  []string // the moves, each in a form that has one reading

	actions  []env.Action
	decision env.Decision
}

func newReplayer(rules *ruleSet) *replayer {
	recorder := datasets.NewRecorder(rules.Game)
	recorder.KeepReports = true
	return &replayer{rules: rules, recorder: recorder}
}

func (r *replayer) state() *draughts.State { return r.recorder.Env().State().(*draughts.State) }

func (r *replayer) doubt(line int, text string) {
	r.doubts = append(r.doubts, syntax.Doubt{Line: line, Text: text})
}

// replay leaves g's steps in the recorder. If the last move turns out to be the result, it becomes g's Ending.
func (r *replayer) replay(ctx context.Context, g *syntax.Game) *syntax.Fault {
	r.opening, r.moves, r.doubts, r.played = 0, 0, r.doubts[:0], r.played[:0]
	later := disambiguator{ctx: ctx, game: g}
	if err := r.begin(g, &later); err != nil {
		return gameFault(g, err)
	}
	for i, move := range g.Moves {
		inBook := move.Comment == syntax.Book && r.opening == r.recorder.Env().Steps()
		err := ctx.Err()
		if err == nil {
			err = r.play(move.Text, move.Comment)
		}
		if err != nil && !errors.Is(err, errOver) {
			if text, ok := later.disambiguate(r.state(), i); ok {
				r.doubt(move.Line, "a capture is read as "+text+", the only path that fits the later moves")
				err = r.play(text, move.Comment)
			}
		}
		if err != nil && i == len(g.Moves)-1 && isResult(g, move.Text) {
			g.Moves, g.Ending = g.Moves[:i], move.Text
		} else if err != nil {
			return &syntax.Fault{Move: move, Err: err}
		}
		if inBook {
			r.opening = r.recorder.Env().Steps()
		}
	}
	if err := r.playPartial(g.Tag(syntax.GryPartial)); err != nil {
		return gameFault(g, err)
	}
	return nil
}

// gameFault is a fault of no one move.
func gameFault(g *syntax.Game, err error) *syntax.Fault {
	return &syntax.Fault{Move: syntax.Move{Line: g.Line}, Err: err}
}

// describe adds to the recorder's episode what g says besides its moves. A result names the colour first first.
func (r *replayer) describe(e *datasets.Episode, g *syntax.Game, first string) {
	e.Opening, e.Rules = r.opening, g.Tag(syntax.GryRules) // as it was spelt under its version of the rules
	declare(e, g, seatOf(r.state(), first))
	var names [2]string
	starter, whiteSeat := seatOf(r.state(), r.rules.first), seatOf(r.state(), white)
	names[starter], names[1-starter] = g.Tag(syntax.P1), g.Tag(syntax.P2)
	names[whiteSeat] = cmp.Or(g.Tag(syntax.White), names[whiteSeat])
	names[1-whiteSeat] = cmp.Or(g.Tag(syntax.Black), names[1-whiteSeat])
	if names != [2]string{} {
		e.Agents = []string{cmp.Or(names[0], "?"), cmp.Or(names[1], "?")}
	}
	e.Tags = slices.DeleteFunc(slices.Clone(g.Tags), func(t datasets.Tag) bool {
		return strings.HasPrefix(syntax.Meaning(t.Key), "Gry")
	})
}

// isResult reports whether a last move that is illegal is a score out of two or ten points.
func isResult(g *syntax.Game, text string) bool {
	first, second, ok := syntax.Score(text)
	_, _, tagged := syntax.Score(g.Tag(syntax.Result))
	return text == "1-1" || text == g.Tag(syntax.Result) || ok && first+second == 10 && !tagged && g.Ending == ""
}

func (r *replayer) begin(g *syntax.Game, later *disambiguator) (err error) {
	var seed uint64
	if r.rules.random() {
		if seed, err = strconv.ParseUint(g.Tag(syntax.GrySeed), 10, 64); err != nil {
			return input.Errorf("a game of drawn rules needs a number in its %s tag", syntax.GrySeed)
		}
	}
	if err := r.reset("", seed); err != nil {
		return err
	}
	if g.Position() != "" {
		placed, sure, err := later.setUp(r.rules)
		if err != nil {
			return err
		}
		if !sure {
			r.doubt(g.Line, "neither its FEN nor a move tells who is to move; "+placed.Mover()+" is assumed")
		}
		fen := placed.FEN()
		if fen != r.state().FEN() {
			if err := r.reset(fen, seed); err != nil {
				return err
			}
		}
	} else if len(g.Moves) > 0 && g.Moves[0].Number > 1 {
		r.doubt(g.Moves[0].Line, fmt.Sprintf("it begins at move %d with no FEN, and is played from the start", g.Moves[0].Number))
	}
	if drawn, tagged := r.state().Variant(), g.Tag(syntax.GryRules); !resume.SameVariant(r.rules.Game, drawn, tagged) {
		return input.Errorf("its %s tag has %s, which its game and seed do not draw", syntax.GryRules, input.Quote(tagged))
	}
	return nil
}

func (r *replayer) reset(fen string, seed uint64) error {
	err := r.recorder.StartAt(fen)
	r.start = fen
	r.recorder.Reset(seed)
	return err
}

func (r *replayer) play(text, comment string) error {
	if r.recorder.Env().Done() {
		return r.over()
	}
	state := r.state()
	actions, err := state.ParseActions(r.actions[:0], text)
	if err != nil {
		return err
	}
	r.actions = actions
	if r.keepTexts {
		move, err := state.MoveOf(actions)
		if err != nil {
			return err
		}
		r.played = append(r.played, move.Text)
	}
	r.moves++
	report := readReport(state, comment)
	for _, a := range actions {
		if err := r.step(a, report); err != nil {
			return err
		}
		report = env.Report{}
	}
	return nil
}

func (r *replayer) over() error {
	if limit := r.recorder.Env().Truncation(); limit != "" {
		return input.Errorf("%w, at its %s", errOver, limit)
	}
	return errOver
}

func (r *replayer) step(action env.Action, report env.Report) error {
	if r.recorder.Env().Done() {
		return r.over()
	}
	r.decision.Action, r.decision.Report = action, report
	return r.recorder.Step(&r.decision)
}

func (r *replayer) playPartial(names string) error {
	if names == "" {
		return nil
	}
	for name := range strings.SplitSeq(names, partialSeparator) {
		legal := r.recorder.Env().Legal()
		at := slices.IndexFunc(legal, func(a env.Action) bool { return r.state().ActionName(a) == name })
		if at < 0 {
			return input.Errorf("%s in its %s tag is illegal", input.Quote(name), syntax.GryPartial)
		}
		if err := r.step(legal[at], env.Report{}); err != nil {
			return err
		}
	}
	return nil
}
