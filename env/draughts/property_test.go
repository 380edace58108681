package draughts

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
	"github.com/gry/gry/env/envtest"
	"github.com/gry/gry/internal/seed"
)

var (
	ruleSets    = flag.Int("rulesets", 600, "how many random rule sets to compare with the plain generator")
	ruleSetSeed = flag.Uint64("rulesets.seed", 1, "the seed of those rule sets")
)

var everyOption = new(rules.Rules).Options().Describe()

// randomName returns valid rules without draws: a few changes to a preset, or many.
func randomName(r *rand.Rand) string {
	for {
		pairs, share := []string{"repetition=0,quiet_limit=0,endgame=none"}, []float64{0.05, 0.3, 0.7}[r.IntN(3)]
		for _, o := range everyOption {
			if r.Float64() > share || slices.Contains([]string{"endgame", "rules"}, o.Key) {
				continue
			}
			switch o.Kind {
			case "choice", "bool":
				pairs = append(pairs, o.Key+"="+o.Choices[r.IntN(len(o.Choices))])
			case "number":
				pairs = append(pairs, fmt.Sprintf("%s=%g", o.Key, float64(1+r.IntN(6))/2))
			case "list":
				items := slices.Clone(o.Choices)
				r.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
				pairs = append(pairs, o.Key+"="+strings.Join(items[:1+r.IntN(3)], "/"))
			}
		}
		name := rules.Presets[r.IntN(len(rules.Presets))].Name + ":" + strings.Join(pairs, ",")
		if _, err := rules.Parse(name); err == nil {
			return name
		}
	}
}

func randomBoard(r *rand.Rand, of *rules.Rules) naiveBoard {
	b, density, kings, black := naiveBoard{}, 0.08+0.4*r.Float64(), r.Float64()*r.Float64(), 0.2+0.6*r.Float64()
	if of.Lines != rules.Diagonal {
		density /= 1 + float64(of.Size)
	}
	for len(b) < 2 {
		for cell := range of.Side() * of.Side() {
			p := point{cell / of.Side(), cell % of.Side()}
			played := of.Lines != rules.Diagonal || ((p.row+p.file)%2 == 0) == (of.Squares == of.Corner)
			if played && r.Float64() < density {
				piece := naivePiece{side: rules.Color(bit(r.Float64() > black)), king: r.Float64() < kings}
				piece.super = piece.king && of.Superking && r.IntN(2) == 0
				b[p] = piece
			}
		}
	}
	return b
}

// pointOf and boardOf read a state in the naive generator's terms.
func pointOf(s *State, sq board.Square) point {
	n := s.game.notation
	sq = n.view(sq, s.mover)
	if n.mirrored {
		return point{int(n.Row[sq]), n.Width - 1 - int(n.Column[sq])}
	}
	return point{int(n.Row[sq]), int(n.Column[sq])}
}

func boardOf(s *State) naiveBoard {
	b, p := naiveBoard{}, s.position
	for sq := range p.own.Or(p.enemy).Or(p.kings).Or(p.supers).All {
		b[pointOf(s, sq)] = naivePiece{s.mover ^ rules.Color(bit(p.enemy.Has(sq))), p.kings.Has(sq), p.supers.Has(sq)}
	}
	return b
}

// walkActions plays every sequence of legal actions to the move's end, and
// returns the position that each path leaves. It gives up at a reply that takes
// a long search, which hundreds of moves would each repeat.
func walkActions(t *testing.T, root *State) (reached map[string]string, gaveUp bool) {
	const longSearch = 3000
	reached = map[string]string{}
	var walk func(s *State, actions []env.Action)
	walk = func(s *State, actions []env.Action) {
		legal := s.Legal(nil)
		if !slices.IsSorted(legal) || s.MidMove() && len(legal) == 0 {
			t.Fatalf("after %v in %s %s, the legal actions are %v", actions, root.game.spec.Name, root.FEN(), legal)
		}
		for _, a := range legal {
			if gaveUp {
				return
			}
			next, path := s.clone(), append(slices.Clip(actions), a)
			next.Apply(a)
			if next.MidMove() {
				walk(next, path)
				continue
			}
			r := root.routeOf(path)
			text := pointOf(root, r.squares[0]).String()
			for _, sq := range r.squares[1:] {
				text += []string{"-", "x"}[bit(r.captures)] + pointOf(root, sq).String()
			}
			if r.huffed != board.Off {
				text += "~" + pointOf(root, r.huffed).String()
			}
			if _, twice := reached[text]; twice {
				t.Fatalf("two sequences of actions play %s in %s %s", text, root.game.spec.Name, root.FEN())
			}
			reached[text] = boardOf(next).fen(next.mover)
			gaveUp = next.captureSearch.work > longSearch
		}
	}
	walk(root, nil)
	return reached, gaveUp
}

// compareWithNaive checks the actions, the moves and their texts in one position.
// It reports false if the position or a reply has too many paths.
func compareWithNaive(t *testing.T, r *rand.Rand, name string, typed rules.Rules, s *State) bool {
	g := naive{typed, boardOf(s), s.mover, 600}
	paths := g.moves()
	if g.budget < 0 {
		return false
	}
	where := name + " " + g.board.fen(s.mover)
	want, distinct := map[string]string{}, map[string]bool{}
	for _, m := range paths {
		want[m.text] = m.after.fen(s.mover.Other())
		distinct[m.from.String()+want[m.text]] = true
	}
	got, gaveUp := walkActions(t, s)
	if gaveUp {
		return false
	}
	if !maps.Equal(want, got) {
		require.Equal(t, want, got, where)
	}
	moves, err := s.Moves()
	require.NoError(t, err, where)
	listed, texts := map[string]bool{}, map[string]bool{}
	for _, m := range moves {
		after := s.clone()
		for _, a := range m.Actions {
			after.Apply(a)
		}
		require.True(t, !after.MidMove() && m.FEN == after.FEN(), where)
		listed[pointOf(s, s.engine.Spans[m.Actions[0]].From).String()+boardOf(after).fen(after.mover)], texts[m.Text] = true, true
	}
	nodes, err := s.Perft(t.Context(), 1)
	require.NoError(t, err, where)
	require.True(t, maps.Equal(distinct, listed), where)
	require.Equal(t, [3]int{len(distinct), len(distinct), len(distinct)}, [3]int{len(moves), len(texts), int(nodes)}, where)
	if len(moves) == 0 {
		return true
	}

	listedMove := moves[r.IntN(len(moves))]
	parsed, err := s.ParseMove(listedMove.Text)
	require.NoError(t, err, where)
	require.Equal(t, listedMove, parsed, where)

	path := slices.Sorted(maps.Keys(want))[r.IntN(len(want))]
	parsed, err = s.ParseMove(path)
	require.NoError(t, err, where)
	again, err := s.ParseMove(parsed.Text)
	require.NoError(t, err, where)
	require.Equal(t, parsed, again, where)
	for _, a := range parsed.Actions {
		s.Apply(a)
	}
	require.Equal(t, want[path], boardOf(s).fen(s.mover), where)
	return true
}

func TestEngineAgreesWithNaiveGenerator(t *testing.T) {
	const movesEach = 3
	compared, skipped := 0, 0
	for i := range *ruleSets {
		r := seed.Rand(*ruleSetSeed, uint64(i))
		name := randomName(r)
		typed, err := rules.Parse(name)
		require.NoError(t, err)
		start, mover := randomBoard(r, &typed.Rules), rules.Color(r.IntN(2))
		s := stateAt(t, name, start.fen(mover))
		require.Equal(t, start, boardOf(s), name)
		for range movesEach {
			if !compareWithNaive(t, r, name, typed.Rules, s) {
				skipped++
				break
			}
			compared++
		}
	}
	t.Logf("%d rule sets: compared %d positions, and skipped %d with too many paths", *ruleSets, compared, skipped)
	assert.Less(t, skipped, compared/20)
}

// Random boards seldom hold a ring, round which a king can make several idle jumps running.
func TestRingsAgreeWithNaiveGenerator(t *testing.T) {
	for _, options := range []string{"turn_back=yes", "turn_back=no", "turn_back=to-gain", "turn_back=not-single", "idle_jumps=false"} {
		for _, fen := range []string{"W:WKe1:Bd2,d4,f4,f2", "W:WKe1:Bd2,d4,f4,f2,d6"} {
			name := "warcaby:king=short,removal=rejump," + options
			typed, err := rules.Parse(name)
			require.NoError(t, err)
			require.True(t, compareWithNaive(t, seed.Rand(9, 0), name, typed.Rules, stateAt(t, name, fen)), "%s %s", name, fen)
		}
	}
}

func TestPresetGamesAgreeWithNaiveGenerator(t *testing.T) {
	for i, name := range presetNames() {
		typed, err := rules.Parse(name)
		require.NoError(t, err)
		r, s := seed.Rand(2, uint64(i)), stateAt(t, name+":repetition=0,quiet_limit=0,endgame=none", "start")
		for moves := 0; s.Result() == "" && moves < 100; moves++ {
			require.True(t, compareWithNaive(t, r, name, typed.Rules, s))
		}
	}
}

func TestConformance(t *testing.T) {
	names := append(presetNames(), "warcaby:rules=random", "warcaby:rules=random,split=train", "checkers:observe_rules=true")
	for _, name := range names {
		t.Run(name, func(t *testing.T) { envtest.Run(t, open(t, name)) })
	}
}

// heavy reports whether random play can pass the work limit, which TestWorkLimit covers at less cost.
func heavy(game *Game) bool {
	return game.engine.Lines != rules.Diagonal && game.engine.Removal == rules.Rejump && game.engine.weighsWholeCaptures
}

func TestConformanceOfRandomRuleSets(t *testing.T) {
	for i := range uint64(24) {
		name := randomName(seed.Rand(3, i))
		if game := open(t, name); !heavy(game) {
			require.NoError(t, envtest.Check(game, i, 100), name)
		}
	}
}
