package link

import (
	"crypto/tls"
	"crypto/x509"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/textfile"
)

// Secrets mirrors cluster.Secrets, which documents it.
type Secrets struct {
	Token                  string
	Credentials            string
	TLSCert, TLSKey, TLSCA string
}

// splitURLs takes any login out of a list of URLs. Its error repeats none of the text.
func splitURLs(list string) (public string, login *url.Userinfo, err error) {
	malformed := input.Errorf("a NATS URL has the form nats://HOST:PORT or tls://HOST:PORT, with commas between several; percent-encode any password in it")
	var urls []string
	for i, text := range strings.Split(list, ",") {
		text = strings.TrimSpace(text)
		if !strings.Contains(text, "://") {
			text = "nats://" + text
		}
		u, err := url.Parse(text)
		switch {
		case err != nil, u.Hostname() == "", !slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme), !validPort(u.Port()),
			// These are pieces of a password that holds a slash, a comma or the like.
			u.RawQuery != "", u.Fragment != "", strings.Contains(u.Path, "@"), i > 0 && u.User != nil && u.User.String() != login.String():
			return "", nil, malformed
		case i == 0:
			login = u.User
		}
		u.User = nil
		urls = append(urls, u.String())
	}
	return strings.Join(urls, ","), login, nil
}

func validPort(port string) bool {
	_, err := strconv.ParseUint(port, 10, 16)
	return port == "" || err == nil
}

func (s Secrets) clientOptions(login *url.Userinfo) (options []nats.Option, err error) {
	switch password, given := login.Password(); {
	case given:
		options = append(options, nats.UserInfo(login.Username(), password))
	case login != nil:
		options = append(options, nats.Token(login.Username()))
	case s.Token != "":
		options = append(options, nats.Token(s.Token))
	}
	if s.Credentials != "" {
		option, err := credentials(s.Credentials)
		if err != nil {
			return nil, err
		}
		options = append(options, option)
	}
	config, err := s.tlsConfig()
	if config != nil {
		options = append(options, nats.Secure(config))
	}
	return options, err
}

func read(what, path string) ([]byte, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, input.Errorf("cannot read the %s: %w", what, err) // without the path, which may be a secret typed in its place
	}
	return []byte(text + "\n"), nil
}

// credentials reads a .creds file, or an NKey's seed alone.
func credentials(path string) (nats.Option, error) {
	text, err := read("credentials file", path)
	if err != nil {
		return nil, err
	}
	keys, err := nkeys.ParseDecoratedUserNKey(text)
	if err != nil {
		return nil, input.Errorf("%s holds no NATS user's seed", path)
	}
	if strings.Contains(string(text), "JWT-") {
		return nats.UserCredentialBytes(text), nil
	}
	public, err := keys.PublicKey()
	return nats.Nkey(public, keys.Sign), err
}

// tlsConfig returns nil if no file is named. The authorities are in RootCAs.
func (s Secrets) tlsConfig() (*tls.Config, error) {
	if s.TLSCert == "" && s.TLSKey == "" && s.TLSCA == "" {
		return nil, nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if s.TLSCA != "" {
		pem, err := read("TLS authority's file", s.TLSCA)
		if err != nil {
			return nil, err
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, input.Errorf("%s holds no certificate in PEM form", s.TLSCA)
		}
	}
	if s.TLSCert == "" && s.TLSKey == "" {
		return config, nil
	}
	pair, err := s.keyPair()
	config.Certificates = []tls.Certificate{pair}
	return config, err
}

func (s Secrets) keyPair() (pair tls.Certificate, err error) {
	if s.TLSCert == "" || s.TLSKey == "" {
		return pair, input.Errorf("a TLS certificate and its key go together")
	}
	cert, err := read("TLS certificate's file", s.TLSCert)
	if err != nil {
		return pair, err
	}
	key, err := read("TLS key's file", s.TLSKey)
	if err != nil {
		return pair, err
	}
	if pair, err = tls.X509KeyPair(cert, key); err != nil {
		return pair, input.Errorf("cannot use %s with %s: %w", s.TLSCert, s.TLSKey, err)
	}
	return pair, nil
}
