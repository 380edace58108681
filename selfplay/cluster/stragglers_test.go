package cluster_test

import (
	"context"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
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

// stallingProxy carries one client's first bytes to a server, closes stalled, and
// carries the rest once resume is closed. What the server sends always passes.
func stallingProxy(t *testing.T, serverURL string, first int64, stalled chan<- struct{}, resume <-chan struct{}) (url string) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	server := must(net.Dial("tcp", strings.TrimPrefix(serverURL, "nats://")))
	t.Cleanup(func() { _, _ = listener.Close(), server.Close() })
	go func() {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		defer func() { _ = client.Close() }()
		go func() { _, _ = io.Copy(client, server) }()
		_, _ = io.CopyN(server, client, first)
		close(stalled)
		select {
		case <-resume:
		case <-t.Context().Done():
		}
		_, _ = io.Copy(server, client)
	}()
	return "nats://" + listener.Addr().String()
}

func TestAResultThatLosesOnItsWayLeavesNoBlob(t *testing.T) {
	t.Parallel()
	c := open(t, cluster.Config{Listen: "0", Deadline: time.Hour})
	run, err := beginEcho(t, c, nil)
	require.NoError(t, err)
	job, stalled, resume := noise(600<<10), make(chan struct{}), make(chan struct{})
	stop := work(t, echoWorker(cluster.WorkerConfig{URL: c.URL(), Workers: 1}, nil))
	for range 2 { // which sets the pace, and makes room for the blobs
		require.NoError(t, echo(t, run, nil, nil))
	}
	require.NoError(t, echo(t, run, noise(2<<20), nil))
	stop()

	work(t, echoWorker(cluster.WorkerConfig{URL: stallingProxy(t, c.URL(), 200<<10, stalled, resume), Workers: 1}, nil))
	var late sync.WaitGroup
	late.Go(func() { assert.NoError(t, echo(t, run, job, nil)) })
	select {
	case <-stalled:
	case <-time.After(patience):
		require.FailNow(t, "no result was sent")
	}
	work(t, echoWorker(cluster.WorkerConfig{URL: c.URL(), Workers: 2}, nil))
	late.Wait()
	require.NoError(t, echo(t, run, nil, nil)) // by when the late worker has heard that it lost

	js := connect(t, c.URL())
	blobs := func() (state jetstream.StreamState) {
		for info := range js.ListStreams(t.Context()).Info() {
			if strings.Contains(info.Config.Name, "parcels") {
				state = info.State
			}
		}
		return state
	}
	before := blobs().LastSeq
	close(resume)
	require.Eventually(t, func() bool {
		now := blobs()
		return now.LastSeq > before && now.Msgs == 0
	}, patience, 5*time.Millisecond)
}
