package cluster_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/formats"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/cluster"
	"github.com/gry/gry/selfplay/internal/recordjob"
	"github.com/gry/gry/selfplay/internal/roster"
	"github.com/gry/gry/selfplay/league"
	"github.com/gry/gry/train"
)

func saveNetwork(t *testing.T, game env.Game, dir string) string {
	shape := agents.NetworkConfig(game.Spec())
	shape.Hidden = []int{32}
	net, err := models.New(shape, 1)
	require.NoError(t, err)
	path := filepath.Join(dir, net.Digest()+".gry")
	meta, err := json.Marshal(rundir.Meta{Game: game.Spec().Identity})
	require.NoError(t, err)
	require.NoError(t, (&models.Checkpoint{Network: net, Meta: meta}).Save(path))
	return path
}

func connect(t *testing.T, url string) jetstream.JetStream {
	conn, err := nats.Connect(url)
	require.NoError(t, err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	require.NoError(t, err)
	return js
}

func streams(t *testing.T, js jetstream.JetStream) (names []string) {
	for name := range js.StreamNames(t.Context()).Name() {
		names = append(names, name)
	}
	return names
}

func TestWorkersNeedNoFileAndNoRoomInAMessage(t *testing.T) {
	t.Parallel()
	url := startServer(t, &server.Options{JetStream: true, MaxPayload: 2048}).ClientURL()
	c := open(t, cluster.Config{URL: url})
	work(t, cluster.WorkerConfig{URL: url, Workers: 2})

	dir := t.TempDir()
	scenario := filepath.Join(dir, "map.toml")
	require.NoError(t, os.WriteFile(scenario, []byte("[hero]\nhealth = 6\n[[weapon]]\nname = \"kij\"\ndamage = 1\n[[stop]]\nname = \"skarb\"\ntask = \"2 sz 3\"\n"), 0o600))
	deck := filepath.Join(dir, "deck.toml")
	require.NoError(t, os.WriteFile(deck, []byte(strings.Repeat("[[card]]\nstrength = 1\ntactics = 2\n", 7)), 0o600))
	runs := map[env.Game][]selfplay.Player{}
	for name, options := range map[string][]string{
		"checkers": {":sims=4,epsilon=0.3", ":temperature=0.5"}, "troniki": {":temperature=0", ""},
		fmt.Sprintf("skarbunek:scenario=%q", scenario): {""}, fmt.Sprintf("troniki:deck=%q", deck): {""},
	} {
		g := game(t, name)
		for _, option := range options {
			runs[g] = append(runs[g], players(t, g, saveNetwork(t, g, dir)+option)...)
		}
	}
	require.NoError(t, os.RemoveAll(dir))
	var together sync.WaitGroup
	for g, seated := range runs {
		together.Go(func() { assertRecordsAsHere(t, c, g, 40, seated) })
	}
	together.Wait()
	assert.Equal(t, []string{"KV_gry"}, streams(t, connect(t, url)))
}

func TestTrainingOutlastsSmallMessagesAndLostStreamsAndDoesNotCountTheWait(t *testing.T) {
	t.Parallel()
	url, g := startServer(t, &server.Options{JetStream: true, MaxPayload: 1024}).ClientURL(), game(t, "checkers")
	job := train.Job{Game: g, Config: train.DefaultConfig(g, "alphazero")}
	cfg := &job.Config
	cfg.Steps, cfg.Workers, cfg.Network.Hidden, cfg.Evaluation = 1500, 1, []int{16}, train.EvaluationConfig{Snapshots: 1}
	cfg.AlphaZero.Games, cfg.AlphaZero.Simulations, cfg.AlphaZero.Minibatch, cfg.AlphaZero.Reuse = 24, 2, 128, 1
	digest := func() (string, *train.Result) {
		job.Out = t.TempDir()
		result, err := train.Run(t.Context(), job)
		require.NoError(t, err)
		checkpoint, err := catalog.LoadCheckpoint(job.Out)
		require.NoError(t, err)
		return checkpoint.Network.Digest(), result
	}
	want, _ := digest()

	var waited time.Duration
	var began, lastIteration time.Time
	js := connect(t, url)
	job.Progress = func(p train.Progress) {
		lastIteration = time.Now()
		if p.Steps == 24*16 { // the server loses everything
			for _, name := range streams(t, js) {
				assert.NoError(t, js.DeleteStream(t.Context(), name))
			}
		}
	}
	job.Cluster = open(t, cluster.Config{URL: url, Notify: func(message string) {
		if message == "Waiting for workers." && waited == 0 {
			waited = time.Since(began)
			work(t, cluster.WorkerConfig{URL: url})
		}
	}})
	began = time.Now()
	got, result := digest()
	assert.Equal(t, want, got)
	assert.Equal(t, 24*16/128, result.WeightsAge)
	assert.Less(t, result.Seconds, (lastIteration.Sub(began) - waited/2).Seconds())
}

func TestLeaguesOfEveryShapeHaveTheLocalResults(t *testing.T) {
	t.Parallel()
	c := listen(t)
	work(t, cluster.WorkerConfig{URL: c.URL(), Workers: 2})
	for name, test := range map[string]*league.SPRT{
		"krol:players=1": nil, "troniki:players=3": nil, "krol 2": {Elo1: 50, Alpha: 0.05, Beta: 0.05},
	} {
		g := game(t, name)
		cfg := league.Config{Game: g, Players: players(t, g, "scripted", "random", "Random"), Games: 60, SPRT: test}
		if test != nil {
			cfg.Players, cfg.Games = cfg.Players[:2], 10_000
		}
		var results [2]string
		for i := range results {
			result, err := league.Run(t.Context(), cfg)
			require.NoError(t, err)
			result.Timings, cfg.Cluster = nil, c
			text, err := json.Marshal(result)
			require.NoError(t, err)
			results[i] = string(text)
		}
		assert.JSONEq(t, results[0], results[1], name)
		assert.Positive(t, c.Workers()[0].Jobs)
		assert.Equal(t, 2, c.Workers()[0].Threads)
	}
}

// altered is a game under another version of its rules, or one that calls a hook for each new state.
type altered struct {
	env.Game
	newer bool
	hook  func()
}

func (a altered) Spec() *env.Spec {
	spec := *a.Game.Spec()
	if a.newer {
		spec.Version++
	}
	return &spec
}

func (a altered) NewState() env.State {
	if a.hook != nil {
		a.hook()
	}
	return a.Game.NewState()
}

func TestAWorkerWithOtherRulesIsRefusedAndAnotherDoesTheRun(t *testing.T) {
	t.Parallel()
	var lastSeen, told messages
	c, g := open(t, cluster.Config{Listen: "0", Notify: lastSeen.add}), toy.Nim(9)
	work(t, cluster.WorkerConfig{URL: c.URL(), Games: only(altered{Game: g, newer: true}), Notify: told.add})
	var run sync.WaitGroup
	run.Go(func() { assertRecordsAsHere(t, c, g, 10, players(t, g, "random")) })
	const reason = "under version 1 of its rules, and the worker has nim:stones=9 under version 2"
	lastSeen.await(t, reason)
	told.await(t, reason)
	lastSeen.await(t, "Waiting for workers")
	work(t, cluster.WorkerConfig{URL: c.URL(), Games: only(g)})
	run.Wait()
	workers := c.Workers()
	require.Len(t, workers, 2)
	assert.Contains(t, workers[0].Refused, reason)
	assert.Zero(t, workers[0].Jobs)
}

func TestAWorkerRefusesOtherFormatVersions(t *testing.T) {
	t.Parallel()
	var told messages
	c := listen(t)
	registry, err := connect(t, c.URL()).CreateKeyValue(t.Context(), jetstream.KeyValueConfig{Bucket: "gry", Storage: jetstream.MemoryStorage})
	require.NoError(t, err)
	work(t, cluster.WorkerConfig{URL: c.URL(), Notify: told.add})
	for _, format := range []string{"jobs", "trajectories", "checkpoint"} {
		versions := map[string]int{"jobs": formats.Jobs, "trajectories": formats.Trajectories, "checkpoint": formats.Checkpoint}
		versions[format] = 99
		info, err := json.Marshal(map[string]any{"versions": versions, "kind": "selfplay"})
		require.NoError(t, err)
		_, err = registry.Put(t.Context(), "run."+format, info)
		require.NoError(t, err)
	}
	for _, format := range []string{"jobs", "trajectories", "checkpoints"} {
		told.await(t, format+" of format version 99")
	}
}

func TestAPlanMakesAWorkerStartNoProgramAndOpenNoPath(t *testing.T) {
	t.Parallel()
	var lastSeen messages
	c, g := open(t, cluster.Config{Listen: "0", Notify: lastSeen.add}), game(t, "international")
	work(t, cluster.WorkerConfig{URL: c.URL()})
	dir := t.TempDir()
	marker, network := filepath.Join(dir, "started"), saveNetwork(t, g, dir)
	for id, reason := range map[string]string{
		fmt.Sprintf("hub:cmd=%q", "touch "+marker): "is not allowed here",
		fmt.Sprintf("net:path=%q", network):        "is no network's digest",
		network:                                    "unknown agent",
	} {
		run, err := recordjob.Begin(t.Context(), c, g, 0, recordjob.Openings{}, &roster.Roster{Names: []string{"x"}, IDs: []string{id}})
		require.NoError(t, err)
		lastSeen.await(t, reason)
		run.End()
	}
	assert.NoFileExists(t, marker)

	run, err := remote.Begin(t.Context(), c, remote.Plan{Kind: "selfplay", Settings: 0, Game: env.Identity{Name: fmt.Sprintf("skarbunek:scenario=%q", network)}})
	require.NoError(t, err)
	defer run.End()
	lastSeen.await(t, "lacks the text of its scenario")
}

func TestAgentsThatCannotTravelAreRefusedAtOnce(t *testing.T) {
	t.Parallel()
	c, g := listen(t), game(t, "checkers")
	withoutID := players(t, g, "net:path="+saveNetwork(t, g, t.TempDir()))[0]
	withoutID.ID = ""
	for _, player := range []selfplay.Player{withoutID, {Name: "scripted", Agent: agents.Random()}, {Name: "scan", ID: "hub:cmd=0123", Agent: agents.Random()}} {
		_, err := record(t, c, g, 1, []selfplay.Player{player})
		assert.ErrorContains(t, err, "cannot play on a cluster")
		assert.True(t, input.Caused(err))
		out := filepath.Join(t.TempDir(), "league")
		_, err = league.Run(t.Context(), league.Config{Game: g, Players: append(players(t, g, "random"), player), Games: 2, Cluster: c, Out: out})
		assert.ErrorContains(t, err, "cannot play on a cluster")
		assert.NoDirExists(t, out)
	}
}

func TestAJobIsTriedThreeTimes(t *testing.T) {
	t.Parallel()
	for failures, wanted := range map[int32]string{2: "", 3: "panic: out of order"} {
		var calls atomic.Int32
		c, g := listen(t), toy.Nim(9)
		work(t, cluster.WorkerConfig{URL: c.URL(), Games: only(altered{Game: g, hook: func() {
			if calls.Add(1) <= failures {
				panic("out of order")
			}
		}})})
		if _, err := record(t, c, g, 1, players(t, g, "random")); wanted == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, wanted)
		}
	}
}

func TestAJobThatNoWorkerSurvivesEndsTheRun(t *testing.T) {
	t.Parallel()
	c, g := listen(t), toy.Nim(9)
	failure := make(chan error)
	go func() {
		_, err := record(t, c, g, 1, players(t, g, "random"))
		failure <- err
	}()
	js := connect(t, c.URL())
	var consumer jetstream.Consumer
	require.Eventually(t, func() bool {
		name, err := js.StreamNameBySubject(t.Context(), "gry.*.jobs.*")
		if err == nil {
			consumer, err = js.Consumer(t.Context(), name, "workers")
		}
		return err == nil
	}, patience, 5*time.Millisecond)
	for range 10 {
		msg, err := consumer.Next()
		require.NoError(t, err)
		require.NoError(t, msg.Nak())
	}
	work(t, cluster.WorkerConfig{URL: c.URL(), Games: only(g)})
	assert.ErrorContains(t, <-failure, "delivered 10 times")
}

// stall has a worker start a run's one job and stick in it, until release is closed.
func stall(t *testing.T, c *cluster.Cluster, release chan struct{}) (starts *atomic.Int32, stop func(), run *sync.WaitGroup) {
	g, starts, run := toy.Nim(9), new(atomic.Int32), new(sync.WaitGroup)
	stop = work(t, cluster.WorkerConfig{URL: c.URL(), Workers: 2, Games: only(altered{Game: g, hook: func() {
		starts.Add(1)
		<-release
	}})})
	run.Go(func() { assertRecordsAsHere(t, c, g, 1, players(t, g, "random")) })
	require.Eventually(t, func() bool { return starts.Load() > 0 }, patience, 5*time.Millisecond)
	return starts, stop, run
}

func TestAJobMayOutlastTheDeadline(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	starts, _, run := stall(t, open(t, cluster.Config{Listen: "0", Deadline: 2 * time.Second}), release)
	time.Sleep(5 * time.Second)
	assert.EqualValues(t, 1, starts.Load(), "the other thread got the job too")
	close(release)
	run.Wait()
}

func TestALeavingWorkerGivesItsJobBack(t *testing.T) {
	t.Parallel()
	c, release := open(t, cluster.Config{Listen: "0", Deadline: time.Hour}), make(chan struct{})
	_, stop, run := stall(t, c, release)
	time.AfterFunc(500*time.Millisecond, func() { close(release) })
	stop()
	work(t, cluster.WorkerConfig{URL: c.URL(), Games: only(toy.Nim(9))})
	run.Wait()
	workers := c.Workers()
	assert.Equal(t, 1, workers[len(workers)-1].Jobs)
}

func TestAFileWithWrongChunksIsStoredAgain(t *testing.T) {
	t.Parallel()
	var lastSeen messages
	c, g := open(t, cluster.Config{Listen: "0", Notify: lastSeen.add}), game(t, "krol")
	var run sync.WaitGroup
	run.Go(func() { assertRecordsAsHere(t, c, g, 5, players(t, g, "random")) })
	lastSeen.await(t, "Waiting for workers")
	js := connect(t, c.URL())
	for _, name := range streams(t, js) {
		if bucket, ok := strings.CutPrefix(name, "OBJ_gry-files-"); ok {
			plan := must(must(js.ObjectStore(t.Context(), "gry-files-"+bucket)).GetInfo(t.Context(), "plan"))
			must(js.Publish(t.Context(), "$O."+plan.Bucket+".C."+plan.NUID, []byte("a chunk too many")))
			work(t, cluster.WorkerConfig{URL: c.URL()})
		}
	}
	run.Wait()
}

func TestAWorkerWaitsBehindAProxyThatHangsUp(t *testing.T) {
	t.Parallel()
	proxy := must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = proxy.Close() }()
	var told messages
	stop := work(t, cluster.WorkerConfig{URL: proxy.Addr().String(), Notify: told.add})
	defer stop()
	require.NoError(t, must(proxy.Accept()).Close())
	told.await(t, "Waiting for a NATS server")
	reset := must(proxy.Accept()).(*net.TCPConn)
	require.NoError(t, reset.SetLinger(0))
	require.NoError(t, reset.Close())
	require.NoError(t, must(proxy.Accept()).Close())
}

func TestAnInterruptedRunLeavesNothingAndCleaningUpSparesLiveRuns(t *testing.T) {
	t.Parallel()
	c, g := listen(t), toy.Nim(9)
	js := connect(t, c.URL())
	for _, name := range []string{"gry-jobs-AAAAAAAAAAAA", "gry-jobs-of-somebody-else"} {
		_, err := js.CreateStream(t.Context(), jetstream.StreamConfig{Name: name, Storage: jetstream.MemoryStorage})
		require.NoError(t, err)
	}
	living, err := remote.Begin(t.Context(), c, remote.Plan{Settings: 0})
	require.NoError(t, err)
	before := streams(t, js)
	assert.Len(t, before, 5)
	assert.NotContains(t, before, "gry-jobs-AAAAAAAAAAAA")

	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	_, err = selfplay.Record(ctx, selfplay.Config{Game: g, Players: players(t, g, "random"), Episodes: 5, Out: t.TempDir(), Cluster: c})
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.ElementsMatch(t, before, streams(t, js))
	living.End()
	assert.ElementsMatch(t, []string{"KV_gry", "gry-jobs-of-somebody-else"}, streams(t, js))
	registry, err := js.Stream(t.Context(), "KV_gry")
	require.NoError(t, err)
	assert.Zero(t, registry.CachedInfo().State.Msgs)
}

func TestAServerThatCannotServeSaysWhy(t *testing.T) {
	t.Parallel()
	_, err := cluster.Open(t.Context(), cluster.Config{URL: startServer(t, &server.Options{}).ClientURL()})
	assert.ErrorContains(t, err, "offers no JetStream")

	_, err = cluster.Open(t.Context(), cluster.Config{Listen: listen(t).URL()[len("nats://"):]})
	assert.ErrorContains(t, err, "listening on port")

	small := open(t, cluster.Config{URL: startServer(t, &server.Options{JetStream: true, JetStreamMaxStore: 1 << 19, JetStreamMaxMemory: 1 << 19}).ClientURL()})
	_, err = remote.Begin(t.Context(), small, remote.Plan{Settings: 0})
	assert.ErrorContains(t, err, "insufficient storage")
}
