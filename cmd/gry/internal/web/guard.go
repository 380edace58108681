package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/gry/gry/internal/input"
)

const pagePolicy = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// guard lets only the server's own page through, and reads the body before any work starts.
func (s *server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", pagePolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		err := s.checkSender(r)
		if err == nil {
			err = takeBody(w, r)
		}
		if err != nil {
			s.fail(w, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *server) checkSender(r *http.Request) error {
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	followsLink := r.Method == http.MethodGet && r.URL.Path == "/"
	switch {
	case !s.answersTo(r.Host):
		return statusError{http.StatusForbidden, fmt.Sprintf("this server does not answer to the host %s; open the address that gry serve printed", input.Quote(r.Host))}
	case origin != "" && !strings.EqualFold(origin, "http://"+r.Host), !followsLink && site != "" && site != "same-origin" && site != "none":
		return statusError{http.StatusForbidden, "this server answers only its own page"}
	}
	return nil
}

// answersTo refuses other names, under which a foreign site could reach the
// server as its own. Any port will do, for a tunnel changes it.
func (s *server) answersTo(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	if address, err := netip.ParseAddr(name); err == nil {
		return s.Remote || address.IsLoopback()
	}
	return name == "localhost" || name != "" && slices.ContainsFunc(s.Names, func(own string) bool { return strings.EqualFold(own, name) })
}

var errTooLarge = statusError{http.StatusRequestEntityTooLarge, fmt.Sprintf("a request has at most %d KiB", MaxRequestBytes>>10)}

func takeBody(w http.ResponseWriter, r *http.Request) error {
	if r.ContentLength > MaxRequestBytes {
		return errTooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxRequestBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return errTooLarge
	} else if err != nil {
		return input.Errorf("cannot read the request: %w", err)
	}
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); r.Method == http.MethodPost && kind != "application/json" {
		return statusError{http.StatusUnsupportedMediaType, "a request's body must be application/json"}
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return nil
}

// readJSON takes an empty body for an empty object.
func readJSON(r *http.Request, into any) error {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil && !errors.Is(err, io.EOF) {
		return input.Errorf("the request is not the JSON that was expected: %w", err)
	}
	return nil
}
