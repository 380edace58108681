package cluster_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/cluster"
)

// patience only keeps a broken test from hanging.
const patience = 2 * time.Minute

func startServer(t *testing.T, options *server.Options) *server.Server {
	options.Host, options.Port, options.StoreDir, options.NoSigs = "127.0.0.1", server.RANDOM_PORT, t.TempDir(), true
	s, err := server.NewServer(options)
	require.NoError(t, err)
	s.Start()
	t.Cleanup(func() {
		s.Shutdown()
		s.WaitForShutdown()
	})
	require.True(t, s.ReadyForConnections(patience))
	return s
}

func open(t *testing.T, cfg cluster.Config) *cluster.Cluster {
	c, err := cluster.Open(t.Context(), cfg)
	require.NoError(t, err)
	t.Cleanup(c.Close)
	return c
}

func listen(t *testing.T) *cluster.Cluster { return open(t, cluster.Config{Listen: "0"}) }

// work runs a worker until the test ends, or stop is called.
func work(t *testing.T, cfg cluster.WorkerConfig) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		_, err := cluster.Work(ctx, cfg)
		assert.NoError(t, err)
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

// messages collects what Notify hears.
type messages struct {
	mutex sync.Mutex
	text  string
}

func (m *messages) add(message string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.text += message + "\n"
}

func (m *messages) String() string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.text
}

func (m *messages) await(t *testing.T, part string) {
	t.Helper()
	require.Eventually(t, func() bool { return strings.Contains(m.String(), part) }, patience, 5*time.Millisecond, part)
}

func game(t *testing.T, name string) env.Game {
	game, err := catalog.Open(name)
	require.NoError(t, err)
	return game
}

func only(game env.Game) func(env.Identity) (env.Game, error) {
	return func(env.Identity) (env.Game, error) { return game, nil }
}

func players(t *testing.T, game env.Game, names ...string) (players []selfplay.Player) {
	for _, name := range names {
		agent, id, err := (&agentcatalog.Opener{Game: game}).OpenIdentified(t.Context(), name)
		require.NoError(t, err)
		players = append(players, selfplay.Player{Name: name, Agent: agent, ID: id})
	}
	return players
}

// record returns the digest of a recording on a cluster or, if that is nil, here.
func record(t *testing.T, on selfplay.Cluster, game env.Game, episodes int, players []selfplay.Player) (string, error) {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	out := t.TempDir()
	result, err := selfplay.Record(ctx, selfplay.Config{Game: game, Players: players, Episodes: episodes, Seed: 3, Out: out, Cluster: on})
	if err != nil {
		return "", err
	}
	stored, err := datasets.Survey(ctx, out, nil)
	assert.NoError(t, err)
	assert.Equal(t, stored.Diversity, result.Diversity)
	summary, err := datasets.Verify(ctx, out, only(game))
	return summary.Digest, err
}

func assertRecordsAsHere(t *testing.T, on selfplay.Cluster, game env.Game, episodes int, players []selfplay.Player) {
	t.Helper()
	want, err := record(t, nil, game, episodes, players)
	assert.NoError(t, err)
	got, err := record(t, on, game, episodes, players)
	assert.NoError(t, err)
	assert.Equal(t, want, got, game.Spec().Name)
}
