package link

import (
	"context"
	"fmt"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gry/gry/internal/input"
)

// MaxReplicas is the most that JetStream allows.
const MaxReplicas = 5

// Placement is how a stream is stored.
type Placement struct {
	Replicas int
	Storage  jetstream.StorageType
}

func (p Placement) String() string {
	replicas, storage := "1 replica", "files"
	if p.Replicas > 1 {
		replicas = fmt.Sprint(p.Replicas, " replicas")
	}
	if p.Storage == jetstream.MemoryStorage {
		storage = "memory"
	}
	return replicas + " in " + storage
}

// Refusals are the placements that have failed so far. They let a Place that was cut
// short go on where it was, so that its streams do not end up with different ones.
type Refusals map[Placement]error

// Place calls create with one placement after another, until no limit refuses:
// three replicas before one, and files before memory. It has to try, since a
// client cannot read a server's limits, and a leaf node has a cluster's name
// whether or not its JetStream has other servers.
func (l *Link) Place(ctx context.Context, refused Refusals, create func(Placement) error) error {
	var first string
	var reasons []string
	var refusal error
	for _, replicas := range l.replicaCounts() {
		for _, storage := range l.storages {
			p := Placement{replicas, storage}
			err := refused[p]
			if err == nil {
				err = l.awaitPeers(ctx, func() error { return create(p) })
			}
			if !Limited(err) {
				if err == nil && first != "" {
					l.notifyOnce(fmt.Sprintf("Streams have %v. For %s.", p, first))
				}
				return err
			}
			refused[p] = err
			reason := fmt.Sprintf("%v: %v", p, Explain(err))
			if refusal != nil && (hasCode(err, codeNoTier) || hasCode(err, codeNotClustered)) {
				break // the earlier refusal tells more
			}
			if storage == l.storages[0] {
				reasons = nil
			}
			refusal, reasons = err, append(reasons, reason)
			if hasCode(err, codeNotClustered) {
				break // and nothing is lost that the user could have had
			}
			if first == "" {
				first = reason
			}
			if !lacksStorage(err) {
				break
			}
		}
	}
	clear(refused) // there may be room the next time
	text := "for " + strings.Join(reasons, "; for ")
	if l.Replicas > 1 {
		text += "; or ask for fewer replicas"
	} else if hasCode(refusal, codeNoTier) {
		text += "; give --replicas for a tier that it has"
	}
	return input.Errorf("%w", explained{refusal, text})
}

func (l *Link) replicaCounts() []int {
	switch {
	case l.Replicas > 0:
		return []int{l.Replicas}
	case l.ConnectedClusterName() == "" && l.Domain == "":
		return []int{1}
	}
	return []int{3, 1}
}

// lacksStorage reports whether the other kind of storage might do.
func lacksStorage(err error) bool {
	switch code, description := answer(err); code {
	case codeNoStorage, codeNoMemory, codeAccountFull, codeMaxStreamBytes:
		return true
	case codeNoPeers:
		return strings.Contains(description, "storage")
	}
	return false
}

// awaitPeers gives servers that have just met the time to learn of each other's room, once for a link.
func (l *Link) awaitPeers(ctx context.Context, create func() error) error {
	const tries = 8
	for {
		err := create()
		if !hasCode(err, codeNoPeers) || l.peerWaits.Add(1) > tries {
			return err
		}
		if err := Sleep(ctx, RetryDelay); err != nil {
			return err
		}
	}
}
