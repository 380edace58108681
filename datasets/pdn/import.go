package pdn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/pdn/internal/charset"
	"github.com/gry/gry/datasets/pdn/internal/syntax"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
)

const listedSkips = 100

// Options adjusts an import. The zero value serves.
type Options struct {
	// Encoding is a name such as "cp866". If it is empty or "auto", it is detected.
	Encoding string
	// FirstScore is "white" or "black": the side that wins 1-0. If it is empty, that is the side that starts.
	FirstScore string
	// Warn, if set, gets a line for each game that is skipped, and for each ambiguity.
	Warn func(message string)
}

// Report counts an import.
type Report struct {
	// Game is the canonical name of the dataset's game.
	Game     string `json:"game"`
	Episodes int    `json:"episodes"`
	Steps    int    `json:"steps"`
	Skipped  int    `json:"skipped"`
	// Skips holds the first 100 games that were skipped.
	Skips []Skip `json:"skips"`
}

// Skip is a game that was left out.
type Skip struct {
	File string `json:"file"`
	Game int    `json:"game"`
	Line int    `json:"line"`
	// Move is empty if no one move is at fault.
	Move   string `json:"move,omitempty"`
	Reason string `json:"reason"`
	// ReplaysAs names games under which every move is legal.
	ReplaysAs []string `json:"replays_as,omitempty"`
}

func (s Skip) place(line int) string {
	place := fmt.Sprintf("game %d, line %d", s.Game, line)
	if s.File == "" {
		return place
	}
	return s.File + ": " + place
}

func (s Skip) String() string {
	text := s.place(s.Line)
	if s.Move != "" {
		text += ", move " + input.Quote(s.Move)
	}
	text += ": " + s.Reason
	if len(s.ReplaysAs) > 0 {
		text += "; the game would replay as " + strings.Join(s.ReplaysAs, " or ")
	}
	return text
}

type importer struct {
	asked      *ruleSet
	options    Options
	encoding   charset.Encoding
	firstScore string
	cache      ruleCache
	replayer   *replayer        // nil until a game is admitted
	trials     map[string]trial // made as skips need them
	output     *output
	report     Report

	topics map[string]bool // of the present file's warnings
	// visited counts the games. Those before quietUntil were warned of in an earlier pass.
	visited, quietUntil int
}

// Import stores the games of PDN files as a dataset in dir, which must be new or
// empty, or hold an unfinished import of the same files. A game that cannot be
// replayed is skipped. If a file cannot be opened, or no game is left, Import
// fails and writes nothing.
//
// A game that [Export] wrote keeps its rules, if game is those rules, their
// preset or plain warcaby. Any other is played under game with no draw rules.
func Import(ctx context.Context, game env.Game, files []string, dir string, options Options) (Report, error) {
	im, err := newImporter(game, options)
	if err != nil {
		return Report{}, err
	}
	sources := make([]source, len(files))
	for i, name := range files {
		sources[i].name = name
		defer sources[i].release()
		if err := sources[i].check(ctx, im.encoding); err != nil {
			return Report{}, err
		}
	}
	err = im.store(ctx, sources, dir)
	if errors.Is(err, errDrawRules) {
		relaxed, openErr := im.cache.open(im.replayer.rules.noDraws)
		if openErr != nil {
			return Report{}, openErr
		}
		im.replayer, im.visited, im.quietUntil = newReplayer(relaxed), 0, im.visited
		err = im.store(ctx, sources, dir)
	}
	return im.report, err
}

func newImporter(game env.Game, options Options) (im *importer, err error) {
	if _, ok := game.(*draughts.Game); !ok {
		return nil, input.Errorf("PDN holds only draughts, which %s is not", game.Spec().Name)
	}
	im = &importer{
		options: options, firstScore: option.Fold(options.FirstScore), cache: newRuleCache(game),
		trials: map[string]trial{}, topics: map[string]bool{}, report: Report{Skips: []Skip{}},
	}
	if im.firstScore != "" && colorNames[im.firstScore] == "" {
		return nil, input.Unknown("colour of the first score", options.FirstScore, []string{white, black})
	}
	if im.encoding, err = charset.Lookup(options.Encoding); err != nil {
		return nil, err
	}
	im.asked, err = im.cache.open(game.Spec().Name)
	return im, err
}

// store makes one pass over the files.
func (im *importer) store(ctx context.Context, sources []source, dir string) (err error) {
	im.output, im.report = newOutput(dir, sources), Report{Game: im.asked.name, Skips: []Skip{}}
	for i := 0; i < len(sources) && err == nil; i++ {
		err = im.readFile(ctx, &sources[i], im.add)
	}
	if im.replayer != nil {
		im.report.Game = im.replayer.rules.name
	}
	if err == nil && im.report.Episodes > 0 {
		return im.output.finish()
	}
	im.output.abandon()
	if err != nil {
		return err
	}
	return im.noGame("imported", sources...)
}

func (im *importer) noGame(done string, sources ...source) error {
	if im.report.Skipped > 0 {
		return input.Errorf("no game was %s, and %d skipped; the first is %s", done, im.report.Skipped, im.report.Skips[0])
	}
	if at := slices.IndexFunc(sources, func(s source) bool { return s.binary }); at >= 0 {
		return input.Errorf("no game was %s: no PDN game was found, and %s is not text", done, sources[at].name)
	}
	return input.Errorf("no game was %s: no PDN game was found", done)
}

func (im *importer) readFile(ctx context.Context, s *source, add func(context.Context, Skip, *syntax.Game) error) error {
	clear(im.topics)
	read, err := s.each(ctx, im.encoding, func(number int, g *syntax.Game) error {
		im.visited++
		return add(ctx, Skip{File: s.name, Game: number}, g)
	})
	if err == nil {
		im.warnOfFile(s, read)
	}
	return err
}

// add stores g, or skips it. at says where g stands.
func (im *importer) add(ctx context.Context, at Skip, g *syntax.Game) error {
	if fault := im.admit(g); fault != nil {
		if errors.Is(fault.Err, errDrawRules) {
			return errDrawRules
		}
		im.skip(at, fault)
		return nil
	}
	r := im.replayer
	if fault := r.replay(ctx, g); fault != nil {
		if errors.Is(fault.Err, errOver) && r.rules.mayRelax() {
			return errDrawRules
		}
		return im.skipIllegal(ctx, at, g, fault)
	}
	if err := im.output.open(r.rules.Game); err != nil {
		return err
	}
	err := im.output.encoder.AddRecorded(r.recorder, func(e *datasets.Episode) {
		e.Index = im.report.Episodes
		r.describe(e, g, im.firstScorer(g))
	})
	if input.Caused(err) {
		im.skip(at, gameFault(g, err))
		return nil
	} else if err != nil {
		return err
	}
	im.report.Episodes++
	im.report.Steps += r.recorder.Env().Steps()
	im.warnAmbiguities(at, g)
	im.warnOfResult(at, g)
	return im.output.writeFullBlocks()
}

// skipIllegal skips a game that did not replay, with a hint at the rules under which it would.
func (im *importer) skipIllegal(ctx context.Context, at Skip, g *syntax.Game, fault *syntax.Fault) error {
	at.ReplaysAs = im.otherRules(ctx, g)
	if ctx.Err() == nil {
		im.skip(at, fault)
	}
	return ctx.Err()
}

func (im *importer) skip(s Skip, fault *syntax.Fault) {
	s.Line, s.Move, s.Reason = fault.Line, fault.Text, fault.Err.Error()
	im.report.Skipped++
	if len(im.report.Skips) < listedSkips {
		im.report.Skips = append(im.report.Skips, s)
	}
	im.warn("skipped " + s.String())
}
