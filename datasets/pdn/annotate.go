package pdn

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/gry/gry/agents/analysis"
	"github.com/gry/gry/datasets/pdn/internal/syntax"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/internal/threads"
)

const (
	listedBlunders = 10_000
	// batchMoves, for each worker, are gathered in whole games before they are reviewed.
	batchMoves = 256
)

// Annotation sums up the review of a file.
type Annotation struct {
	Games         int `json:"games"`
	ReviewedMoves int `json:"reviewed_moves"`
	BlunderCount  int `json:"blunder_count"`
	// Blunders holds the first 10,000, and Skips the first 100 games that were skipped.
	Blunders []Blunder `json:"blunders"`
	Skipped  int       `json:"skipped"`
	Skips    []Skip    `json:"skips"`
}

// Blunder is a move that [Annotate] marks with ??.
type Blunder struct {
	Game int `json:"game"`
	Line int `json:"line"`
	// Ply counts the game's whole moves from 1, both sides'.
	Ply  int    `json:"ply"`
	Move string `json:"move"`
	analysis.Verdict
}

type annotator struct {
	*importer
	analyzer *analysis.Analyzer
	output   *syntax.Annotator
	result   Annotation

	batch            []pendingGame
	batched, maxSize int // moves
	// passed counts the moves as written of the games before the batch, and total those of the file.
	passed, total int
}

type pendingGame struct {
	number  int
	written []syntax.Move
	analysis.Game
}

// Annotate reviews the games of a PDN file under config's game. Unless out is
// empty, it writes that new file: the same text in UTF-8, with each move's value,
// and a mark and a better line where one gives value away. Those of an earlier
// call are replaced. A game that cannot be replayed is skipped, and copied as it
// is. If none is left, Annotate fails and writes nothing. config.Progress counts
// the moves of the whole file.
func Annotate(ctx context.Context, config analysis.Config, file, out string, options Options) (*Annotation, error) {
	x, err := newAnnotator(config, options)
	if err != nil {
		return nil, err
	}
	s := &source{name: file}
	defer s.release()
	if err := s.check(ctx, x.encoding); err != nil {
		return nil, err
	}
	annotate := func(w io.Writer) error { return x.annotate(ctx, s, w) }
	if out == "" {
		err = annotate(io.Discard)
	} else {
		err = safefile.WriteNew(out, annotate)
	}
	if err != nil {
		return nil, err
	}
	x.result.Skipped, x.result.Skips = x.report.Skipped, x.report.Skips
	return &x.result, nil
}

func newAnnotator(config analysis.Config, options Options) (x *annotator, err error) {
	x = &annotator{result: Annotation{Blunders: []Blunder{}}, maxSize: batchMoves * threads.Count(config.Workers)}
	if progress := config.Progress; progress != nil {
		config.Progress = func(done, _ int) { progress(x.passed+done, x.total) }
	}
	if x.analyzer, err = analysis.New(config); err != nil {
		return nil, err
	}
	if x.importer, err = newImporter(config.Game, options); err != nil {
		return nil, err
	}
	if x.asked.random() {
		return nil, input.Errorf("a PDN file is analysed under one rule set, and %s draws new rules for each episode", x.asked.name)
	}
	return x, nil
}

func (x *annotator) annotate(ctx context.Context, s *source, w io.Writer) error {
	_, err := s.each(ctx, x.encoding, func(_ int, g *syntax.Game) error {
		x.total += len(g.Moves)
		return nil
	})
	if err != nil {
		return err
	}
	file, err := s.open()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	x.output = syntax.NewAnnotator(w, cancellable{ctx, file}, x.encoding)
	if err := x.readFile(ctx, s, x.gather); err != nil {
		return err
	}
	if err := x.review(ctx); err != nil {
		return err
	}
	if x.result.Games == 0 {
		return x.noGame("analysed", *s)
	}
	return x.output.Close()
}

// gather adds g to the batch, or skips it.
func (x *annotator) gather(ctx context.Context, at Skip, g *syntax.Game) error {
	written := len(g.Moves)
	game, ok := x.mainLine(ctx, at, g)
	x.passed += written - len(game.Moves)
	if !ok {
		return ctx.Err()
	}
	x.result.Games++
	if len(game.Moves) > 0 {
		x.batch, x.batched = append(x.batch, pendingGame{at.Game, g.Moves, game}), x.batched+len(game.Moves)
	}
	if x.batched < x.maxSize {
		return nil
	}
	return x.review(ctx)
}

// mainLine replays g as an import would.
func (x *annotator) mainLine(ctx context.Context, at Skip, g *syntax.Game) (game analysis.Game, ok bool) {
	if fault := x.readable(g); fault != nil {
		x.skip(at, fault)
		return game, false
	}
	rules, err := x.playOf(g)
	if err != nil {
		x.skip(at, gameFault(g, err))
		return game, false
	}
	if x.replayer == nil || x.replayer.rules != rules {
		x.replayer = newReplayer(rules)
		x.replayer.keepTexts = true
	}
	if fault := x.replayer.replay(ctx, g); fault != nil {
		_ = x.skipIllegal(ctx, at, g, fault) // the caller looks at ctx
		return game, false
	}
	x.warnAmbiguities(at, g)
	game.Start = cmp.Or(x.replayer.start, rules.NewState().(*draughts.State).FEN())
	game.Moves = slices.Clone(x.replayer.played)
	return game, true
}

// playOf returns the rules that replay g, with no draw rule. Any that it carries must play and read as those asked for.
func (x *annotator) playOf(g *syntax.Game) (*ruleSet, error) {
	own := x.asked
	var err error
	if g.Tag(syntax.GryGame) != "" {
		own, err = x.cache.carried(g)
	}
	if err != nil {
		return nil, input.Errorf("its %s tag cannot be used: %w", syntax.GryGame, err)
	}
	differs := func(key string) bool { return own.options[key] != x.asked.options[key] }
	if !own.SamePlay(x.asked.Game) || slices.ContainsFunc([]string{"numbering", "squares", "corner"}, differs) {
		return nil, input.Errorf("it carries the rules %s, not %s; name those to analyse it", own.name, x.asked.name)
	}
	return x.cache.open(own.noDraws)
}

// review judges the batch, and copies the file as far as its last move.
func (x *annotator) review(ctx context.Context) error {
	games := make([]analysis.Game, len(x.batch))
	for i, g := range x.batch {
		games[i] = g.Game
	}
	verdicts, err := x.analyzer.Review(ctx, games...)
	if err != nil {
		return err
	}
	for i, g := range x.batch {
		for ply, v := range verdicts[i] {
			x.output.Add(g.written, ply, noteOf(v))
			x.count(Blunder{g.number, g.written[ply].Line, ply + 1, g.Moves[ply], v})
		}
	}
	x.batch, x.batched, x.passed = nil, 0, x.passed+x.batched
	return nil
}

func (x *annotator) count(move Blunder) {
	r := &x.result
	r.ReviewedMoves++
	if move.Severity != analysis.Blunder {
		return
	}
	r.BlunderCount++
	if len(r.Blunders) < listedBlunders {
		r.Blunders = append(r.Blunders, move)
	}
}

func noteOf(v analysis.Verdict) syntax.Note {
	comment := func(m analysis.Move) string {
		// Adding zero turns a negative zero into zero.
		return cmp.Or(m.Proof(), fmt.Sprintf("%+.2f", math.Round(100*m.Value)/100+0))
	}
	note := syntax.Note{Mark: v.Severity.Mark(), Comment: comment(v.Played)}
	if v.Severity != analysis.Sound {
		note.Variation, note.VariationComment = v.Best.Line, comment(v.Best)
	}
	return note
}
