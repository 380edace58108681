// Package link connects to NATS, or runs a server in this process. No message
// or error of it holds a secret.
package link

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gry/gry/internal/input"
)

const (
	reconnectWait = 500 * time.Millisecond
	pingInterval  = 10 * time.Second
	// warnEvery is how often a persistent error is reported.
	warnEvery = 30 * time.Second
)

// Link is a connection that outlasts the loss of its server.
type Link struct {
	*nats.Conn
	JS jetstream.JetStream
	// URL is what workers connect to.
	URL string
	// Domain is that of the JetStream, if it has one.
	Domain string
	// Replicas is the user's choice for every stream, or 0.
	Replicas int

	// storages is memory alone for a server in this process, which no run outlives.
	storages  []jetstream.StorageType
	peerWaits atomic.Int64

	notify     func(string)
	closed     chan struct{}
	stopServer func()

	mutex       sync.Mutex
	lastWarning time.Time
	lastNotice  string
	// epoch is the connection epoch: it ends whenever the connection is lost or regained.
	epoch    context.Context
	endEpoch context.CancelFunc
	// permitted ends when the server denies this user something, and is then replaced.
	permitted context.Context
	deny      context.CancelCauseFunc
}

// Dial connects to the servers in urls. If keepTrying, it waits for one to start.
func Dial(ctx context.Context, urls string, secrets Secrets, keepTrying bool, notify func(string)) (*Link, error) {
	public, login, err := splitURLs(urls)
	if err != nil {
		return nil, err
	}
	options, err := secrets.clientOptions(login)
	if err != nil {
		return nil, err
	}
	l := &Link{URL: public, storages: []jetstream.StorageType{jetstream.FileStorage, jetstream.MemoryStorage}, notify: notify, stopServer: func() {}}
	for attempt := 0; ; attempt++ {
		err := l.connect(public, options...)
		switch {
		case err == nil:
			return l, nil
		case !unreachable(err):
			return nil, input.Errorf("cannot connect to %s: %w", public, Explain(err))
		case !keepTrying:
			return nil, fmt.Errorf("cannot reach a NATS server at %s: %w", public, err)
		case attempt == 0:
			notify(fmt.Sprintf("Waiting for a NATS server at %s (%v).", public, err))
		}
		if err := Sleep(ctx, reconnectWait); err != nil {
			return nil, err
		}
	}
}

// unreachable tells a server that may yet start from one that has turned this client away.
func unreachable(err error) bool {
	// A tunnel or a proxy with nothing behind it accepts, and then hangs up or resets.
	// Each system numbers those errors in its own way, but only a TLS alert has another Op.
	if failed := new(net.OpError); errors.As(err, &failed) {
		return slices.Contains([]string{"dial", "read", "write"}, failed.Op)
	}
	return errors.Is(err, nats.ErrNoServers) || errors.Is(err, io.EOF)
}

func (l *Link) connect(url string, options ...nats.Option) (err error) {
	closed := make(chan struct{})
	l.newEpoch()
	l.permitted, l.deny = context.WithCancelCause(context.Background())
	l.Conn, err = nats.Connect(url, append(options,
		nats.Name("gry"), nats.Timeout(Timeout), nats.MaxReconnects(-1), nats.ReconnectWait(reconnectWait), nats.PingInterval(pingInterval),
		nats.ReconnectBufSize(-1), // every sender tries again, and knows best whether that still makes sense
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			l.newEpoch()
			if err != nil {
				l.notify("Lost the NATS server; waiting for it.")
			}
		}),
		nats.ReconnectHandler(func(*nats.Conn) {
			l.newEpoch()
			l.notify("Connected to NATS again.")
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { l.trouble(err) }),
		nats.ClosedHandler(func(*nats.Conn) { close(closed) }),
	)...)
	if err == nil {
		l.closed = closed
	}
	return err
}

func (l *Link) newEpoch() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.endEpoch != nil {
		l.endEpoch()
	}
	l.epoch, l.endEpoch = context.WithCancel(context.Background())
}

// Within limits a request to a time, and to the present connection, without which no answer can come.
func (l *Link) Within(ctx context.Context, limit time.Duration, request func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	l.mutex.Lock()
	epoch := l.epoch
	l.mutex.Unlock()
	defer context.AfterFunc(epoch, cancel)()
	err := request(limited)
	if errors.Is(err, context.Canceled) && ctx.Err() == nil {
		return nats.ErrDisconnected
	}
	return err
}

// Close ends the connection, and the server if it is this process's.
func (l *Link) Close() {
	_ = l.FlushTimeout(time.Second) // the last acknowledgements only save others a wait
	l.Conn.Close()
	<-l.closed
	l.stopServer()
}

// Closed is closed when the connection has ended for good; Err then says why.
func (l *Link) Closed() <-chan struct{} { return l.closed }

// Err is the reason for Closed.
func (l *Link) Err() error {
	if err := l.LastError(); err != nil {
		return fmt.Errorf("the connection to NATS has ended: %w", Explain(err))
	}
	return errors.New("the connection to NATS is closed")
}

// Notify tells the user of an event.
func (l *Link) Notify(format string, args ...any) { l.notify(fmt.Sprintf(format, args...)) }

// notifyOnce does not repeat itself for each stream and run.
func (l *Link) notifyOnce(message string) {
	l.mutex.Lock()
	repeated := message == l.lastNotice
	l.lastNotice = message
	l.mutex.Unlock()
	if !repeated {
		l.notify(message)
	}
}

// Warn reports, at a limited rate, an error after which the caller retries.
func (l *Link) Warn(err error) {
	if err == nil || errors.Is(err, context.Canceled) || !l.IsConnected() {
		return
	}
	l.mutex.Lock()
	due := time.Since(l.lastWarning) >= warnEvery
	if due {
		l.lastWarning = time.Now()
	}
	l.mutex.Unlock()
	if due {
		l.Notify("Trouble with NATS, trying again: %v.", Explain(err))
	}
}
