package cluster_test

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/selfplay/cluster"
)

func configured(t *testing.T, settings string) *server.Server {
	path := filepath.Join(t.TempDir(), "nats.conf")
	require.NoError(t, os.WriteFile(path, []byte(settings), 0o600))
	options, err := server.ProcessConfigFile(path)
	require.NoError(t, err)
	return startServer(t, options)
}

func freeAddress(t *testing.T) string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	require.NoError(t, listener.Close())
	return listener.Addr().String()
}

// clustered returns once all the servers have met.
func clustered(t *testing.T, count int, settings string) (servers []*server.Server) {
	var routes []string
	for range count {
		routes = append(routes, freeAddress(t))
	}
	for i, route := range routes {
		servers = append(servers, configured(t, fmt.Sprintf("server_name: node%d\ncluster { name: all, listen: %q, routes: [\"nats://%s\"] }\n%s",
			i, route, strings.Join(routes, `", "nats://`), settings)))
	}
	require.Eventually(t, func() bool {
		for _, s := range servers {
			if len(s.JetStreamClusterPeers()) == count {
				return true
			}
		}
		return false
	}, patience, 10*time.Millisecond)
	return servers
}

// accounts gives each account a user of its name.
func accounts(limits map[string]string) string {
	text := "accounts {\n"
	for name, settings := range limits {
		text += fmt.Sprintf("%s { users: [{user: %s, password: p}], jetstream { %s } }\n", name, name, settings)
	}
	return text + "}\n"
}

func as(user string, s *server.Server) string { return "nats://" + user + ":p@" + s.Addr().String() }

// setUp is a way to use some servers, and what must come of it.
type setUp struct {
	cluster.Config
	// worker is the coordinator's URL and domain, unless set.
	worker cluster.WorkerConfig
	// jobBytes is by default enough to make each stream grow.
	jobBytes int

	replicas        int
	storage         jetstream.StorageType
	notice, refusal string
}

// tryAll does not wait for a turn, since the set-ups mostly wait for servers.
func tryAll(t *testing.T, setUps map[string]setUp) {
	var all sync.WaitGroup
	for name, s := range setUps {
		all.Go(func() { t.Run(name, s.try) })
	}
	all.Wait()
}

func (s setUp) try(t *testing.T) {
	var told messages
	s.Notify = told.add
	err := s.run(t)
	if s.refusal != "" {
		require.ErrorContains(t, err, s.refusal)
		assert.True(t, input.Caused(err), err)
		return
	}
	require.NoError(t, err)
	told.await(t, s.notice)
	assert.Equal(t, strings.HasPrefix(s.notice, "Streams have"), strings.Contains(told.String(), "Streams have"), told.String())
}

func (s setUp) run(t *testing.T) error {
	c, err := cluster.Open(t.Context(), s.Config)
	if err != nil {
		return err
	}
	t.Cleanup(c.Close)
	shared := noise(200 << 10)
	run, err := beginEcho(t, c, shared)
	if err != nil {
		return err
	}
	s.worker.URL, s.worker.Domain, s.worker.Workers = cmp.Or(s.worker.URL, s.URL), cmp.Or(s.worker.Domain, s.Domain), 3
	work(t, echoWorker(s.worker, nil))
	var jobs errgroup.Group
	for i := range 3 {
		jobs.Go(func() error { return echo(t, run, noise(cmp.Or(s.jobBytes, 600<<10)>>i), shared) })
	}
	if err := jobs.Wait(); err != nil {
		return err
	}
	js := connect(t, s.URL)
	if s.Domain != "" {
		js = must(jetstream.NewWithDomain(js.Conn(), s.Domain))
	}
	checked := 0
	for info := range js.ListStreams(t.Context()).Info() {
		if info.Config.Name != "KV_gry" {
			assert.Equal(t, []any{max(s.replicas, 1), s.storage}, []any{info.Config.Replicas, info.Config.Storage}, info.Config.Name)
			checked++
		}
	}
	assert.Equal(t, 3, checked)
	return nil
}

func TestEachLimitOfOneServerIsMetOrNamed(t *testing.T) {
	t.Parallel()
	s := configured(t, "jetstream { limits { max_ack_pending: 1000, duplicate_window: 1s, max_request_batch: 1 } }\n"+accounts(map[string]string{
		"plain": "", "single": "", "acks": "max_ack_pending: 2", "consumers": "max_consumers: 1", "memory": "max_file: 0",
		"required": "max_bytes_required: true, max_streams: 4", "streams": "max_streams: 3",
		"tight": "max_file: 1280KB, max_mem: 0", "small": "max_file: 2MB, max_mem: 0", "tiny": "max_file: 500KB, max_mem: 0",
		"weights": "max_file: 1MB, max_mem: 0", "each": "disk_max_stream_bytes: 1300KB",
		"eachOne": "disk_max_stream_bytes: 700KB", "eachSmall": "disk_max_stream_bytes: 512KB",
	}))
	user := func(name string) cluster.Config { return cluster.Config{URL: as(name, s)} }
	alone := func(settings string) cluster.Config { return cluster.Config{URL: configured(t, settings).ClientURL()} }
	permitted := func(subjects string) cluster.Config {
		return cluster.Config{URL: as("u", configured(t, fmt.Sprintf(
			"jetstream {}\nauthorization { users: [{user: u, password: p, permissions { publish: [%s], subscribe: [\"gry.>\", \"_INBOX.>\"] }}] }", subjects)))}
	}
	tryAll(t, map[string]setUp{
		"the server's limits":     {Config: user("plain")},
		"max_ack_pending":         {Config: user("acks"), notice: "Only 2 of the workers' 3 threads"},
		"max_consumers":           {Config: user("consumers")},
		"max_bytes_required":      {Config: user("required")},
		"an account of memory":    {Config: user("memory"), storage: jetstream.MemoryStorage, notice: "Streams have 1 replica in memory"},
		"a server of memory":      {Config: alone("jetstream { max_file_store: 0 }"), storage: jetstream.MemoryStorage, notice: "Streams have 1 replica in memory"},
		"no room to grow":         {Config: user("tight"), jobBytes: 200 << 10},
		"room for one in a store": {Config: user("each")},
		"enough permissions":      {Config: permitted(`"gry.>", "$JS.>", "$KV.gry.>", "$O.>", "_INBOX.>"`)},

		"no room for a job":       {Config: user("small"), jobBytes: 2 << 20, refusal: "MiB of jobs and results: raise the account's max_file"},
		"no room for the weights": {Config: user("weights"), refusal: "cannot store the weights on JetStream: the run's streams need 1.0 MiB"},
		"no room for a run":       {Config: user("tiny"), refusal: "raise the account's max_file"},
		"disk_max_stream_bytes":   {Config: user("eachSmall"), refusal: "disk_max_stream_bytes"},
		"no room for its result":  {Config: user("eachOne"), refusal: "no room for 1.2 MiB of jobs and results: raise the account's disk_max_stream_bytes"},
		"max_streams":             {Config: user("streams"), refusal: "max_streams to allow 3 streams for each run"},
		"three replicas":          {Config: cluster.Config{URL: as("single", s), Replicas: 3}, refusal: "is a single server"},
		"max_payload":             {Config: alone("jetstream {}\nmax_payload: 512"), refusal: "raise its max_payload to 1024"},
		"max_subscriptions":       {Config: alone("jetstream {}\nmax_subscriptions: 1"), refusal: "raise max_subscriptions"},
		"too few permissions":     {Config: permitted(`"gry.>", "$JS.>"`), refusal: "permissions must allow"},
	})
}

func TestEachLimitOfAClusterIsMetOrNamed(t *testing.T) {
	t.Parallel()
	servers := clustered(t, 3, "jetstream {}\n"+accounts(map[string]string{
		"plain": "", "two": "", "five": "", "memory": "max_file: 0", "small": "max_file: 3MB, max_mem: 0", "insisting": "max_file: 3MB, max_mem: 0", "r1": "", "r3": "",
	}))
	for _, s := range servers {
		for _, name := range []string{"r1", "r3"} { // a configuration file cannot give tiers
			tiers := map[string]server.JetStreamAccountLimits{strings.ToUpper(name): {MaxStore: 10 << 20, MaxBytesRequired: true}}
			require.NoError(t, must(s.LookupAccount(name)).UpdateJetStreamLimits(tiers))
		}
	}
	user := func(name string, replicas int) cluster.Config {
		return cluster.Config{URL: as(name, servers[0]), Replicas: replicas}
	}
	const one = "Streams have 1 replica in files. For 3 replicas in files: "
	tryAll(t, map[string]setUp{
		"no limit":             {Config: user("plain", 0), replicas: 3},
		"two replicas":         {Config: user("two", 2), replicas: 2},
		"an account of memory": {Config: user("memory", 0), replicas: 3, storage: jetstream.MemoryStorage, notice: "Streams have 3 replicas in memory"},
		"room for one replica": {Config: user("small", 0), jobBytes: 1, notice: one + "raise the account's max_file"},
		"the tier R1 alone":    {Config: user("r1", 0), notice: one + "the account has no tier"},
		"the tier R3 alone":    {Config: user("r3", 0), replicas: 3},

		"no room for three": {Config: user("insisting", 3), refusal: "or ask for fewer replicas"},
		"five replicas":     {Config: user("five", 5), refusal: "too few servers"},
	})
}

func TestAClusterThatCannotHoldThreeReplicasHasOne(t *testing.T) {
	t.Parallel()
	const one = "Streams have 1 replica in files"
	tryAll(t, map[string]setUp{
		"two servers":   {Config: cluster.Config{URL: clustered(t, 2, "jetstream {}")[0].ClientURL()}, notice: one},
		"max_ha_assets": {Config: cluster.Config{URL: clustered(t, 3, "jetstream { limits { max_ha_assets: 2 } }")[0].ClientURL()}, notice: one},
	})
}

func TestLeafNodesWithAndWithoutAJetStream(t *testing.T) {
	t.Parallel()
	port := freeAddress(t)
	users := map[string]string{"own": "", "across": "", "without": "", "mapped": "", "none": "", "wrong": ""}
	hub := configured(t, fmt.Sprintf("server_name: hub\njetstream { domain: hub }\nleafnodes { listen: %q }\n%s", port, accounts(users)))
	leaf := func(user, settings string) string {
		s := configured(t, fmt.Sprintf("server_name: %s\nleafnodes { remotes: [{url: \"nats://%s:p@%s\"}] }\n%s", user, user, port, settings))
		require.Eventually(t, func() bool { return s.GlobalAccount().SubscriptionInterest("$JS.hub.API.INFO") }, patience, 5*time.Millisecond)
		return s.ClientURL()
	}
	tryAll(t, map[string]setUp{
		"its own":           {Config: cluster.Config{URL: leaf("own", "jetstream { domain: edge }")}, worker: cluster.WorkerConfig{URL: as("own", hub), Domain: "edge"}},
		"the hub's":         {Config: cluster.Config{URL: as("across", hub)}, worker: cluster.WorkerConfig{URL: leaf("across", "jetstream {}"), Domain: "hub"}},
		"none of its own":   {Config: cluster.Config{URL: leaf("without", ""), Domain: "hub"}},
		"default_js_domain": {Config: cluster.Config{URL: leaf("mapped", `default_js_domain { "$G": hub }`)}},

		"no domain":      {Config: cluster.Config{URL: leaf("none", "")}, refusal: "--nats-domain"},
		"a wrong domain": {Config: cluster.Config{URL: leaf("wrong", ""), Domain: "hob"}, refusal: `no JetStream of the domain "hob"`},
	})
}

func TestTheRegistryGrowsWhenItIsFull(t *testing.T) {
	t.Parallel()
	c := listen(t)
	first, err := beginEcho(t, c, nil)
	require.NoError(t, err)
	first.End()
	js := connect(t, c.URL())
	for size, key := 1<<17, 0; size > 0; key++ {
		if _, err := js.Publish(t.Context(), fmt.Sprint("$KV.gry.other.", key), make([]byte, size)); err != nil {
			size /= 2
		}
	}
	_, err = beginEcho(t, c, nil)
	require.NoError(t, err)
	assert.EqualValues(t, 512<<10, must(js.Stream(t.Context(), "KV_gry")).CachedInfo().Config.MaxBytes)
}
