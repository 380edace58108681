package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startTrio returns the servers of a cluster by name, and their URLs.
func startTrio(t *testing.T, settings string) (servers map[string]*natsServer, urls string) {
	routes := []string{freeAddress(t), freeAddress(t), freeAddress(t)}
	servers = map[string]*natsServer{}
	for i, route := range routes {
		name := fmt.Sprint("node", i)
		servers[name] = startNATS(t, fmt.Sprintf("server_name: %s\ncluster { name: trio, listen: %q, routes: [\"nats://%s\"] }\n%s",
			name, route, strings.Join(routes, `", "nats://`), settings))
		urls += "," + servers[name].url
	}
	return servers, urls[1:]
}

// assertRecordsThrough has a worker join as the coordinator tells it to, and checks what the run reserves until then.
func assertRecordsThrough(t *testing.T, url string, replicas int, flags ...string) {
	const recording = "selfplay checkers --agent random --episodes 3 --out"
	local, shared := t.TempDir(), t.TempDir()
	succeed(t, recording, local)
	coordinator := startGry(t, recording, append([]string{shared, "--nats", url}, flags...)...)
	coordinator.await("Waiting for workers")

	conn, err := nats.Connect(url)
	require.NoError(t, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	require.NoError(t, err)
	var reserved int64
	for info := range js.ListStreams(t.Context()).Info() {
		reserved += info.Config.MaxBytes
		assert.Equal(t, []any{replicas, jetstream.FileStorage}, []any{info.Config.Replicas, info.Config.Storage}, info.Config.Name)
	}
	assert.EqualValues(t, 1<<20, reserved)

	worker := startGry(t, coordinator.await(`Add a worker with: gry (.*)\n`), "--workers", "1")
	defer worker.kill()
	coordinator.result()
	assert.NotContains(t, coordinator.stderr.String(), "replica")
	assert.Equal(t, succeed(t, "verify", local)["digest"], succeed(t, "verify", shared)["digest"])
}

func TestANamedLeafNodeIsNoCluster(t *testing.T) {
	t.Parallel()
	port := freeAddress(t)
	startNATS(t, fmt.Sprintf("server_name: hub\nleafnodes { listen: %q }", port))
	for name, domain := range map[string]string{"plain": "", "edge": "domain: edge"} {
		leaf := startNATS(t, fmt.Sprintf("server_name: %s\nleafnodes { remotes: [{url: \"nats://%s\"}] }", name, port), domain)
		assertRecordsThrough(t, leaf.url, 1)
	}
}

func TestAnAccountOfAThousandMegabytesOnThreeServers(t *testing.T) {
	t.Parallel()
	_, urls := startTrio(t, "accounts { lab { users: [{user: u, password: p}], jetstream { max_file: 1000MB } } }\nno_auth_user: u")
	assertRecordsThrough(t, urls, 2, "--replicas", "2")
	assertRecordsThrough(t, urls, 3)
}

func TestAServerThatLimitsPendingAcknowledgements(t *testing.T) {
	t.Parallel()
	url := startNATS(t, "", "limits { max_ack_pending: 1000 }").url
	assertRecordsThrough(t, url, 1)
	refuse(t, "selfplay checkers --agent random --replicas 3 --nats "+url+" --out "+t.TempDir(), "is a single server")
}
