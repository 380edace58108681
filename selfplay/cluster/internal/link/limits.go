package link

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gry/gry/internal/input"
)

// Codes of JetStream errors, from the server's errors.json.
const (
	codeAccountFull    = 10002
	codeNoPeers        = 10005
	codeUnavailable    = 10008
	codeNoResources    = 10023
	codeMaxConsumers   = 10026
	codeMaxStreams     = 10027
	codeNoMemory       = 10028
	codeNoStorage      = 10047
	codeNotClustered   = 10074
	codeStoreFailed    = 10077
	codeNoTier         = 10120
	codeMaxAckPending  = 10121
	codeMaxStreamBytes = 10122
)

// remedies names the setting behind each refusal for a limit.
var remedies = map[jetstream.ErrorCode]string{
	codeAccountFull:    "the account's streams have used up its max_file or max_mem; raise that, or delete some",
	codeNoPeers:        "too few servers are up and within their max_file_store, max_memory_store and max_ha_assets",
	codeNoResources:    "raise the servers' max_file_store, max_memory_store or max_ha_assets",
	codeMaxConsumers:   "raise the account's max_consumers",
	codeMaxStreams:     "raise the account's max_streams to allow 3 streams for each run, and 1 for all",
	codeNoMemory:       "raise the account's max_mem or the server's max_memory_store",
	codeNoStorage:      "raise the account's max_file or the server's max_file_store",
	codeNotClustered:   "this JetStream is a single server",
	codeNoTier:         "the account has no tier of limits for that many replicas",
	codeMaxStreamBytes: "raise the account's disk_max_stream_bytes or memory_max_stream_bytes",
}

// answer returns JetStream's error in err, or one whose code is 0.
func answer(err error) (code jetstream.ErrorCode, description string) {
	if api := new(jetstream.APIError); errors.As(err, &api) {
		return api.ErrorCode, api.Description
	}
	if older := new(nats.APIError); errors.As(err, &older) { // which the object store's reads return
		return jetstream.ErrorCode(older.ErrorCode), older.Description
	}
	return 0, ""
}

func hasCode(err error, code jetstream.ErrorCode) bool {
	got, _ := answer(err)
	return got == code
}

// Refused reports whether JetStream has given an answer that waiting will not change.
func Refused(err error) bool {
	code, description := answer(err)
	return (code != 0 || description != "") && code != codeUnavailable
}

// Limited reports whether JetStream has refused for a limit of the account or the servers.
func Limited(err error) bool {
	code, _ := answer(err)
	return remedies[code] != ""
}

// Full reports whether a stream has refused a message for its own limit in bytes.
func Full(err error) bool {
	code, description := answer(err)
	return code == codeStoreFailed && (strings.Contains(description, "bytes") || strings.Contains(description, "large"))
}

// AckLimit returns the max_ack_pending that has refused a consumer, or 0.
func AckLimit(err error) (limit int) {
	if code, description := answer(err); code == codeMaxAckPending {
		_, _ = fmt.Sscan(description[strings.LastIndex(description, " ")+1:], &limit) // only the text tells a server's limit
	}
	return limit
}

// explained is an error whose text says what to do.
type explained struct {
	error
	text string
}

func (e explained) Error() string { return e.text }
func (e explained) Unwrap() error { return e.error }

// Explain adds what to do to a refusal of the server, and returns any other error as it is.
func Explain(err error) error {
	switch code, description := answer(err); {
	case errors.As(err, new(explained)):
		return err
	case remedies[code] != "":
		return explained{err, fmt.Sprintf("%s (NATS error %d: %s)", remedies[code], code, description)}
	case errors.Is(err, nats.ErrAuthorization):
		return explained{err, "the server wants another token (GRY_NATS_TOKEN or --nats-token-file), password or credentials file"}
	case errors.Is(err, nats.ErrMaxSubscriptionsExceeded):
		return explained{err, "raise max_subscriptions to allow 4 for each run, and on a worker 2 more for each thread in each run"}
	case errors.Is(err, nats.ErrPermissionViolation):
		return explained{err, fmt.Sprintf("the user's permissions must allow gry.>, $JS.>, $KV.gry.>, $O.> and _INBOX.> (%v)", err)}
	case err != nil && strings.Contains(err.Error(), "connections exceeded"): // at first, only as text
		return explained{err, fmt.Sprintf("raise max_connections to allow 1 for each gry process (%v)", err)}
	}
	return err
}

// trouble takes the errors that answer no request. A denied request itself only times out.
func (l *Link) trouble(err error) {
	l.Warn(err)
	if errors.Is(err, nats.ErrPermissionViolation) || errors.Is(err, nats.ErrMaxSubscriptionsExceeded) {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.deny(err)
		l.permitted, l.deny = context.WithCancelCause(context.Background())
	}
}

// UntilDenied runs setUp, but gives up as soon as the server denies this user a subject or a subscription.
func (l *Link) UntilDenied(ctx context.Context, setUp func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	l.mutex.Lock()
	permitted := l.permitted
	l.mutex.Unlock()
	defer context.AfterFunc(permitted, cancel)()
	err := setUp(ctx)
	if denial := context.Cause(permitted); denial != nil {
		return input.Errorf("%w", Explain(denial))
	}
	return err
}
