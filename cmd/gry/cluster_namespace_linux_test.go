package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// What a packetLine does in each direction.
const (
	packetDelay = 10 * time.Millisecond
	packetLoss  = 0.02
)

// packetLine carries IP packets between network namespaces. It does the work of netem, which some kernels lack.
type packetLine struct {
	down atomic.Bool
	lost atomic.Int64
}

func shell(t *testing.T, format string, args ...any) {
	output, err := exec.Command("sh", "-ec", fmt.Sprintf(format, args...)).CombinedOutput()
	require.NoError(t, err, string(output))
}

func openTUN(t *testing.T, name string) *os.File {
	fd, err := unix.Open("/dev/net/tun", unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	require.NoError(t, err)
	request, err := unix.NewIfreq(name)
	require.NoError(t, err)
	request.SetUint16(unix.IFF_TUN | unix.IFF_NO_PI)
	require.NoError(t, unix.IoctlIfreq(fd, unix.TUNSETIFF, request))
	device := os.NewFile(uintptr(fd), name)
	t.Cleanup(func() { _ = device.Close() })
	return device
}

// attach makes the line the only way out of a process's namespace. No two hosts may have one number.
func (l *packetLine) attach(t *testing.T, p *process, host int) {
	near, far := openTUN(t, fmt.Sprint("near", host)), openTUN(t, fmt.Sprint("far", host))
	go l.carry(near, far, rand.New(rand.NewPCG(uint64(host), 0)))
	go l.carry(far, near, rand.New(rand.NewPCG(uint64(host), 1)))
	shell(t, `ip link set near%[1]d up; ip route add 10.0.1.%[1]d dev near%[1]d; ip link set far%[1]d netns %[2]d
		nsenter -t %[2]d -n sh -ec 'ip address add 10.0.1.%[1]d/16 dev far%[1]d; ip link set far%[1]d up'`, host, p.Process.Pid)
}

// carry gives each packet a timer of its own, so that some overtake others.
func (l *packetLine) carry(from, to *os.File, random *rand.Rand) {
	for {
		packet := make([]byte, 1500)
		n, err := from.Read(packet)
		switch {
		case err != nil:
			return
		case l.down.Load():
		case random.Float64() < packetLoss:
			l.lost.Add(1)
		default:
			time.AfterFunc(packetDelay+time.Duration(random.Int64N(int64(packetDelay/10))), func() { _, _ = to.Write(packet[:n]) })
		}
	}
}

func (l *packetLine) partition() (heal func()) {
	l.down.Store(true)
	return func() { l.down.Store(false) }
}

// isolated reports whether the test is in a network namespace of its own. If not, it has run it again in one.
func isolated(t *testing.T) bool {
	if os.Getenv("GRY_TEST_AS") == "router" {
		return true
	}
	// The root of a user namespace needs no privileges, and no process outlives a PID namespace.
	unshare := []string{"unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"}
	probe := exec.Command(unshare[0], append(unshare[1:], "sh", "-c", "command -v nsenter >/dev/null && ip tuntap add mode tun")...)
	if output, err := probe.CombinedOutput(); err != nil {
		reason := fmt.Sprintf("it needs user namespaces, /dev/net/tun, iproute2 and util-linux: %v: %s", err, output)
		require.Empty(t, os.Getenv("GRY_REQUIRE_NAMESPACES"), reason)
		t.Skip(reason)
	}
	inner := spawnUnder(t, unshare, "router", "-test.v", "-test.run", "^"+t.Name()+"$")
	status := inner.status()
	t.Log(inner.stdout.String())
	require.Zero(t, status)
	require.Contains(t, inner.stdout.String(), "--- PASS: "+t.Name())
	return false
}

func TestWorkersInNetworkNamespacesOutlastDelayLossAndAPartition(t *testing.T) {
	t.Parallel()
	if !isolated(t) {
		return
	}
	shell(t, "ip link set lo up; ip address add 10.0.0.1 dev lo")
	recording, league, training := shortRuns(t)
	var hosts atomic.Int32
	var all sync.WaitGroup // they mostly wait
	for name, run := range map[string]shortRun{"a recording": recording, "a league": league, "training": training} {
		all.Go(func() {
			t.Run(name, func(t *testing.T) {
				server := startNATSAt(t, fmt.Sprint("10.0.0.1:", 4000+hosts.Add(1)), "")
				var line packetLine
				for range 2 {
					worker := spawnUnder(t, []string{"unshare", "--net"}, "gry", "worker", "--workers", "1", "--nats", server.url)
					worker.await("Waiting for a NATS server")
					line.attach(t, worker, int(hosts.Add(1)))
				}
				run.assertOutlasts(t, server, server.url, line.partition)
				assert.Positive(t, line.lost.Load())
				t.Logf("%d packets were lost by chance", line.lost.Load())
			})
		})
	}
	all.Wait()
}
