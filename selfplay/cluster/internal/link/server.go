package link

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gry/gry/internal/hostport"
	"github.com/gry/gry/internal/input"
)

// maxMemory only caps the sum of the streams' own limits; nothing is set aside.
const maxMemory = 16 << 30

// Listen starts a server in this process, and connects to it.
func Listen(address string, secrets Secrets, notify func(string)) (_ *Link, err error) {
	options, err := serverOptions(address, secrets)
	if err != nil {
		return nil, err
	}
	// JetStream wants a folder even when every stream is in memory.
	if options.StoreDir, err = os.MkdirTemp("", "gry-nats-"); err != nil {
		return nil, err
	}
	s, err := start(options)
	l := &Link{storages: []jetstream.StorageType{jetstream.MemoryStorage}, notify: notify, stopServer: func() {
		if s != nil {
			s.Shutdown()
			s.WaitForShutdown()
		}
		_ = os.RemoveAll(options.StoreDir)
	}}
	if err == nil {
		l.URL = publicURL(options, s.Addr().(*net.TCPAddr))
		err = l.connect("", nats.InProcessServer(s), nats.Token(secrets.Token))
	}
	if err != nil {
		l.stopServer()
		return nil, fmt.Errorf("cannot run a NATS server on %s: %w", address, err)
	}
	return l, nil
}

func serverOptions(address string, secrets Secrets) (_ *server.Options, err error) {
	host, port, ok := hostport.Split(address)
	if !ok {
		return nil, input.Errorf("the address to listen on has the form PORT or HOST:PORT, such as 4222 or 0.0.0.0:4222")
	}
	switch ip, _ := netip.ParseAddr(host); {
	case secrets.Credentials != "":
		return nil, input.Errorf("a credentials file is for an existing NATS server; gry's own takes a token")
	case !ip.IsLoopback() && secrets.Token == "":
		return nil, input.Errorf("other machines can reach %s, so the server needs a token: put a long random text in GRY_NATS_TOKEN, here and for each worker", host)
	case secrets.TLSCA != "" && secrets.TLSCert == "":
		return nil, input.Errorf("a server with TLS needs its certificate and key")
	}
	options := &server.Options{
		Host: host, Port: cmp.Or(port, server.RANDOM_PORT), Authorization: secrets.Token,
		JetStream: true, JetStreamMaxMemory: maxMemory, NoSigs: true, NoLog: true,
	}
	if options.TLSConfig, err = secrets.tlsConfig(); err == nil && secrets.TLSCA != "" {
		options.TLSConfig.ClientCAs, options.TLSConfig.ClientAuth, options.TLSVerify = options.TLSConfig.RootCAs, tls.RequireAndVerifyClientCert, true
	}
	return options, err
}

func start(options *server.Options) (*server.Server, error) {
	s, err := server.NewServer(options)
	if err != nil {
		return nil, err
	}
	failure := make(failureLog, 1)
	s.SetLogger(failure, false, false)
	s.Start()
	select {
	case err := <-failure:
		return s, err
	default:
	}
	if !s.ReadyForConnections(10 * time.Second) {
		return s, errors.New("it did not start")
	}
	return s, nil
}

func publicURL(options *server.Options, bound *net.TCPAddr) string {
	scheme, host := "nats://", options.Host
	if options.TLSConfig != nil {
		scheme = "tls://"
	}
	if name, err := os.Hostname(); err == nil && bound.IP.IsUnspecified() {
		host = name
	}
	return scheme + net.JoinHostPort(host, strconv.Itoa(bound.Port))
}

// failureLog keeps the server's first fatal error, and nothing else that it says.
type failureLog chan error

func (f failureLog) Fatalf(format string, args ...any) {
	select {
	case f <- input.Errorf("%s", fmt.Sprintf(format, args...)):
	default:
	}
}

func (failureLog) Noticef(string, ...any) {}
func (failureLog) Warnf(string, ...any)   {}
func (failureLog) Errorf(string, ...any)  {}
func (failureLog) Debugf(string, ...any)  {}
func (failureLog) Tracef(string, ...any)  {}
