package draughts

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
)

func planesOf(spec *env.Spec, state env.State, seat int) map[string]string {
	rest, planes := slices.Repeat([]byte{9}, spec.ObservationSize()), map[string]string{}
	state.Observe(seat, rest)
	for _, p := range spec.Planes {
		planes[p.Name], rest = string(rest[:p.Size()]), rest[p.Size():]
	}
	return planes
}

func TestTwinShowsItsPlanesOfTheFullObservation(t *testing.T) {
	const pool = "warcaby:rules=random,capture=huff,max_steps=60"
	game, full, random := open(t, pool), open(t, pool+",observe_threats=true"), seed.Rand(2, 0)
	twins := game.twins().Twins("warcaby:removal=rejump")
	require.Equal(t, open(t, "warcaby:removal=rejump").Spec().Planes, twins[0].Spec().Planes)
	played, reference := env.New(game), env.New(full)
	for episode := range uint64(8) {
		played.Reset(episode)
		for reference.Reset(episode); !played.Done(); {
			twin, seat := twins[random.IntN(len(twins))], random.IntN(2)
			state := twin.NewState()
			twin.Adopt(state, played.State())
			require.Subset(t, planesOf(full.Spec(), reference.State(), seat), planesOf(twin.Spec(), state.Clone(), seat))
			action := played.Legal()[random.IntN(len(played.Legal()))]
			for _, e := range []*env.Env{played, reference} {
				_, err := e.Step(action)
				require.NoError(t, err)
			}
		}
	}
}

func TestTwinAdvisesTheOptionsThatGiveItsPlanes(t *testing.T) {
	for pair, want := range map[[2]string]string{
		{"checkers", "warcaby:rules=random"}:                       "observe_rules=true",
		{"checkers", "warcaby:rules=a.toml,observe_threats=true"}:  "observe_rules=true,observe_threats=true",
		{"checkers:observe_rules=true", "russian"}:                 "observe_rules=false",
		{"warcaby:rules=random", "checkers"}:                       "",
		{"checkers:capture=huff", "checkers:observe_threats=true"}: "",
	} {
		assert.Equal(t, want, open(t, pair[0]).twins().Twins(pair[1])[0].Advice(), pair)
	}
}

func TestGameIsWithinThePoolThatDrawsIt(t *testing.T) {
	within := func(name string, pool *Game) bool { return open(t, name).twins().Within(pool.Spec().Identity) }
	list, options := openPool(t, weightedPool, ""), openPool(t, optionsPool, "")
	train, test, random := open(t, "warcaby:rules=random,split=train"), open(t, "warcaby:rules=random,split=test"), seed.Rand(6, 0)
	for _, pool := range []*Game{list, options, train} {
		for range 30 {
			name := pool.SampleRules(random)
			require.True(t, within(name, pool), name)
		}
		assert.False(t, within("warcaby:quiet_limit=7", pool))
		assert.False(t, within("international", pool))
	}
	assert.False(t, within(test.SampleRules(random), train))
	assert.False(t, within("thai", list), "its weight is 0")
	assert.True(t, within("checkers:observe_threats=true,max_steps=9,corner=light", list))
	assert.True(t, within("checkers", open(t, "checkers:observe_rules=true")))
	assert.False(t, within("checkers", open(t, "russian")))

	assert.True(t, within("warcaby:rules=random,split=train,observe_threats=true", train))
	assert.False(t, test.twins().Within(train.Spec().Identity))
	assert.True(t, openPool(t, `rules = ["checkers", "italian"]`, "").twins().Within(list.Spec().Identity))
	assert.False(t, within("warcaby:rules=presets-8x8", list))
}
