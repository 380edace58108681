package pdn

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/pdn/internal/charset"
	"github.com/gry/gry/datasets/pdn/internal/syntax"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

// MaxOpenings is the most that a file of openings may hold.
const MaxOpenings = 100_000

const maxOpeningsBytes = 64 << 20

// ReadOpenings returns, as FEN, the positions in a file of openings for a game
// of draughts. An opening is a line with a FEN or a list of moves, or a PDN game,
// which stands for the position after its last move. One that is illegal, of
// another board or already over is an error, which names its line.
func ReadOpenings(ctx context.Context, game env.Game, path string) ([]string, error) {
	r, err := newOpeningReader(game)
	if err != nil {
		return nil, err
	}
	text, err := readText(ctx, path)
	if err != nil {
		return nil, err
	}
	return r.parse(ctx, path, text)
}

type openingReader struct {
	*replayer
	cache ruleCache
}

func newOpeningReader(game env.Game) (*openingReader, error) {
	if _, ok := game.(*draughts.Game); !ok {
		return nil, input.Errorf("a file of openings holds only draughts, which %s is not", game.Spec().Name)
	}
	rules, err := openRules(game.Spec().Name, game.Spec().Files)
	if err != nil {
		return nil, err
	}
	return &openingReader{newReplayer(rules), newRuleCache(game)}, nil
}

// parse returns the positions in text. path is only for its errors.
func (r openingReader) parse(ctx context.Context, path, text string) ([]string, error) {
	text, err := syntax.OpeningsAsGames(text)
	if err != nil {
		return nil, input.Errorf("%s, %w", path, err)
	}
	parser := syntax.NewParser(strings.NewReader(text), charset.Encoding{})
	var positions []string
	for g := parser.Next(); g != nil && parser.Ignored == 0; g = parser.Next() {
		position, fault := r.read(ctx, g)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case fault != nil && fault.Text != "":
			return nil, input.Errorf("%s, line %d: move %s: %w", path, fault.Line, input.Quote(fault.Text), fault.Err)
		case fault != nil:
			return nil, input.Errorf("%s, line %d: %w", path, fault.Line, fault.Err)
		case len(positions) == MaxOpenings:
			return nil, input.Errorf("%s, line %d: there are more than the limit of %d openings", path, g.Line, MaxOpenings)
		}
		positions = append(positions, position)
	}
	switch {
	case parser.Ignored > 0:
		return nil, input.Errorf("%s, line %d: this is neither a FEN nor PDN; if it is a comment, start it with #", path, parser.Ignored)
	case len(positions) == 0:
		return nil, input.Errorf("%s holds no opening", path)
	}
	return positions, nil
}

// WriteOpenings stores positions for [ReadOpenings]: as PDN if path ends in .pdn,
// and otherwise as FEN lines.
func WriteOpenings(path string, positions []string) error {
	return safefile.WriteBytes(path, formatOpenings(path, positions))
}

func formatOpenings(path string, positions []string) (text []byte) {
	format := "%s\n"
	if strings.EqualFold(filepath.Ext(path), ".pdn") {
		format = "[FEN %q] *\n"
	}
	for _, position := range positions {
		text = fmt.Appendf(text, format, position)
	}
	return text
}

func readText(ctx context.Context, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", unreadable(path, err)
	}
	defer func() { _ = file.Close() }()
	limited := &io.LimitedReader{R: cancellable{ctx, file}, N: maxOpeningsBytes + 1}
	decoder := charset.NewReader(limited, charset.Encoding{})
	var text strings.Builder
	for c, ok := decoder.Next(); ok; c, ok = decoder.Next() {
		text.WriteRune(c)
	}
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case decoder.Err() != nil:
		return "", unreadable(path, decoder.Err())
	case limited.N == 0:
		return "", input.Errorf("%s is larger than the limit of %d MiB", path, maxOpeningsBytes>>20)
	}
	return text.String(), nil
}

// read returns the position at which g ends.
func (r openingReader) read(ctx context.Context, g *syntax.Game) (string, *syntax.Fault) {
	if g.Fault != nil {
		return "", g.Fault
	}
	if len(g.Doubts) > 0 {
		return "", &syntax.Fault{Move: syntax.Move{Line: g.Doubts[0].Line}, Err: errors.New("the opening is doubtful: " + g.Doubts[0].Text)}
	}
	state, err := r.setUp(ctx, g)
	if err == nil && len(g.Moves) > 0 {
		if fault := r.replay(ctx, g); fault != nil {
			return "", fault
		}
		state = r.state()
	}
	switch {
	case err != nil:
	case state.Turn() == env.Nobody:
		err = errOver
	case state.MidMove():
		err = errors.New("it ends in the middle of a move")
	default:
		return state.FEN(), nil
	}
	return "", gameFault(g, err)
}

// setUp returns the state before g's moves.
func (r openingReader) setUp(ctx context.Context, g *syntax.Game) (*draughts.State, error) {
	fen := g.Position()
	fens := slices.DeleteFunc(slices.Clone(g.Tags), func(t datasets.Tag) bool { return syntax.Meaning(t.Key) != syntax.FEN })
	switch {
	case len(fens) > 1:
		return nil, errors.New("the opening has several FEN tags; end each opening with *")
	case fen == "" && len(g.Moves) == 0:
		return nil, errors.New("the opening has neither a position nor a move")
	case r.rules.random() && len(g.Moves) > 0:
		return nil, errors.New("moves need fixed rules; where they are drawn, give positions")
	}
	if err := r.checkBoard(g, fen); err != nil {
		return nil, err
	}
	if fen == "" {
		return r.rules.NewState().(*draughts.State), nil
	}
	state, sure, err := (&disambiguator{ctx: ctx, game: g}).setUp(r.rules)
	if err != nil {
		return nil, err
	}
	if !sure {
		return nil, errors.New("the turn in its FEN is unknown or doubled; start it with just one W or B")
	}
	return state, state.CheckPosition()
}

// smallerBoards have squares whose names all exist on larger boards too.
var smallerBoards = []struct {
	preset  string
	squares int
}{{"checkers", 32}, {"international", 50}}

// checkBoard goes by g's tags. Without them, it refuses a position that would
// fill half of a smaller board, and has no piece outside it.
func (r openingReader) checkBoard(g *syntax.Game, fen string) error {
	own := r.rules.options
	declared, err := r.cache.declarations(g)
	if err != nil {
		return err
	}
	name := g.Tag(syntax.GryGame)
	if len(declared) > 0 {
		name = declared[0].rules.name
	}
	if name != "" {
		tagged, err := r.cache.open(name)
		if err == nil && (tagged.options["size"] != own["size"] || tagged.options["lines"] != own["lines"]) {
			err = fmt.Errorf("its tags say %s, which has another board than %s", tagged.name, r.rules.name)
		}
		return err
	}
	size, _ := strconv.Atoi(own["size"])
	squares := size * size
	if own["lines"] == "diagonal" {
		squares /= 2
	}
	for _, board := range smallerBoards {
		if board.squares >= squares {
			break
		}
		smaller, err := r.cache.open(board.preset)
		if err != nil {
			return err
		}
		placed, err := smaller.StateAt(fen)
		if err == nil && strings.Count(placed.(*draughts.State).FEN(), ",")+2 >= board.squares/2 {
			return fmt.Errorf("the position looks like one of %s, not of %s; if it is meant, write it as PDN with a GameType tag", board.preset, r.rules.name)
		}
	}
	return nil
}
