package actor

import (
	"context"
	"errors"
	"iter"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/toy"
)

type agentFunc func([]*env.Decision) error

func (f agentFunc) Act(batch []*env.Decision) error { return f(batch) }

var firstLegal = agentFunc(func(batch []*env.Decision) error {
	for _, d := range batch {
		d.Action = d.Legal[0]
	}
	return nil
})

func matches(count, opening int, seats ...int) (all []Match) {
	for i := range count {
		all = append(all, Match{Seed: env.EpisodeSeed(5, i), Seats: seats, Opening: opening})
	}
	return all
}

func newEncoder(t testing.TB, game env.Game) *datasets.Encoder {
	encoder, err := datasets.NewEncoder(datasets.NewHeader(game, nil, 0))
	require.NoError(t, err)
	return encoder
}

func decode(t testing.TB, game env.Game, blocks []datasets.Block) (episodes []*datasets.Episode) {
	decoder, err := datasets.NewDecoder(datasets.NewHeader(game, nil, 0))
	require.NoError(t, err)
	for _, block := range blocks {
		chunk, err := block.Chunk()
		require.NoError(t, err)
		for e, err := range decoder.Episodes(chunk) {
			require.NoError(t, err)
			episodes = append(episodes, e.Clone())
		}
	}
	return episodes
}

func record(t testing.TB, r *Runner, matches []Match) ([]Outcome, []*datasets.Episode) {
	encoder := newEncoder(t, r.game)
	outcomes, err := r.Play(t.Context(), matches, encoder)
	require.NoError(t, err)
	episodes := decode(t, r.game, encoder.Flush())
	require.Len(t, episodes, len(matches))
	return outcomes, episodes
}

func TestPlayEqualsOneGameAtATime(t *testing.T) {
	game, players, all := toy.Race(3, 10), []env.Agent{agents.Random(), firstLegal}, matches(3*window, 0, 0, 1, 0)
	r := New(game, players)
	r.Names, r.First = []string{"random", "first"}, 100
	outcomes, episodes := record(t, r, all)
	unrecorded, err := r.Play(t.Context(), all, nil)
	require.NoError(t, err)
	assert.Equal(t, outcomes, unrecorded)

	alone := datasets.NewRecorder(game)
	for i, match := range all {
		for alone.Reset(match.Seed); !alone.Env().Done(); {
			d := alone.Env().Decision()
			require.NoError(t, players[match.Seats[d.Seat]].Act([]*env.Decision{d}))
			require.NoError(t, alone.Step(d))
		}
		want := alone.Episode().Clone()
		want.Index, want.Agents = 100+i, []string{"random", "first", "random"}
		require.Equal(t, want, episodes[i])
		require.Equal(t, Outcome{Returns: want.Returns, Steps: len(want.Steps), Truncated: want.End == datasets.Truncated, Drew: true, Path: outcomes[i].Path}, outcomes[i])
	}
}

func TestOpeningsVaryBySeedAndNotBySeats(t *testing.T) {
	r := New(toy.Nim(20), []env.Agent{firstLegal, firstLegal})
	paths := func(opening int, seats ...int) (all []uint64, distinct map[uint64]bool) {
		outcomes, episodes := record(t, r, matches(200, opening, seats...))
		for _, e := range episodes {
			assert.Equal(t, min(opening, len(e.Steps)), e.Opening)
		}
		distinct = map[uint64]bool{}
		for _, o := range outcomes {
			assert.False(t, o.Drew)
			all, distinct[o.Path] = append(all, o.Path), true
		}
		return all, distinct
	}
	for opening, want := range []int{1, 3, 9} {
		_, distinct := paths(opening, 0, 1)
		assert.Len(t, distinct, want)
	}
	one, _ := paths(99, 0, 1)
	other, _ := paths(99, 1, 0)
	assert.Equal(t, one, other)
}

func TestAFaultNamesAgentSeatAndEpisode(t *testing.T) {
	// The agent knows episode 37 by the first number of its random stream.
	game, all := toy.RockPaperScissors(), matches(100, 0, 0, 1)
	e := env.New(game)
	e.Reset(all[37].Seed)
	_, err := e.Step(toy.Rock)
	require.NoError(t, err)
	mark := e.Decision().Rand.Uint64()

	for want, misbehave := range map[string]func(*env.Decision) error{
		"illegal action 9":      func(d *env.Decision) error { d.Action = 9; return nil },
		"the policy has 1 prob": func(d *env.Decision) error { d.Policy = append(d.Policy, 1); return nil },
		"out of ideas":          func(*env.Decision) error { return errors.New("out of ideas") },
		"panic: lost":           func(*env.Decision) error { panic("lost") },
	} {
		r := New(game, []env.Agent{firstLegal, agentFunc(func(batch []*env.Decision) error {
			for _, d := range batch {
				d.Action = toy.Rock
				if d.Memory == nil {
					d.Memory = d.Rand.Uint64()
				}
				if d.Memory == mark {
					if err := misbehave(d); err != nil {
						return err
					}
				}
			}
			return nil
		})})
		r.Names, r.First = []string{"good", "bad"}, 1000
		_, err := r.Play(t.Context(), all, newEncoder(t, game))
		require.ErrorContains(t, err, `agent "bad" in seat 1 of episode 1037: `+want)

		outcomes, err := r.Play(t.Context(), matches(100, 0, 0, 0), nil)
		require.NoError(t, err, "the runner serves again")
		assert.Equal(t, 2, outcomes[99].Steps)
	}
	_, err = New(game, []env.Agent{firstLegal}).Play(t.Context(), all, nil)
	assert.ErrorContains(t, err, "does not fill 2 seats")
}

func TestBatchesFollowTheAgentsSpeed(t *testing.T) {
	for pause, want := range map[time.Duration]int{0: narrow, 10 * time.Microsecond: wide, maxCallTime: 1} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			largest, calls := 0, 0
			agent := agentFunc(func(batch []*env.Decision) error {
				time.Sleep(pause * time.Duration(len(batch)))
				calls++
				if calls == 20 {
					cancel()
				}
				largest = max(largest, len(batch))
				return firstLegal(batch)
			})
			_, err := New(toy.Nim(20), []env.Agent{agent}).Play(ctx, matches(200, 0, 0, 0), nil)
			require.ErrorIs(t, err, context.Canceled)
			assert.Equal(t, []int{want, 20}, []int{largest, calls})
		})
	}
}

func TestStreamConsumesInOrderAndLooksOnlySoFarAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const workers = 3
		var started atomic.Int64
		due := 0
		err := Stream(t.Context(), upTo(500), workers, func() func(context.Context, int) (int, error) {
			return func(_ context.Context, job int) (int, error) {
				started.Add(1)
				time.Sleep(time.Duration(job * job % 101))
				return -job, nil
			}
		}, func(job, result int) error {
			time.Sleep(time.Second)
			assert.Equal(t, []int{due, -due}, []int{job, result})
			due++
			assert.LessOrEqual(t, int(started.Load()), due+lookAhead*workers)
			return nil
		})
		require.NoError(t, err)
		assert.Equal(t, 500, due)
	})
}

func TestStreamStopsAtTheFirstFailure(t *testing.T) {
	for _, cause := range []string{"job", "panic", "consume", "context canceled"} {
		synctest.Test(t, func(t *testing.T) { // which also fails if a goroutine is left behind
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			consumed := 0
			err := Stream(ctx, upTo(1<<30), 4, func() func(context.Context, int) (int, error) {
				return func(ctx context.Context, job int) (int, error) {
					switch {
					case job < 10 || cause == "consume":
						return job, nil
					case job > 10:
						return 0, errors.New("a later failure")
					case cause == "panic":
						panic("lost")
					case cause == "job":
						return 0, errors.New(cause)
					}
					time.Sleep(time.Second)
					cancel()
					return 0, ctx.Err()
				}
			}, func(job, _ int) error {
				if job == 10 {
					return errors.New("consume")
				}
				consumed++
				return nil
			})
			assert.ErrorContains(t, err, cause)
			assert.Equal(t, 10, consumed)
		})
	}
}

func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}
