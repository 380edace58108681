// Package queue lays runs out on JetStream, for coordinators and workers.
//
// A run has a work queue of jobs, an object store of files, and one of blobs:
// the jobs and results too large for a message. A result is a request to the
// coordinator, and the worker acknowledges its job only after the reply. One
// key-value bucket, whose keys expire, lists all runs and their workers.
//
// The coordinator holds all that it has put there, and puts back what goes
// missing. So NATS may lose anything, and it costs only time.
package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gry/gry/internal/formats"
	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/selfplay/cluster/internal/link"
)

// The limits of one run on the server.
const (
	// firstBytes is what a stream reserves until it proves too small.
	firstBytes     = 256 << 10
	maxQueued      = 2 * remote.MaxJobs
	maxQueuedBytes = 64 << 20
	maxBlobBytes   = 256 << 20
	blobTTL        = 10 * time.Minute
)

const (
	// Poll is how often the registry is read, and renew how often its keys are written again.
	Poll  = 500 * time.Millisecond
	renew = 3 * time.Second
	// Lease is how long a key outlives its writer.
	Lease = 15 * time.Second

	consumerName = "workers"
	planFile     = "plan"
)

// The headers of jobs and results.
const (
	headerJob    = "Gry-Job"
	headerWorker = "Gry-Worker"
	headerSteps  = "Gry-Steps"
	// headerBlob names the object that holds the body.
	headerBlob = "Gry-Parcel"
	// headerFailed says that the body is an error's text, and whether the user's input caused it.
	headerFailed = "Gry-Failed"
	// headerDropped makes a message a report that the job is off the queue, and not done.
	headerDropped = "Gry-Dropped"
	// headerCopy marks a straggler's copy, and the report that one was dropped.
	headerCopy = "Gry-Copy"
	// headerRoom makes a message a report that the blobs' store had no room for so many bytes.
	headerRoom = "Gry-Room"
	// headerDamaged makes a message a report: the body names a file, and this its damaged version.
	headerDamaged = "Gry-Damaged"
)

// ID names one coordinator's run. A resumed run has a new one.
type ID string

func newID() ID { return ID(rand.Text()[:12]) }

var streamName = regexp.MustCompile(`^(?:gry-jobs|OBJ_gry-files|OBJ_gry-parcels)-([A-Z2-7]{12})$`)

func (id ID) jobs() string  { return "gry-jobs-" + string(id) }
func (id ID) files() string { return "gry-files-" + string(id) }

// blobs keeps the stream name that released workers and coordinators know.
func (id ID) blobs() string { return "gry-parcels-" + string(id) }

func (id ID) jobSubjects() string { return "gry." + string(id) + ".jobs." }
func (id ID) results() string     { return "gry." + string(id) + ".results" }
func (id ID) ended() string       { return "gry." + string(id) + ".ended" }
func (id ID) done() string        { return "gry." + string(id) + ".done" }

func (id ID) jobSubject(job uint64) string { return id.jobSubjects() + strconv.FormatUint(job, 10) }

func (id ID) copySubject(job uint64, n int) string { return id.jobSubject(job) + "-" + strconv.Itoa(n) }

const runKeys = "run."

func (id ID) key() string        { return runKeys + string(id) }
func (id ID) workerKeys() string { return "worker." + string(id) + "." }

func objectStream(bucket string) string { return "OBJ_" + bucket }

// remove deletes the run's streams.
func (id ID) remove(ctx context.Context, l *link.Link) (failure error) {
	for _, name := range []string{id.jobs(), objectStream(id.files()), objectStream(id.blobs())} {
		if err := l.JS.DeleteStream(ctx, name); !errors.Is(err, jetstream.ErrStreamNotFound) {
			failure = cmp.Or(failure, err)
		}
	}
	return failure
}

// RunInfo announces a run. It and workerInfo are JSON, which every version can read.
type RunInfo struct {
	Versions Versions `json:"versions"`
	Kind     string   `json:"kind"`
	Game     string   `json:"game"`
}

// workerInfo is a worker's entry for one run.
type workerInfo struct {
	Threads int    `json:"threads"`
	Refusal string `json:"refusal,omitempty"`
}

// Versions are those of the formats that cross the network.
type Versions struct {
	Jobs         int `json:"jobs"`
	Trajectories int `json:"trajectories"`
	Checkpoint   int `json:"checkpoint"`
}

var ownVersions = Versions{formats.Jobs, formats.Trajectories, formats.Checkpoint}

// Check refuses a run whose versions are not this program's.
func (v Versions) Check() error {
	for _, format := range []struct {
		name        string
		run, worker int
	}{
		{"jobs", v.Jobs, ownVersions.Jobs},
		{"trajectories", v.Trajectories, ownVersions.Trajectories},
		{"checkpoints", v.Checkpoint, ownVersions.Checkpoint},
	} {
		if format.run != format.worker {
			return fmt.Errorf("the run has %s of format version %d, and the worker of version %d; use one release of gry for both", format.name, format.run, format.worker)
		}
	}
	return nil
}
