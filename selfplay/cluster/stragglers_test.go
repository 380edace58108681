package cluster_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/selfplay/cluster"
)

func TestAStragglerGoesToAnotherWorkerAndTheLateOneStops(t *testing.T) {
	t.Parallel()
	for name, job := range map[string][]byte{"in a message": noise(10), "in a blob": noise(600 << 10)} {
		t.Run(name, func(t *testing.T) {
			c := open(t, cluster.Config{Listen: "0", Deadline: time.Hour})
			run, err := beginEcho(t, c, nil)
			require.NoError(t, err)
			var starts, stops atomic.Int32
			work(t, echoWorker(cluster.WorkerConfig{URL: c.URL(), Workers: 4}, func(ctx context.Context, job []byte) {
				if len(job) > 0 {
					starts.Add(1)
					<-ctx.Done()
					stops.Add(1)
				}
			}))
			for range 3 {
				require.NoError(t, echo(t, run, nil, nil))
			}
			var late sync.WaitGroup
			late.Go(func() { assert.NoError(t, echo(t, run, job, nil)) })
			require.Eventually(t, func() bool { return starts.Load() > 0 }, patience, 5*time.Millisecond)
			work(t, echoWorker(cluster.WorkerConfig{URL: c.URL(), Workers: 1}, nil))
			late.Wait()
			require.Eventually(t, func() bool { return stops.Load() > 0 }, patience, 5*time.Millisecond)
			assert.EqualValues(t, 1, starts.Load(), "the late worker's idle threads took a copy")
			workers := c.Workers()
			assert.Equal(t, []int{3, 1}, []int{workers[0].Jobs, workers[1].Jobs})
		})
	}
}
