package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/gry/gry/cmd/gry/internal/web"
	"github.com/gry/gry/internal/hostport"
	"github.com/gry/gry/internal/input"
)

const usualPort = "8479"

type serving struct {
	Dir string `json:"dir"`
	URL string `json:"url"`
}

func (a *app) serveCommand() *cobra.Command {
	var c *cobra.Command
	var address string
	cfg := web.Config{Dir: ".", Log: a.note}
	c = a.command("serve [DIR]", "Play in a browser, and watch the runs, datasets and leagues under a folder", "  gry serve\n  gry serve runs --listen 9000",
		func(ctx context.Context, args []string) error {
			if len(args) > 0 {
				cfg.Dir = args[0]
			}
			if cfg.Think <= 0 {
				return input.Errorf("--think must be above 0")
			}
			host, port, ok := hostport.Split(address)
			if !ok {
				return input.Errorf("cannot listen on %s: give PORT or HOST:PORT, with a port from 0 to 65535", input.Quote(address))
			}
			listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
			if err != nil && !c.Flags().Changed("listen") {
				listener, err = net.Listen("tcp", net.JoinHostPort(host, "0"))
			}
			if err != nil {
				return input.Errorf("cannot listen on %s: %w", input.Quote(address), errors.Unwrap(err))
			}
			defer func() { _ = listener.Close() }()
			return a.serve(ctx, cfg, listener, host)
		})
	c.Flags().StringVar(&address, "listen", usualPort, "the `address`: PORT on loopback, or HOST:PORT; if the default is taken, a free port")
	c.Flags().DurationVar(&cfg.Think, "think", 10*time.Second, "the most time that an agent has for one action")
	return c
}

func (a *app) serve(ctx context.Context, cfg web.Config, listener net.Listener, host string) error {
	bound := *listener.Addr().(*net.TCPAddr)
	cfg.Remote, cfg.Names = !bound.IP.IsLoopback(), []string{host}
	if name, err := os.Hostname(); err == nil && cfg.Remote {
		cfg.Names = append(cfg.Names, name, name+".local")
	}
	handler, err := web.New(cfg)
	if err != nil {
		return err
	}
	if cfg.Remote {
		a.warn("there is no login: whoever can reach this address can play here, and see the runs, datasets and leagues in " + cfg.Dir)
	}
	if bound.IP.IsUnspecified() {
		bound.IP = net.ParseIP(hostport.Loopback)
	}
	url := "http://" + bound.String() + "/"
	if err := a.print(serving{cfg.Dir, url}, func(w io.Writer) {
		fmt.Fprintf(w, "Open %s in a browser. Ctrl-C stops the server.\n", url)
	}); err != nil {
		return err
	}
	server := &http.Server{
		Handler: handler, MaxHeaderBytes: web.MaxRequestBytes, ReadTimeout: 30 * time.Second, IdleTimeout: time.Minute,
		ErrorLog: log.New(io.Discard, "", 0),
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
