package link

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"syscall"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
)

func TestALostConnectionIsNoRefusalOnAnySystem(t *testing.T) {
	const wsaConnAborted, wsaConnReset, wsaConnRefused = 10053, 10054, 10061
	failed := func(op, call string, number syscall.Errno) error {
		return &net.OpError{Op: op, Net: "tcp", Err: os.NewSyscallError(call, number)}
	}
	for _, err := range []error{
		failed("read", "read", syscall.ECONNRESET), failed("write", "write", syscall.EPIPE), io.EOF, nats.ErrNoServers,
		failed("read", "wsarecv", wsaConnReset), failed("write", "wsasend", wsaConnAborted), failed("dial", "connectex", wsaConnRefused),
		fmt.Errorf("%w: %w", nats.ErrTLS, failed("read", "wsarecv", wsaConnReset)),
	} {
		assert.True(t, unreachable(err), err)
	}
	for _, err := range []error{nats.ErrAuthorization, &net.OpError{Op: "remote error", Err: errors.New("tls: bad certificate")}} {
		assert.False(t, unreachable(err), err)
	}
}
