package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/textfile"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/cluster"
)

// tokenVariable holds the token, which as a flag every user of the machine could read.
const tokenVariable = "GRY_NATS_TOKEN"

// secretFlags are those of coordinators and workers alike.
type secretFlags struct {
	cluster.Secrets
	tokenFile string
}

func (s *secretFlags) add(c *cobra.Command) {
	flags := c.Flags()
	flags.StringVar(&s.tokenFile, "nats-token-file", "", "a `file` that holds the NATS token (default: the variable "+tokenVariable+")")
	flags.StringVar(&s.Credentials, "nats-creds", "", "a `file` that holds NATS credentials, or an NKey's seed")
	flags.StringVar(&s.TLSCert, "tls-cert", "", "this side's TLS certificate `file`")
	flags.StringVar(&s.TLSKey, "tls-key", "", "the `file` of that certificate's key")
	flags.StringVar(&s.TLSCA, "tls-ca", "", "the certificate `file` of the authority that signs the other side's")
}

func (s *secretFlags) read() (_ cluster.Secrets, err error) {
	text := os.Getenv(tokenVariable)
	if s.tokenFile != "" {
		if text, err = textfile.Read(s.tokenFile); err != nil {
			return s.Secrets, input.Errorf("cannot read the token's file: %w", err) // without the path, which may be the token
		}
	}
	s.Token = strings.TrimSpace(text)
	if s.tokenFile != "" && (s.Token == "" || strings.Contains(s.Token, "\n")) {
		return s.Secrets, input.Errorf("%s must hold the token alone, on one line", s.tokenFile)
	}
	return s.Secrets, nil
}

var (
	loginInURL  = regexp.MustCompile(`://\S*@`)
	loginInWord = regexp.MustCompile(`[^\s"]+@`)
)

// withoutLogins hides the password of a URL that was typed in the wrong place.
func withoutLogins(text string) string { return loginInURL.ReplaceAllString(text, "://…@") }

// withoutAnyLogins also takes a URL without its scheme, and so mangles any path with an @.
func withoutAnyLogins(text string) string { return loginInWord.ReplaceAllString(text, "…@") }

// coordinator is a command's use of a cluster.
type coordinator struct {
	*app
	config  cluster.Config
	secrets secretFlags
	given   func(flag string) bool
	cluster *cluster.Cluster
}

func (a *app) coordinatorFlags(c *cobra.Command) *coordinator {
	k := &coordinator{app: a, given: c.Flags().Changed}
	flags := c.Flags()
	flags.StringVar(&k.config.URL, "nats", "", "have the games played by the workers of the NATS server at this `URL`")
	flags.StringVar(&k.config.Listen, "listen", "", "the same with a server of its own at this `address`: PORT on loopback, or HOST:PORT")
	flags.DurationVar(&k.config.Deadline, "deadline", cluster.DefaultDeadline, "how long a worker may be silent before its jobs go to others")
	flags.IntVar(&k.config.Replicas, "replicas", 0, "how many servers of a NATS cluster hold the run, from 1 to 5 (default: 3 if they have room, else 1)")
	domainFlag(c, &k.config.Domain)
	k.secrets.add(c)
	c.MarkFlagsMutuallyExclusive("nats", "listen")
	return k
}

func domainFlag(c *cobra.Command, domain *string) {
	c.Flags().StringVar(domain, "nats-domain", "", "the `name` of the JetStream domain to use, across a leaf node link (default: the server's own)")
}

// open returns nil if the flags ask for no cluster. Call done after the run.
func (k *coordinator) open(ctx context.Context) (_ selfplay.Cluster, done func(), err error) {
	if !k.given("nats") && !k.given("listen") {
		for _, flag := range []string{"deadline", "replicas", "nats-domain", "nats-token-file", "nats-creds", "tls-cert", "tls-key", "tls-ca"} {
			if k.given(flag) {
				return nil, nil, input.Errorf("--%s goes with --nats or --listen", flag)
			}
		}
		return nil, func() {}, nil
	}
	if k.config.Secrets, err = k.secrets.read(); err != nil {
		return nil, nil, err
	}
	k.config.Notify = k.note
	if k.cluster, err = cluster.Open(ctx, k.config); err != nil {
		return nil, nil, err
	}
	k.showJoinCommand()
	ctx, stop := context.WithCancel(ctx)
	var showing sync.WaitGroup
	showing.Go(func() { k.showRates(ctx) })
	return k.cluster, func() {
		stop()
		showing.Wait()
		k.cluster.Close()
	}, nil
}

func (k *coordinator) showJoinCommand() {
	url := k.cluster.URL()
	if strings.Contains(url, "[") {
		url = `"` + url + `"` // a shell would take an IPv6 address for a pattern
	}
	if domain := k.cluster.Domain(); domain != "" {
		url += " --nats-domain " + plain(domain)
	}
	k.note("Add a worker with: gry worker --nats " + url)
	var needs []string
	switch {
	case strings.Contains(k.config.URL, "@"):
		needs = append(needs, "the login in its URL")
	case k.config.Credentials != "":
		needs = append(needs, "--nats-creds")
	case k.config.Token != "":
		needs = append(needs, "the token in "+tokenVariable)
	}
	own, theirs := k.config.TLSCert != "", k.config.TLSCA != ""
	if k.config.Listen != "" {
		own, theirs = theirs, own
	}
	if own {
		needs = append(needs, "--tls-cert and --tls-key")
	}
	if theirs {
		needs = append(needs, "--tls-ca, unless its system trusts the server's certificate")
	}
	if len(needs) > 0 {
		k.note("It also needs " + strings.Join(needs, "; ") + ".")
	}
	if k.config.Listen != "" && strings.Contains(url, "//127.") {
		k.note("Only this machine can reach that. For others, use --listen 0.0.0.0:PORT, which needs a token.")
	}
}

// showRates writes the workers' rates since its last line, now and then.
func (k *coordinator) showRates(ctx context.Context) {
	const maxNamed = 8
	ticker, before := time.NewTicker(lineInterval), map[string]int{}
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
		var rates []string
		total := 0
		for _, w := range k.cluster.Workers() {
			steps := w.Steps - before[w.Name]
			if steps < 0 { // a sweep's next run has begun
				steps = w.Steps
			}
			if before[w.Name] = w.Steps; w.Present || steps > 0 {
				rate := stepRate(steps, lineInterval.Seconds())
				rates, total = append(rates, w.Name+" "+grouped(rate)), total+rate
			}
		}
		if more := len(rates) - maxNamed; more > 0 {
			rates = append(rates[:maxNamed], fmt.Sprintf("%d more", more))
		}
		if len(rates) > 0 {
			k.note(fmt.Sprintf("Steps a second: %s (%s).", grouped(total), strings.Join(rates, "; ")))
		}
	}
}

func stepRate(steps int, seconds float64) int { return int(float64(steps) / max(seconds, 1e-3)) }

// workerStats is the part of a result that a cluster adds.
type workerStats struct {
	Workers []cluster.Worker `json:"workers,omitzero"`
}

func (k *coordinator) workerStats() workerStats {
	if k.cluster == nil {
		return workerStats{}
	}
	return workerStats{k.cluster.Workers()}
}

func (s workerStats) write(w io.Writer) {
	if len(s.Workers) > 0 {
		fmt.Fprintln(w, "\nWorker\tThreads\tJobs\tSteps\tSteps a second")
	}
	for _, worker := range s.Workers {
		rate := grouped(stepRate(worker.Steps, worker.Seconds))
		if worker.Refused != "" {
			rate = "refused"
		}
		fmt.Fprintf(w, "%s\t%d\t%s\t%s\t%s\n", plain(worker.Name), worker.Threads, grouped(worker.Jobs), grouped(worker.Steps), rate)
	}
}
