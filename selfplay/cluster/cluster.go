// Package cluster has self-play, leagues and AlphaZero's games played on other
// machines, through NATS JetStream, with the results of a local run.
//
// A coordinator calls [Open], and sets the Cluster of a selfplay.Config,
// league.Config or train.Job. Each other machine calls [Work].
package cluster

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/selfplay/cluster/internal/link"
	"github.com/gry/gry/selfplay/cluster/internal/queue"
)

// DefaultDeadline is how long a worker may be silent, unless Config says otherwise.
const DefaultDeadline = 15 * time.Second

// Secrets let a client in. No message or error holds them.
type Secrets struct {
	// Token is the server's, or the one that a server of Config.Listen demands.
	Token string
	// Credentials is the path of a NATS .creds file, or of an NKey's seed.
	Credentials string
	// These are the paths of PEM files. TLSCert and TLSKey are this process's.
	// TLSCA signs the server's certificate or, with Config.Listen, the workers'.
	TLSCert, TLSKey, TLSCA string
}

// Config says where a coordinator meets its workers: at URL or at Listen.
type Config struct {
	// URL is that of a NATS server with JetStream, or of several with commas between.
	URL string
	// Listen is PORT or HOST:PORT for a server in this process. Without a host it
	// binds to loopback, and anywhere else it needs a Token. Port 0 takes a free one.
	Listen string
	// Domain names the JetStream to use with URL, if it is across a leaf node link.
	Domain string
	// Replicas is how many servers at URL hold each of a run's streams, from 1 to 5.
	// With 0 they are three if the servers and the account allow it, and else one.
	Replicas int
	Secrets
	// Deadline is how long a worker may be silent before its jobs go to others.
	// A job itself may take any time.
	Deadline time.Duration
	// Notify, if set, is told of workers that come and go, and of errors that are
	// being retried. It is called on any goroutine, one call at a time.
	Notify func(message string)
}

// handle lets gry's own packages begin runs, and exports nothing.
type handle = remote.Handle

// Cluster is a coordinator's connection. It takes any number of runs, also at once.
type Cluster struct {
	handle
	link     *link.Link
	deadline time.Duration

	mutex  sync.Mutex
	latest *queue.Pool
}

// Open connects, or starts the server. Close the cluster after its runs.
func Open(ctx context.Context, cfg Config) (_ *Cluster, err error) {
	c := &Cluster{deadline: cmp.Or(cfg.Deadline, DefaultDeadline)}
	c.handle = c.begin
	if err := link.CheckDomain(cfg.Domain); err != nil {
		return nil, err
	}
	switch notify := serial(cfg.Notify); {
	case (cfg.URL == "") == (cfg.Listen == ""):
		err = input.Errorf("a cluster needs either the URL of a NATS server or an address to listen on")
	case c.deadline < time.Second || c.deadline > time.Hour:
		err = input.Errorf("the deadline must be from 1s to 1h, not %v", c.deadline)
	case cfg.Replicas < 0 || cfg.Replicas > link.MaxReplicas:
		err = input.Errorf("the replicas must be from 1 to %d, or 0 to have them chosen, not %d", link.MaxReplicas, cfg.Replicas)
	case cfg.Listen != "" && (cfg.Replicas > 1 || cfg.Domain != ""):
		err = input.Errorf("replicas and a domain are for existing NATS servers; gry's own is a single one")
	case cfg.URL != "":
		c.link, err = link.Dial(ctx, cfg.URL, link.Secrets(cfg.Secrets), false, notify)
	default:
		c.link, err = link.Listen(cfg.Listen, link.Secrets(cfg.Secrets), notify)
	}
	if err != nil {
		return nil, err
	}
	c.link.Replicas = cfg.Replicas
	if err := c.link.OpenJetStream(ctx, cfg.Domain, false); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func serial(notify func(string)) func(string) {
	var mutex sync.Mutex
	return func(message string) {
		if notify != nil {
			mutex.Lock()
			defer mutex.Unlock()
			notify(message)
		}
	}
}

// URL is what workers connect to, without any login.
func (c *Cluster) URL() string { return c.link.URL }

// Domain is that of the cluster's JetStream, or empty. A worker on another leaf node needs it.
func (c *Cluster) Domain() string { return c.link.Domain }

// Close disconnects, and stops the server if it is this process's.
func (c *Cluster) Close() { c.link.Close() }

func (c *Cluster) begin(ctx context.Context, plan remote.Plan) (remote.Run, error) {
	queue.NewRegistry(c.link).RemoveStale(ctx, true)
	run, err := queue.Begin(ctx, c.link, plan, c.deadline)
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.latest = run.Pool
	return run, nil
}

// Worker is what one worker has done for a run.
type Worker struct {
	Name    string `json:"name"`
	Threads int    `json:"threads"`
	// Jobs and Steps count the results that were recorded.
	Jobs  int `json:"jobs"`
	Steps int `json:"steps"`
	// Seconds is the time for which it was present.
	Seconds float64 `json:"seconds"`
	Present bool    `json:"present"`
	// Refused says why it got no job.
	Refused string `json:"refused,omitempty"`
}

// Workers returns those of the latest run, in the order in which they came.
func (c *Cluster) Workers() []Worker {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	workers := []Worker{}
	if c.latest != nil {
		for _, m := range c.latest.Members() {
			workers = append(workers, Worker{m.Name, m.Threads, m.Jobs, m.Steps, m.Time.Seconds(), m.Present, m.Refusal})
		}
	}
	return workers
}
