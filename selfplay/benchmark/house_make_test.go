package benchmark_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/internal/threads"
)

var houseOut = flag.String("house.out", "", "draw the lists of house-1 again, into this folder")

// TestMakeHouse is the generator of house-1.
func TestMakeHouse(t *testing.T) {
	if *houseOut == "" {
		t.Skip("needs -house.out")
	}
	m := maker{t: t, random: seed.Rand(1, 0), rejected: map[string]int{}}
	for _, name := range housePresets {
		m.kept = append(m.kept, mustRules(t, name))
	}
	m.fill(500-len(housePresets), nil, func(r houseRules) bool { return len(r.heldOut()) == 0 })
	train := slices.Clone(m.kept)
	seen := seenIn(train)
	m.write("train", "The rule sets to train on.", train)

	apart := func(r houseRules) bool { return r.distanceTo(m.kept) >= 2 }
	combination := func(r houseRules) bool { return apart(r) && len(r.unseenPairs(seen)) == 0 }
	m.write("validation", "For tuning: drawn as the combinations are.", m.fill(40, nil, combination))
	m.write("combinations", "A test tier: every value, and every pair of values, occurs in training.", m.fill(40, nil, combination))

	var pairs, values []houseRules
	for _, pair := range heldOutPairs {
		pairs = append(pairs, m.fill(40/len(heldOutPairs), pair[:], func(r houseRules) bool {
			return apart(r) && slices.Equal(r.unseenPairs(seen), [][2]string{pair})
		})...)
	}
	m.write("pairs", "A test tier: each has one pair of values that never occur together in training.", pairs)
	for _, value := range heldOutValues {
		values = append(values, m.fill(40/len(heldOutValues), []string{value}, func(r houseRules) bool {
			return apart(r) && slices.Equal(r.heldOut(), []string{value}) && slices.Equal(r.unseenValues(seen), []string{value})
		})...)
	}
	m.write("values", "A test tier: each has one value that never occurs in training.", values)
	t.Logf("kept %d, rejected %v", len(m.kept), m.rejected)
}

type maker struct {
	t        *testing.T
	random   *rand.Rand
	kept     []houseRules
	rejected map[string]int
}

// fill draws n new rule sets that have the given values, fit, and pass the screen.
func (m *maker) fill(n int, given []string, fits func(houseRules) bool) []houseRules {
	first := len(m.kept)
	for len(m.kept) < first+n {
		start := len(m.kept)
		for len(m.kept) < first+n {
			r := m.draw(given)
			if r.distanceTo(m.kept) > 0 && fits(r) {
				m.kept = append(m.kept, r)
			}
		}
		drawn := slices.Clone(m.kept[start:])
		faults := make([]string, len(drawn))
		require.NoError(m.t, threads.Each(m.t.Context(), threads.Cores(), len(drawn), func(_ context.Context, _, i int) (err error) {
			faults[i], err = screen(drawn[i], given)
			return err
		}))
		m.kept = m.kept[:start]
		for i, fault := range faults {
			if fault == "" {
				m.kept = append(m.kept, drawn[i])
			} else {
				m.rejected[fault]++
			}
		}
		m.t.Logf("%v: %d of %d, rejected so far %v", given, len(m.kept)-first, n, m.rejected)
	}
	return m.kept[first:]
}

// draw changes each option of a random preset with a chance of 1/6, 1/3 or 1/2,
// to a value that rules=random could draw.
func (m *maker) draw(given []string) houseRules {
	options := append([]string{"rules=random", "first=black", "corner=dark", "numbering=from-black"}, given...)
	game, err := houseGame(housePresets[m.random.IntN(len(housePresets))] + ":" + strings.Join(options, ","))
	require.NoError(m.t, err)
	state, sixths := game.NewState().(*draughts.State), 1+m.random.IntN(3)
	for state.Turn() == env.Chance {
		outcomes, pick := state.Outcomes(nil), 0
		if len(outcomes) > 1 && m.random.IntN(6) < sixths {
			pick = 1 + m.random.IntN(len(outcomes)-1)
		}
		state.Apply(outcomes[pick].Action)
	}
	r := mustRules(m.t, state.Variant())
	if r.values["quiet_limit"] == "0" {
		r = mustRules(m.t, r.with("quiet_limit", []string{"30", "50", "80"}[m.random.IntN(3)]))
	}
	return r
}

func (m *maker) write(list, comment string, all []houseRules) {
	var text strings.Builder
	fmt.Fprintf(&text, "# Part of the frozen suite house-1; see docs/benchmark.md.\n# %s\nrules = [\n", comment)
	for _, r := range all {
		fmt.Fprintf(&text, "  %q,\n", r.name)
	}
	text.WriteString("]\n")
	require.NoError(m.t, os.WriteFile(filepath.Join(*houseOut, "house-1-"+list+".toml"), []byte(text.String()), 0o600))
}

// with spells the rules with another value of one option.
func (r houseRules) with(key, value string) string {
	values := maps.Clone(r.values)
	values[key] = value
	return "warcaby:" + strings.Join(houseRules{values: values}.words(), ",")
}

const screenGames = 12

// screen says why a rule set is left out, or returns "". Each held-out value must change play.
func screen(r houseRules, heldOut []string) (fault string, err error) {
	game, err := draughts.New(r.with("max_steps", "500"))
	if err != nil {
		return "", err
	}
	even, err := playScreen(game, 2, 2)
	switch {
	case err != nil:
		return "", err
	case even.truncated > 0:
		return "too long, or at the work limit", nil
	case even.steps < 20*screenGames:
		return "too short", nil
	case even.draws >= screenGames-1:
		return "drawn", nil
	case max(even.seatWins[0], even.seatWins[1]) >= screenGames-1:
		return "won by one seat", nil
	}
	for _, word := range heldOut {
		if changedGames(r, word, even.games) < screenGames/4 {
			return "a held-out value does not matter", nil
		}
	}
	odds, err := playScreen(game, 3, 1)
	if err == nil && odds.lead < screenGames/3 {
		return "depth does not pay", nil
	}
	return "", err
}

type screened struct {
	games                   []*env.Env
	steps, draws, truncated int
	seatWins                [2]int
	lead                    int // the first depth's wins, less its losses
}

// playScreen plays alphabeta at two depths, in both seats after each opening of four random steps.
func playScreen(game env.Game, depths ...int) (s screened, err error) {
	var players [2]env.Agent
	for i, depth := range depths {
		if players[i], err = agents.AlphaBeta(game, depth); err != nil {
			return s, err
		}
	}
	for i := 0; i < screenGames && s.truncated == 0; i++ {
		e, opening := env.New(game), seed.Rand(2, uint64(i/2))
		e.KeepHistory()
		for e.Reset(uint64(i)); !e.Done(); {
			d := e.Decision()
			if e.Steps() < 4 {
				d.Action = d.Legal[opening.IntN(len(d.Legal))]
			} else if err := players[(d.Seat+i)%2].Act([]*env.Decision{d}); err != nil {
				return s, err
			}
			if _, err := e.Step(d.Action); err != nil {
				return s, err
			}
		}
		s.games, s.steps = append(s.games, e), s.steps+e.Steps()
		s.lead += int(e.Returns()[i%2])
		switch winner := slices.Index(e.Returns(), 1); {
		case e.Truncated():
			s.truncated++
		case winner < 0:
			s.draws++
		default:
			s.seatWins[winner]++
		}
	}
	return s, nil
}

// changedGames counts the games in which, with warcaby's value in place of one
// key=value, the legal actions would at some point be others.
func changedGames(r houseRules, word string, games []*env.Env) (changed int) {
	key, _, _ := strings.Cut(word, "=")
	other, err := draughts.New(r.with(key, usualValues()[key]))
	if err != nil {
		return 0 // a superking needs king=short
	}
	for _, e := range games {
		start, actions := e.History()
		played, twin := start.Clone(), other.NewState()
		for _, action := range actions {
			if !slices.Equal(played.Legal(nil), twin.Legal(nil)) {
				changed++
				break
			}
			played.Apply(action)
			twin.Apply(action)
		}
	}
	return changed
}
