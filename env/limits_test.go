package env_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
)

func TestMoveTimeIsTheLesserOfTimeAndAShareOfTheClock(t *testing.T) {
	const s, ms = time.Second, time.Millisecond
	for limits, want := range map[env.Limits]time.Duration{
		{}:                                   0,
		{Depth: 3, Increment: s}:             0,
		{Time: s}:                            s,
		{Clock: 10 * s}:                      400 * ms,
		{Clock: 10 * s, Increment: 100 * ms}: 475 * ms,
		{Clock: 10 * s, MovesToGo: 10}:       s,
		{Clock: 10 * s, MovesToGo: 1}:        5 * s,
		{Clock: s, Increment: 10 * s}:        500 * ms,
		{Clock: 10 * s, Time: 10 * ms}:       10 * ms,
		{Clock: 10 * s, Time: time.Hour}:     400 * ms,
	} {
		assert.Equal(t, want, limits.MoveTime(), "%+v", limits)
	}
}

func TestMoveTimeNeverPlansPastTheClock(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	anyTime := func() time.Duration { return time.Duration(random.Int64N(math.MaxInt64) >> random.IntN(64)) }
	for range 10_000 {
		limits := env.Limits{Time: anyTime(), Clock: anyTime() + 1, Increment: anyTime(), MovesToGo: random.IntN(4) - 1}
		require.Positive(t, limits.MoveTime(), "%+v", limits)
		require.LessOrEqual(t, limits.MoveTime(), limits.Clock, "%+v", limits)
	}
}

func TestAClockTakesThePlaceOfAnAgentsOwnTime(t *testing.T) {
	timed, clocked := env.Limits{Time: time.Millisecond, Depth: 4}, env.Limits{Clock: time.Minute, Increment: time.Second}
	assert.Equal(t, env.Limits{Clock: time.Minute, Increment: time.Second, Depth: 4}, clocked.Or(timed))
	assert.Equal(t, timed, timed.Or(clocked))
	assert.Equal(t, clocked, env.Limits{}.Or(clocked))
}
