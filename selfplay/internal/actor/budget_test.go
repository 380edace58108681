package actor

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
)

func open(t *testing.T, name string) env.Game {
	game, err := catalog.Open(name)
	require.NoError(t, err)
	return game
}

// noisy plays at random, slowly, and states a policy that never repeats, as a network does.
func noisy(onBatch func(size int)) agentFunc {
	return func(batch []*env.Decision) error {
		time.Sleep(10 * time.Microsecond * time.Duration(len(batch)))
		onBatch(len(batch))
		for _, d := range batch {
			d.Action = d.Legal[d.Rand.IntN(len(d.Legal))]
			for range d.Legal {
				d.Policy = append(d.Policy, d.Rand.Float32())
			}
		}
		return nil
	}
}

func TestJobsShareOneBudgetAndPlayTheSameEpisodes(t *testing.T) {
	const jobs, episodes, limit = 12, 4, 1 << 20
	// Each episode takes over 200 KB, so all would take ten times the limit.
	game, all := open(t, "krol 2:players=4,max_steps=200"), matches(jobs*episodes, 0, 0, 0, 0, 0)
	synctest.Test(t, func(t *testing.T) { // which fails on a deadlock
		budget, peak := NewBudget(1), 0
		budget.limit = limit
		agent := noisy(func(int) {
			budget.mutex.Lock()
			defer budget.mutex.Unlock()
			peak = max(peak, budget.used)
		})
		var results [jobs]chan []datasets.Block
		var releases [jobs]func()
		for job := range jobs {
			ctx, release := budget.Open(t.Context())
			results[job], releases[job] = make(chan []datasets.Block, 1), release
			r, encoder := New(game, []env.Agent{agent}), newEncoder(t, game)
			r.First, r.chargeEvery = job*episodes, 4
			go func() {
				_, err := r.Play(ctx, all[r.First:][:episodes], encoder)
				assert.NoError(t, err)
				results[job] <- encoder.Flush()
			}()
		}
		var blocks []datasets.Block
		for job := range jobs {
			blocks = append(blocks, <-results[job]...)
			releases[job]()
		}
		assert.Greater(t, peak, limit)
		assert.Less(t, peak, 2*limit)
		assert.Zero(t, budget.used)

		_, want := record(t, New(game, []env.Agent{noisy(func(int) {})}), all)
		assert.Equal(t, want, decode(t, game, blocks))
	})
}

func TestBatchesStayWideUnlessEpisodesAreLarge(t *testing.T) {
	const limit = 2 << 20
	for name, want := range map[string]int{"checkers": wide, "skarbunek:throw=aim,max_steps=200": 5} {
		game := open(t, name)
		synctest.Test(t, func(t *testing.T) {
			budget, largest := NewBudget(1), 0
			budget.limit = limit
			ctx, _ := budget.Open(t.Context())
			r := New(game, []env.Agent{noisy(func(size int) { largest = max(largest, size) })})
			for _, count := range []int{8, wide} { // the first shows how large episodes are
				largest = 0
				_, err := r.Play(ctx, matches(count, 0, 0, 0), newEncoder(t, game))
				require.NoError(t, err)
			}
			assert.InDelta(t, want, largest, 1, name)
		})
	}
}

func TestAJobThatWaitsForTheBudgetCanBeCancelled(t *testing.T) {
	game := open(t, "checkers")
	synctest.Test(t, func(t *testing.T) {
		budget := NewBudget(1)
		oldest, _ := budget.Open(t.Context())
		accountOf(oldest).set(budget.limit)
		ctx, cancel := context.WithCancel(t.Context())
		ctx, _ = budget.Open(ctx)
		r := New(game, []env.Agent{firstLegal})
		var playing sync.WaitGroup
		playing.Go(func() {
			_, err := r.Play(ctx, matches(1, 0, 0, 0), newEncoder(t, game))
			assert.ErrorIs(t, err, context.Canceled)
		})
		synctest.Wait()
		cancel()
		playing.Wait()
		assert.Zero(t, r.started)
	})
}

func TestAnEpisodePastTheLimitIsNoAgentsFault(t *testing.T) {
	game := open(t, "skarbunek:players=8,hit_krol=0.001/0.001/0.001/0.001,max_steps=1000000")
	_, err := New(game, []env.Agent{agents.Random()}).Play(t.Context(), matches(1, 0, make([]int, 8)...), newEncoder(t, game))
	require.ErrorIs(t, err, datasets.ErrEpisodeTooLarge)
	assert.ErrorContains(t, err, "cannot store episode 0 after")
	assert.NotErrorAs(t, err, new(*Fault))
	assert.True(t, input.Caused(err))
}
