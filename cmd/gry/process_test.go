package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/require"
)

// patience only keeps a broken test from hanging.
const patience = 3 * time.Minute

// TestMain lets a test run this binary as gry or as a NATS server, to kill it.
func TestMain(m *testing.M) {
	switch os.Getenv("GRY_TEST_AS") {
	case "gry":
		main()
	case "nats":
		serveNATS(os.Args[1])
	}
	os.Exit(m.Run())
}

func serveNATS(config string) {
	options, err := server.ProcessConfigFile(config)
	if err != nil {
		panic(err)
	}
	s := server.New(options)
	if s.Start(); !s.ReadyForConnections(patience) {
		panic("the server did not start")
	}
	fmt.Fprintln(os.Stderr, "ready")
	select {}
}

type sharedText struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (s *sharedText) Write(p []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.text.Write(p)
}

func (s *sharedText) String() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.text.String()
}

type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr sharedText
	ended          chan struct{}
}

// spawn starts this binary in a role, until the test ends.
func spawn(t *testing.T, role string, args ...string) *process {
	return spawnUnder(t, nil, role, args...)
}

// spawnUnder is spawn by way of a command that becomes its argument, as unshare does.
func spawnUnder(t *testing.T, wrapper []string, role string, args ...string) *process {
	self, err := os.Executable()
	require.NoError(t, err)
	line := slices.Concat(wrapper, []string{self}, args)
	p := &process{Cmd: exec.Command(line[0], line[1:]...), t: t, ended: make(chan struct{})}
	p.Env, p.Stdout, p.Stderr = append(os.Environ(), "GRY_TEST_AS="+role, "TMPDIR="+t.TempDir()), &p.stdout, &p.stderr
	require.NoError(t, p.Start())
	go func() {
		_ = p.Wait()
		close(p.ended)
	}()
	t.Cleanup(func() {
		if p.kill(); t.Failed() {
			t.Logf("%s %v said:\n%s", role, args, p.stderr.String())
		}
	})
	return p
}

// startGry takes a command as words, and adds --json.
func startGry(t *testing.T, line string, more ...string) *process {
	return spawn(t, "gry", append(append(strings.Fields(line), more...), "--json")...)
}

func (p *process) kill() {
	_ = p.Process.Kill()
	<-p.ended
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// await returns the last group of a pattern, once standard error matches it.
func (p *process) await(pattern string) string {
	p.t.Helper()
	wanted := regexp.MustCompile(pattern)
	require.Eventually(p.t, func() bool { return !p.running() || wanted.MatchString(p.stderr.String()) }, patience, 5*time.Millisecond, pattern)
	match := wanted.FindStringSubmatch(p.stderr.String())
	require.NotNil(p.t, match, pattern)
	return match[len(match)-1]
}

func (p *process) status() int {
	p.t.Helper()
	require.Eventually(p.t, func() bool { return !p.running() }, patience, 5*time.Millisecond)
	return p.ProcessState.ExitCode()
}

func (p *process) result() (result map[string]any) {
	p.t.Helper()
	require.Zero(p.t, p.status())
	require.NoError(p.t, json.Unmarshal([]byte(p.stdout.String()), &result))
	return result
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	return listener.Addr().String()
}

// natsServer is a server's process, which can be started again.
type natsServer struct {
	*process
	url, config, store string
}

func startNATS(t *testing.T, settings string, ofJetStream ...string) *natsServer {
	return startNATSAt(t, freeAddress(t), settings, ofJetStream...)
}

func startNATSAt(t *testing.T, address, settings string, ofJetStream ...string) *natsServer {
	dir := t.TempDir()
	s := &natsServer{url: "nats://" + address, config: filepath.Join(dir, "nats.conf"), store: filepath.Join(dir, "store")}
	text := fmt.Sprintf("listen: %q\njetstream { store_dir: %q\n%s }\n%s", address, s.store, strings.Join(ofJetStream, "\n"), settings)
	require.NoError(t, os.WriteFile(s.config, []byte(text), 0o600))
	s.start(t)
	return s
}

func (s *natsServer) start(t *testing.T) {
	s.process = spawn(t, "nats", s.config)
	s.await("ready")
}
