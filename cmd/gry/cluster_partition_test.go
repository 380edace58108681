package main

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agentcatalog "github.com/gry/gry/agents/catalog"
)

// proxy is a slow line to a server, which can fall silent and lose its connections.
type proxy struct {
	net.Listener
	// silent is held for writing while nothing passes.
	silent sync.RWMutex

	mutex       sync.Mutex
	connections []*net.TCPConn
}

const proxyDelay = 10 * time.Millisecond

func startProxy(t *testing.T, serverURL string) *proxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	p := &proxy{Listener: listener}
	t.Cleanup(func() {
		_ = listener.Close()
		p.reset()
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", strings.TrimPrefix(serverURL, "nats://"))
			if err != nil {
				_ = client.Close()
				continue
			}
			p.mutex.Lock()
			p.connections = append(p.connections, client.(*net.TCPConn), server.(*net.TCPConn))
			p.mutex.Unlock()
			go p.forward(client, server)
			go p.forward(server, client)
		}
	}()
	return p
}

func (p *proxy) forward(from, to net.Conn) {
	defer func() { _ = to.Close() }()
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		time.Sleep(proxyDelay)
		p.silent.RLock()
		_, err = to.Write(buffer[:n])
		p.silent.RUnlock()
		if err != nil {
			return
		}
	}
}

// reset loses whatever is on its way.
func (p *proxy) reset() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, c := range p.connections {
		_ = c.SetLinger(0)
		_ = c.Close()
	}
	p.connections = nil
}

// partition returns the function that heals it. What was sent meanwhile arrives late or, if lossy, never.
func (p *proxy) partition(lossy bool) (heal func()) {
	p.silent.Lock()
	return func() {
		if lossy {
			p.reset()
		}
		p.silent.Unlock()
	}
}

// shortRun is a command, and the digests of what it must write wherever it is played.
type shortRun struct {
	line    string
	digests func(t *testing.T, out string, result map[string]any) []any
}

func shortRuns(t *testing.T) (recording, league, training shortRun) {
	config := filepath.Join(t.TempDir(), "short.toml")
	require.NoError(t, os.WriteFile(config, []byte(`network = {hidden = [32]}
alphazero = {games = 24, minibatch = 128, reuse = 1}
evaluation = {games = 0, final_games = 0, sample_games = 0, exact_states = 0}`), 0o600))
	digest := func(t *testing.T, path ...string) any { return succeed(t, "verify", filepath.Join(path...))["digest"] }
	recording = shortRun{"selfplay checkers --agent scripted:epsilon=0.2 --episodes 200",
		func(t *testing.T, out string, _ map[string]any) []any { return []any{digest(t, out)} }}
	league = shortRun{"league checkers --agent scripted --agent random --games 384 --record --exploitability=false",
		func(t *testing.T, out string, result map[string]any) []any {
			return []any{digest(t, out, "games"), result["ratings"], result["pairs"]}
		}}
	training = shortRun{"train checkers --algo alphazero --sims 2 --record --steps 3000 --workers 1 --config " + config,
		func(t *testing.T, out string, _ map[string]any) []any {
			checkpoint, err := agentcatalog.LoadCheckpoint(out)
			require.NoError(t, err)
			return []any{digest(t, out, "selfplay"), checkpoint.Network.Digest()}
		}}
	return recording, league, training
}

// assertOutlasts starts a partition at the run's first result, and heals it after the deadline of the jobs.
func (r shortRun) assertOutlasts(t *testing.T, server *natsServer, url string, partition func() (heal func())) {
	conn, err := nats.Connect(server.url)
	require.NoError(t, err)
	defer conn.Close()
	results, err := conn.SubscribeSync("gry.*.results")
	require.NoError(t, err)
	require.NoError(t, conn.Flush())

	local, shared := t.TempDir(), t.TempDir()
	coordinator := startGry(t, r.line, "--out", shared, "--deadline", "1s", "--nats", url)
	_, err = results.NextMsg(patience)
	require.NoError(t, err)
	heal := partition()
	time.Sleep(1500 * time.Millisecond)
	assert.True(t, coordinator.running(), "the run is too short for this machine")
	heal()
	assert.Equal(t, r.digests(t, local, succeed(t, r.line, "--out", local)), r.digests(t, shared, coordinator.result()), r.line)
}

func TestRunsOutlastAPartitionOfASlowLine(t *testing.T) {
	t.Parallel()
	recording, league, training := shortRuns(t)
	var all sync.WaitGroup // they mostly wait
	for name, test := range map[string]struct {
		shortRun
		lossy, coordinatorToo bool
	}{
		"a recording whose messages come late":     {recording, false, false},
		"a league whose workers lose the server":   {league, true, false},
		"training in which all lose their servers": {training, true, true},
	} {
		all.Go(func() {
			t.Run(name, func(t *testing.T) {
				server := startNATS(t, "")
				line, url := startProxy(t, server.url), server.url
				if test.coordinatorToo {
					url = line.Addr().String()
				}
				for range 2 {
					startGry(t, "worker --workers 1 --nats", line.Addr().String())
				}
				test.assertOutlasts(t, server, url, func() func() { return line.partition(test.lossy) })
			})
		})
	}
	all.Wait()
}
