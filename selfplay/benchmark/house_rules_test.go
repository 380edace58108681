package benchmark_test

import (
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
)

var (
	housePresets  = []string{"warcaby", "checkers", "brazilian", "russian", "pool", "italian", "spanish", "czech", "thai"}
	heldOutValues = []string{"back_capture=later", "huff=all-others", "king=long-capture", "landing=adjacent-to-end"}
	heldOutPairs  = [][2]string{
		{"back_capture=yes", "capture=optional"},
		{"back_move=true", "king=short"},
		{"capture=huff", "continue=never"},
		{"king=long-move", "men_take_kings=false"},
		{"continue=may", "landing=adjacent"},
	}
	// The keys that do not bear on play, and those that only end a game in a draw.
	cosmeticKeys = strings.Fields("first squares corner size lines numbering pieces fen")
	drawKeys     = strings.Fields("repetition quiet_limit endgame")
)

// houseRules is a rule set's effective play: an option without effect has warcaby's value.
type houseRules struct {
	name   string
	values map[string]string
}

func spelt(game *draughts.Game) map[string]string {
	values := map[string]string{}
	for _, o := range game.RuleOptions() {
		if !slices.Contains(cosmeticKeys, o.Key) {
			values[o.Key] = o.Value
		}
	}
	return values
}

var usualValues = sync.OnceValue(func() map[string]string {
	game, _ := draughts.New("warcaby")
	return spelt(game)
})

// houseGame reads a name as the suite's lists do, under version 1 of the presets.
func houseGame(name string) (*draughts.Game, error) {
	return draughts.Rebuild(env.Identity{Name: name, Version: 1})
}

func mustRules(t *testing.T, name string) houseRules {
	game, err := houseGame(name)
	require.NoError(t, err)
	return houseRules{game.OriginalName(), spelt(game)}
}

// words returns each key=value, sorted.
func (r houseRules) words() (words []string) {
	for key, value := range r.values {
		words = append(words, key+"="+value)
	}
	slices.Sort(words)
	return words
}

func (r houseRules) pairs() (pairs [][2]string) {
	words := r.words()
	for i, a := range words {
		for _, b := range words[i+1:] {
			pairs = append(pairs, [2]string{a, b})
		}
	}
	return pairs
}

// heldOut returns the held-out values and pairs that r has.
func (r houseRules) heldOut() (found []string) {
	words := r.words()
	for _, value := range heldOutValues {
		if slices.Contains(words, value) {
			found = append(found, value)
		}
	}
	for _, pair := range heldOutPairs {
		if slices.Contains(words, pair[0]) && slices.Contains(words, pair[1]) {
			found = append(found, pair[0]+","+pair[1])
		}
	}
	return found
}

// distanceTo counts the options, draw rules aside, in which r differs from the nearest of others.
func (r houseRules) distanceTo(others []houseRules) int {
	nearest := math.MaxInt
	for _, other := range others {
		distance := 0
		for key, value := range r.values {
			if other.values[key] != value && !slices.Contains(drawKeys, key) {
				distance++
			}
			if distance >= nearest {
				break
			}
		}
		nearest = min(nearest, distance)
	}
	return nearest
}

// seenIn returns the pairs of values that occur, and each value paired with itself.
func seenIn(all []houseRules) map[[2]string]bool {
	seen := map[[2]string]bool{}
	for _, r := range all {
		for _, pair := range r.pairs() {
			seen[pair] = true
		}
		for _, word := range r.words() {
			seen[[2]string{word, word}] = true
		}
	}
	return seen
}

func (r houseRules) unseenPairs(seen map[[2]string]bool) [][2]string {
	return slices.DeleteFunc(r.pairs(), func(pair [2]string) bool { return seen[pair] })
}

func (r houseRules) unseenValues(seen map[[2]string]bool) []string {
	return slices.DeleteFunc(r.words(), func(word string) bool { return seen[[2]string{word, word}] })
}
