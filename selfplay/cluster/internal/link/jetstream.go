package link

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gry/gry/internal/input"
)

// minPayload is the least max_payload that leaves room for JetStream's own requests.
const minPayload = 1024

// CheckDomain refuses what cannot be a JetStream domain's name, which is one token of a subject.
func CheckDomain(domain string) error {
	if strings.ContainsAny(domain, ".*> \t\r\n\f") {
		return input.Errorf("a JetStream domain is one word without . * or >, as in the server's setting jetstream { domain: hub }")
	}
	return nil
}

// OpenJetStream waits for that of a domain, or else the server's own, to answer:
// for ever if keepTrying, or else for StartTimeout.
func (l *Link) OpenJetStream(ctx context.Context, domain string, keepTrying bool) (err error) {
	if limit := l.MaxPayload(); limit < minPayload {
		return input.Errorf("the NATS server at %s takes messages of %d bytes; raise its max_payload to %d or more", l.URL, limit, minPayload)
	}
	if domain == "" {
		l.JS, err = jetstream.New(l.Conn)
	} else {
		l.JS, err = jetstream.NewWithDomain(l.Conn, domain)
	}
	if err != nil {
		return err
	}
	began := time.Now()
	final := func(err error) bool { return Refused(err) || !keepTrying && time.Since(began) > StartTimeout }
	err = l.UntilDenied(ctx, func(ctx context.Context) error {
		return l.Retry(ctx, final, func(ctx context.Context) error {
			account, err := l.JS.AccountInfo(ctx)
			if err == nil {
				l.Domain = account.Domain
			}
			return err
		})
	})
	switch {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case Refused(err) && domain != "":
		return input.Errorf("the NATS server at %s reaches no JetStream of the domain %s; check the name, the account, and that its leaf node link is up (%w)", l.URL, input.Quote(domain), err)
	case Refused(err):
		return input.Errorf("the NATS server at %s offers no JetStream; start it with -js, or enable that for the account; "+
			"to use one across a leaf node link, give that a domain, and name it with --nats-domain (%w)", l.URL, err)
	}
	return fmt.Errorf("JetStream at %s does not answer: %w", l.URL, err)
}
