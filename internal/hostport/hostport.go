// Package hostport reads the addresses that commands listen on.
package hostport

import (
	"net"
	"strconv"
	"strings"
)

// Loopback is the host of an address that names none.
const Loopback = "127.0.0.1"

// Split reads PORT or HOST:PORT. Port 0 stands for a free one.
func Split(address string) (host string, port int, ok bool) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, digits, err := net.SplitHostPort(address)
	number, portErr := strconv.ParseUint(digits, 10, 16)
	if err != nil || portErr != nil || strings.ContainsAny(host, "@/") {
		return "", 0, false
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = Loopback
	}
	return host, int(number), true
}
