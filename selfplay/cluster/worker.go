package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/selfplay/cluster/internal/link"
	"github.com/gry/gry/selfplay/cluster/internal/queue"
)

// WorkerConfig describes a worker.
type WorkerConfig struct {
	// URL is as in Config. A worker waits for the server to start.
	URL string
	// Domain is as in Config.
	Domain string
	Secrets
	// Workers is the number of threads, or 0 for one on each core.
	Workers int
	// Games, if set, builds a run's game in place of the catalogue, for a game of
	// your own. The identity comes from the network, so it should open no path.
	Games func(env.Identity) (env.Game, error)
	// Notify is as in Config.
	Notify func(message string)
}

// Worked sums up what a worker has delivered.
type Worked struct {
	Name  string `json:"name"`
	Jobs  int    `json:"jobs"`
	Steps int    `json:"steps"`
}

type worker struct {
	WorkerConfig
	name     string
	link     *link.Link
	registry *queue.Registry
	// cores is shared by all runs, which take turns.
	cores       *semaphore.Weighted
	jobs, steps atomic.Int64
}

// Work does the jobs of every run on the server until ctx ends, which is no
// error. It then gives its unfinished jobs back.
func Work(ctx context.Context, cfg WorkerConfig) (_ Worked, err error) {
	w := &worker{WorkerConfig: cfg, name: newName()}
	if err := cmp.Or(threads.Check(cfg.Workers), link.CheckDomain(cfg.Domain)); err != nil {
		return Worked{}, err
	}
	w.Workers = threads.Count(cfg.Workers)
	if w.Games == nil {
		w.Games = catalog.Rebuild
	}
	w.cores = semaphore.NewWeighted(int64(w.Workers))
	if w.link, err = link.Dial(ctx, cfg.URL, link.Secrets(cfg.Secrets), true, serial(cfg.Notify)); err == nil {
		defer w.link.Close()
		if err = w.link.OpenJetStream(ctx, cfg.Domain, true); err == nil {
			err = w.followRuns(ctx)
		}
	}
	if ctx.Err() != nil {
		err = nil
	}
	return Worked{w.name, int(w.jobs.Load()), int(w.steps.Load())}, err
}

var notInName = regexp.MustCompile(`\..*|[^A-Za-z0-9_-]`)

func newName() string {
	host, _ := os.Hostname()
	host = notInName.ReplaceAllString(host, "")
	return host[:min(len(host), 40)] + "-" + rand.Text()[:5]
}

// followRuns serves each run in the registry.
func (w *worker) followRuns(ctx context.Context) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	w.registry = queue.NewRegistry(w.link)
	where := w.link.URL
	if w.link.Domain != "" {
		where += " in the JetStream domain " + input.Quote(w.link.Domain)
	}
	w.link.Notify("This is the worker %s; threads: %d. It serves every run at %s until it is stopped.", w.name, w.Workers, where)
	running.Go(func() {
		for link.Sleep(ctx, queue.Lease) == nil {
			w.registry.RemoveStale(ctx, false)
		}
	})
	serving, lastSeen := map[queue.ID]context.CancelFunc{}, time.Now()
	for {
		ids, err := w.registry.Runs(ctx)
		if w.link.IsConnected() {
			lastSeen = time.Now()
		}
		if err == nil || time.Since(lastSeen) > queue.Lease {
			earlier := serving
			serving = map[queue.ID]context.CancelFunc{}
			for _, id := range ids {
				serving[id] = earlier[id]
				if serving[id] == nil {
					ctx, end := context.WithCancel(ctx)
					serving[id] = end
					running.Go(func() { w.serve(ctx, id) })
				}
				delete(earlier, id)
			}
			for _, end := range earlier {
				end()
			}
		}
		select {
		case <-time.After(queue.Poll):
		case <-w.link.Closed():
			return w.link.Err()
		case <-ctx.Done():
			return nil
		}
	}
}
