package cluster_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/selfplay/cluster"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// saveAsOnWindows writes a file with a BOM and CRLF.
func saveAsOnWindows(t *testing.T, text []byte) string {
	path := filepath.Join(t.TempDir(), "secret")
	require.NoError(t, os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(string(text), "\n", "\r\n")), 0o600))
	return path
}

// selfSigned returns a certificate for loopback that is also its own authority.
func selfSigned(t *testing.T) cluster.Secrets {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true}
	cert := saveAsOnWindows(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, public, private))}))
	key := saveAsOnWindows(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(private))}))
	return cluster.Secrets{TLSCert: cert, TLSKey: key, TLSCA: cert}
}

// assertAdmitsOnly plays a run with a worker that has the right secrets, and tries the wrong ones.
func assertAdmitsOnly(t *testing.T, c *cluster.Cluster, right cluster.WorkerConfig, wrong ...cluster.WorkerConfig) {
	t.Helper()
	for _, cfg := range wrong {
		_, err := cluster.Work(t.Context(), cfg)
		require.Error(t, err)
		assert.True(t, input.Caused(err), err)
		assert.NotContains(t, err.Error(), "hunter")
	}
	work(t, right)
	g := game(t, "krol")
	assertRecordsAsHere(t, c, g, 5, players(t, g, "random"))
}

func TestTLSWithCertificatesOnBothSides(t *testing.T) {
	t.Parallel()
	ours, theirs := selfSigned(t), selfSigned(t)
	c := open(t, cluster.Config{Listen: "0", Secrets: ours})
	require.True(t, strings.HasPrefix(c.URL(), "tls://127.0.0.1:"), c.URL())
	with := func(s cluster.Secrets) cluster.WorkerConfig { return cluster.WorkerConfig{URL: c.URL(), Secrets: s} }
	assertAdmitsOnly(t, c, with(ours), with(cluster.Secrets{}), with(cluster.Secrets{TLSCA: ours.TLSCA}),
		with(cluster.Secrets{TLSCA: ours.TLSCA, TLSCert: theirs.TLSCert, TLSKey: theirs.TLSKey}))
}

func TestAPasswordInTheURL(t *testing.T) {
	t.Parallel()
	address := startServer(t, &server.Options{JetStream: true, Username: "ala", Password: "hunter/2"}).Addr().String()
	right := "nats://ala:hunter%2F2@" + address
	c := open(t, cluster.Config{URL: right})
	assert.Equal(t, "nats://"+address, c.URL())
	assertAdmitsOnly(t, c, cluster.WorkerConfig{URL: right}, cluster.WorkerConfig{URL: "ala:hunter3@" + address})
}

func TestAnNKey(t *testing.T) {
	t.Parallel()
	user := must(nkeys.CreateUser())
	url := startServer(t, &server.Options{JetStream: true, Nkeys: []*server.NkeyUser{{Nkey: must(user.PublicKey())}}}).ClientURL()
	right, wrong := cluster.Secrets{Credentials: saveAsOnWindows(t, must(user.Seed()))}, saveAsOnWindows(t, must(must(nkeys.CreateUser()).Seed()))
	assertAdmitsOnly(t, open(t, cluster.Config{URL: url, Secrets: right}),
		cluster.WorkerConfig{URL: url, Secrets: right}, cluster.WorkerConfig{URL: url, Secrets: cluster.Secrets{Credentials: wrong}})
}

func TestACredentialsFileOfAnAccountThatDemandsLimits(t *testing.T) {
	t.Parallel()
	operator, system, account, user := must(nkeys.CreateOperator()), must(nkeys.CreateAccount()), must(nkeys.CreateAccount()), must(nkeys.CreateUser())
	claims := jwt.NewAccountClaims(must(account.PublicKey()))
	claims.Limits.JetStreamLimits = jwt.JetStreamLimits{DiskStorage: 400 << 20, Streams: 4, Consumer: -1, MaxBytesRequired: true}
	resolver := new(server.MemAccResolver)
	require.NoError(t, resolver.Store(claims.Subject, must(claims.Encode(operator))))
	require.NoError(t, resolver.Store(must(system.PublicKey()), must(jwt.NewAccountClaims(must(system.PublicKey())).Encode(operator))))
	url := startServer(t, &server.Options{
		JetStream: true, TrustedKeys: []string{must(operator.PublicKey())}, AccountResolver: resolver, SystemAccount: must(system.PublicKey()),
	}).ClientURL()
	token := must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account))
	secrets := cluster.Secrets{Credentials: saveAsOnWindows(t, must(jwt.FormatUserConfig(token, must(user.Seed()))))}
	assertAdmitsOnly(t, open(t, cluster.Config{URL: url, Secrets: secrets}), cluster.WorkerConfig{URL: url, Secrets: secrets}, cluster.WorkerConfig{URL: url})
}
