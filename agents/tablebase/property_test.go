package tablebase

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
)

var ruleSets = flag.Int("rulesets", 1, "random rule sets of each kind")

// randomRules returns the rules that episodes of a rules=random game draw.
func randomRules(t *testing.T, name string) (names []string) {
	e := env.New(game(t, name))
	for episode := range *ruleSets {
		e.Reset(uint64(episode + len(name)))
		names = append(names, e.State().(*draughts.State).Variant())
	}
	return names
}

func withoutDrawRules(t testing.TB, tables *Tablebase) *Tablebase {
	g, err := tables.game.WithoutDrawRules()
	require.NoError(t, err)
	plain, err := Open(tables.dir, g)
	require.NoError(t, err)
	return plain
}

func states(tables *Tablebase) (all []*draughts.State) {
	var pieces draughts.Pieces
	for _, m := range tables.indexer.materials(tables.Pieces()) {
		for index := range tables.indexer.size(m) {
			if tables.indexer.position(&pieces, m, index) {
				all = append(all, tables.game.StateOf(&pieces))
			}
		}
	}
	return all
}

// plainSolver is value iteration over the environment's own actions. It shares nothing with the tables or the cursor.
type plainSolver struct {
	nodes  []plainNode
	byHash map[uint64]int
}

type plainNode struct {
	// color is to act, or was to move when the game ended; value is for it.
	color    string
	value    Value
	children []int
	midMove  bool
}

func (p *plainSolver) add(s *draughts.State) int {
	if i, known := p.byHash[s.Hash()]; known {
		return i
	}
	i, n := len(p.nodes), plainNode{color: s.Mover(), midMove: s.MidMove()}
	p.byHash[s.Hash()], p.nodes = i, append(p.nodes, n)
	switch result := s.Result(); result {
	case "":
		n.color = s.Color(s.Turn())
	case "draw":
	case n.color:
		n.value.Result = Win
	default:
		n.value.Result = Loss
	}
	for _, action := range s.Legal(nil) {
		next := s.Clone().(*draughts.State)
		next.Apply(action)
		n.children = append(n.children, p.add(next))
	}
	p.nodes[i] = n
	return i
}

func (p *plainSolver) solve() {
	for changed := true; changed; {
		changed = false
		for i := range slices.Backward(p.nodes) {
			n := &p.nodes[i]
			best := n.value
			for j, child := range n.children {
				v := p.nodes[child].value
				if v.Result != Draw && !p.nodes[child].midMove {
					v.Distance++
				}
				if p.nodes[child].color != n.color {
					v.Result = -v.Result
				}
				if j == 0 || v.Compare(best) > 0 {
					best = v
				}
			}
			changed, n.value = changed || best != n.value, best
		}
	}
}

func TestRandomRulesAgreeWithAPlainSolver(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	more := 2
	if *slow {
		more = 3
	}
	for options, pieces := range map[string]int{
		"capture=huff,huff=opponent-choice,superking=false": 3, "capture=optional,back_move=true,superking=false": more,
		"blocked=count,blocked_more=win,back_move=false,superking=false": 3, "superking=true": more, "blocked=draw,capture=huff": more,
		"lines=straight": 2, "lines=both,back_move=true": 2, "size=12": 2,
	} {
		for _, name := range randomRules(t, "warcaby:rules=random,"+options) {
			tables, solver := withoutDrawRules(t, build(t, name, pieces)), plainSolver{byHash: map[uint64]int{}}
			all := states(tables)
			for _, s := range all {
				solver.add(s)
			}
			solver.solve()
			for _, s := range all {
				v, found, err := tables.Probe(s)
				if want := solver.nodes[solver.add(s)].value; err != nil || found != (s.Result() == "") || found && v != want {
					require.Failf(t, "wrong value", "%s, %s: %v, not %v (%v)", name, s.FEN(), v, want, err)
				}
				if moves, err := tables.Moves(s); err != nil || found && moves[0].Value != v {
					require.Failf(t, "a value is not its best move's", "%s, %s: %v and %v (%v)", name, s.FEN(), v, moves, err)
				}
			}
		}
	}
}

// playOut returns seat 0's result, and the whole moves played. Seat 1 strays from the best defence with some chance.
func playOut(t *testing.T, tables *Tablebase, s *draughts.State, r *rand.Rand, stray float64) (result Result, moves int) {
	const maxMoves = 300
	for agent := tables.Agent(); s.Turn() != env.Nobody && moves < maxMoves; {
		d := &env.Decision{Seat: s.Turn(), State: s, Legal: s.Legal(nil), Rand: r}
		require.NoError(t, agent.Act([]*env.Decision{d}))
		if d.Seat == 1 && r.Float64() < stray {
			d.Action = d.Legal[r.IntN(len(d.Legal))]
		}
		s.Apply(d.Action)
		if !s.MidMove() {
			moves++
		}
	}
	rewards := make([]float64, 2)
	s.AddRewards(rewards)
	return Result(rewards[0]), moves
}

func sample(t testing.TB, tables *Tablebase, r *rand.Rand) (*draughts.State, Value) {
	for {
		own := 1 + r.IntN(tables.Pieces()-1)
		s, err := tables.Sample(r, own, tables.Pieces()-own)
		require.NoError(t, err)
		v, found, err := tables.Probe(s)
		require.NoError(t, err)
		if found {
			return s, v
		}
	}
}

func TestPerfectPlayWinsInTheDistanceAndHoldsEveryDraw(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	pieces, games := 3, 40
	if *slow {
		pieces, games = 4, 1000
	}
	for _, name := range []string{"checkers", "russian", "czech:capture=huff,huff=opponent-choice"} {
		tables, r := withoutDrawRules(t, build(t, name, pieces)), rand.New(rand.NewPCG(1, 2))
		for left := map[Result]int{Win: games, Draw: games}; left[Win] > 0 || left[Draw] > 0; {
			s, v := sample(t, tables, r)
			if left[v.Result] == 0 {
				continue
			}
			left[v.Result]--
			fen := s.FEN()
			result, moves := playOut(t, tables, s, r, 0)
			require.Equal(t, v.Result, result, "%s, %s", name, fen)
			if result == Win {
				require.Equal(t, v.Distance, moves, "%s, %s", name, fen)
			}
		}
	}
}

// winsUnderDrawRules reports whether the agent in seat 0 wins against every defence.
func winsUnderDrawRules(t *testing.T, tables *Tablebase, s *draughts.State, budget *int) bool {
	actions := s.Legal(nil)
	if *budget--; s.Turn() == env.Nobody || *budget < 0 {
		return *budget < 0 || s.Result() == s.Color(0)
	}
	if s.Turn() == 0 {
		moves, err := tables.Moves(s)
		require.NoError(t, err)
		actions = moves[0].Actions[:1]
	}
	return !slices.ContainsFunc(actions, func(action env.Action) bool {
		next := s.Clone().(*draughts.State)
		next.Apply(action)
		return !winsUnderDrawRules(t, tables, next, budget)
	})
}

func TestNoDrawRuleStopsAWinThatIsNotCursed(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	for _, name := range []string{
		"checkers:quiet_limit=7", "checkers:endgame=international,quiet_limit=0", "checkers:endgame=russian,quiet_limit=8",
		"checkers:quiet_limit=9,capture=huff,huff=opponent-choice,back_move=true,repetition=2", "checkers:endgame=turkish",
	} {
		tables, r, seen := build(t, name, 3), rand.New(rand.NewPCG(3, 4)), map[bool]int{}
		for range 1000 {
			s, _ := sample(t, tables, r)
			// Some random moves run the counters down.
			for steps := r.IntN(6); s.Turn() == 1 || s.Turn() == 0 && steps > 0; steps-- {
				legal := s.Legal(nil)
				s.Apply(legal[r.IntN(len(legal))])
			}
			v, found, err := tables.Probe(s)
			require.NoError(t, err)
			if !found || v.Result != Win {
				continue
			}
			seen[v.Cursed]++
			budget := 300
			require.True(t, v.Cursed || winsUnderDrawRules(t, tables, s, &budget), "%s, %s", name, s.FEN())
			if result, _ := playOut(t, tables, s, r, 0.1); !v.Cursed {
				require.Equal(t, Win, result, name)
			}
		}
		assert.Greater(t, min(seen[true], seen[false]), 10, name)
	}
}

// BenchmarkProbe probes random positions of four pieces, with every block in memory and with none.
func BenchmarkProbe(b *testing.B) {
	tables, r := build(b, "checkers", 4), rand.New(rand.NewPCG(1, 2))
	positions := make([]draughts.Pieces, 1<<16)
	var c draughts.Cursor
	for i := range positions {
		s, _ := sample(b, tables, r)
		require.NoError(b, c.Reset(s))
		positions[i] = *c.Pieces()
	}
	for _, room := range []int{cacheBytes, 0} {
		for _, whole := range []bool{false, true} {
			b.Run(fmt.Sprintf("cached=%t/distance=%t", room > 0, whole), func(b *testing.B) {
				opened, err := Open(tables.dir, tables.game)
				require.NoError(b, err)
				opened.cache.room = room
				for i := 0; b.Loop() && err == nil; i++ {
					c.Place(opened.game, &positions[i%len(positions)])
					_, err = opened.value(&c, whole)
				}
				require.NoError(b, err)
				b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "probes/s")
			})
		}
	}
}
