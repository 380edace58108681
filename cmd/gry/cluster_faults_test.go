//go:build unix

package main

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/selfplay/league"
)

const (
	faultEpisodes, faultGames = 800, 3 * 192
	faultRecording            = "selfplay checkers --agent alphabeta:depth=3,epsilon=0.1 --episodes 800 --seed 7"
	faultLeague               = "league checkers --agent alphabeta:depth=3 --agent scripted --agent random --games 192 --seed 7 --record --exploitability=false"
)

// deployment is a recording and a league, which share three workers.
type deployment struct {
	t                 *testing.T
	url, data, league string
	recorder, rater   *process
	workers           []*process
	js                jetstream.JetStream
	results           *nats.Subscription
}

func newDeployment(t *testing.T, url string) *deployment {
	s := &deployment{t: t, url: url, data: t.TempDir(), league: t.TempDir()}
	s.coordinate("")
	s.recorder.await("Waiting for workers")
	s.rater.await("Waiting for workers")
	conn, err := nats.Connect(url, nats.MaxReconnects(-1), nats.ReconnectWait(100*time.Millisecond))
	require.NoError(t, err)
	t.Cleanup(conn.Close)
	s.js, err = jetstream.New(conn)
	require.NoError(t, err)
	s.results, err = conn.SubscribeSync("gry.*.results")
	require.NoError(t, err)
	// The workers start their jobs together, once all three are there.
	for range 3 {
		worker := startGry(t, "worker --workers 1 --nats", url)
		worker.await("This is the worker")
		s.workers = append(s.workers, worker)
		s.signal(syscall.SIGSTOP, worker)
	}
	s.signal(syscall.SIGCONT, s.workers...)
	return s
}

func (s *deployment) coordinate(resume string) {
	s.recorder = startGry(s.t, faultRecording+resume, "--deadline", "1s", "--nats", s.url, "--out", s.data)
	s.rater = startGry(s.t, faultLeague, "--deadline", "1s", "--nats", s.url, "--out", s.league)
}

func (s *deployment) signal(signal os.Signal, processes ...*process) {
	for _, p := range processes {
		require.NoError(s.t, p.Process.Signal(signal))
	}
}

// underWay returns once each worker has sent a result, and neither run is over.
func (s *deployment) underWay() {
	for senders := map[string]bool{}; len(senders) < len(s.workers); {
		msg, err := s.results.NextMsg(patience)
		require.NoError(s.t, err)
		if worker := msg.Header.Get("Gry-Worker"); worker != "" {
			senders[worker] = true
		}
	}
	require.True(s.t, s.recorder.running() && s.rater.running(), "the runs are too short for this machine")
}

func (s *deployment) streams() (names []string) {
	lister := s.js.StreamNames(s.t.Context())
	for name := range lister.Name() {
		names = append(names, name)
	}
	require.NoError(s.t, lister.Err())
	return names
}

// fingerprint is all of a recording and a league that must not depend on who played them.
func fingerprint(t *testing.T, data, dir string, recorded, rated map[string]any) []any {
	return []any{
		succeed(t, "verify", data)["digest"], recorded["episodes"], recorded["steps"], recorded["mean_return"],
		succeed(t, "verify", filepath.Join(dir, "games"))["digest"], rated["ratings"], rated["pairs"],
	}
}

func TestAClusterGivesTheLocalResultsWhateverFails(t *testing.T) {
	data, dir := t.TempDir(), t.TempDir()
	want := fingerprint(t, data, dir, succeed(t, faultRecording, "--out", data), succeed(t, faultLeague, "--out", dir))
	for name, play := range map[string]func(*testing.T) *deployment{
		"nothing": func(t *testing.T) *deployment {
			s := newDeployment(t, startNATS(t, "").url)
			s.underWay()
			return s
		},
		"a killed worker": func(t *testing.T) *deployment {
			s := newDeployment(t, startNATS(t, "").url)
			s.underWay()
			s.workers[0].kill()
			return s
		},
		"a frozen worker":                 freezeWorker,
		"killed coordinators":             killCoordinators,
		"a server that restarts":          func(t *testing.T) *deployment { return restartServer(t, false) },
		"a server that loses its streams": func(t *testing.T) *deployment { return restartServer(t, true) },
		"one of three servers":            loseLeader,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := play(t)
			recorded, rated := s.recorder.result(), s.rater.result()
			assert.Equal(t, want, fingerprint(t, s.data, s.league, recorded, rated))
			assert.Equal(t, []string{"KV_gry"}, s.streams())
			if recorded["resumed"] == 0.0 {
				steps := 0.0
				for _, worker := range recorded["workers"].([]any) {
					steps += worker.(map[string]any)["steps"].(float64)
				}
				assert.Equal(t, recorded["steps"], steps)
			}
		})
	}
}

// freezeWorker wakes a worker once others have done its jobs, and has it do the rest alone.
func freezeWorker(t *testing.T) *deployment {
	s := newDeployment(t, startNATS(t, "").url)
	s.underWay()
	sleeper, doneBy := s.workers[0].await(`the worker (\S+);`), map[string]string{}
	next := func() (late bool) {
		msg, err := s.results.NextMsg(patience)
		require.NoError(t, err)
		job, worker := msg.Subject+msg.Header.Get("Gry-Job"), msg.Header.Get("Gry-Worker")
		late, doneBy[job] = worker == sleeper && doneBy[job] != "" && doneBy[job] != sleeper, worker
		return late
	}
	s.signal(syscall.SIGSTOP, s.workers...) // all, or the others would finish the rest before the deadline
	time.Sleep(1500 * time.Millisecond)
	s.signal(syscall.SIGCONT, s.workers[1:]...)
	for earlier, _, _ := s.results.Pending(); len(doneBy) < earlier+16; {
		next()
	}
	s.signal(syscall.SIGCONT, s.workers[0])
	s.signal(syscall.SIGTERM, s.workers[1:]...)
	for late := false; !late; {
		late = next()
	}
	assert.Positive(t, s.workers[1].result()["jobs"])
	return s
}

func holdsEpisodes(dir string) bool {
	if reader, err := datasets.Open(dir); err == nil {
		for _, err := range reader.Chunks() {
			return err == nil
		}
	}
	return false
}

func killCoordinators(t *testing.T) *deployment {
	s := newDeployment(t, startNATS(t, "").url)
	s.underWay()
	require.Eventually(t, func() bool {
		rated, err := league.Load(s.league)
		return err == nil && len(rated.Pairs) > 0 && holdsEpisodes(s.data) && holdsEpisodes(filepath.Join(s.league, "games"))
	}, patience, 5*time.Millisecond)
	require.NoError(t, s.results.Unsubscribe()) // or it would seem to be the dead coordinators
	s.recorder.kill()
	s.rater.kill()
	s.coordinate(" --resume")
	resumed, played := s.recorder.result()["resumed"].(float64), s.rater.result()["played"].(float64)
	assert.True(t, 0 < resumed && resumed < faultEpisodes && 0 < played && played < faultGames, "resumed %v, played %v", resumed, played)
	return s
}

func restartServer(t *testing.T, empty bool) *deployment {
	server := startNATS(t, "")
	s := newDeployment(t, server.url)
	s.underWay()
	server.kill()
	s.recorder.await("Lost the NATS server")
	if empty {
		require.NoError(t, os.RemoveAll(server.store))
	}
	server.start(t)
	return s
}

// loseLeader kills the server that leads a queue of jobs.
func loseLeader(t *testing.T) *deployment {
	servers, urls := startTrio(t, "")
	s := newDeployment(t, urls)
	s.underWay()
	queue := <-s.js.ListStreams(t.Context(), jetstream.WithStreamListSubject("gry.*.jobs.*")).Info()
	require.NotNil(t, queue)
	require.Len(t, queue.Cluster.Replicas, 2)
	servers[queue.Cluster.Leader].kill()
	require.True(t, s.recorder.running() || s.rater.running(), "the runs are too short for this machine")
	return s
}
