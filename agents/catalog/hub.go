package catalog

import (
	"math"
	"path/filepath"

	"github.com/gry/gry/agents/hub"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/option"
)

// hubRequest holds the options of an outside engine. Times are in seconds.
type hubRequest struct {
	*request
	config           hub.Config
	timeout, startup float64
}

func (r *request) hubKind() kind {
	const instant = 0.001
	h := &hubRequest{request: r, timeout: hub.DefaultTimeout.Seconds(), startup: hub.DefaultStartup.Seconds()}
	return kind{"hub", "An outside draughts engine that speaks the Hub protocol.",
		option.Set{
			option.Text("cmd", "The program and its arguments. No shell reads them.", &h.config.Command),
			option.Text("dir", "The engine's working folder.", &h.config.Dir),
			option.Text("params", "The engine's own parameters, as NAME=VALUE with spaces between.", &h.config.Params),
			r.timeOption("Seconds for a move; 1 unless depth or nodes is given."),
			option.Int("depth", "The depth of a search, in the engine's own measure.", &h.config.Depth, 0, 1000),
			option.Int("nodes", "The nodes of a search.", &h.config.Nodes, 0, math.MaxInt),
			option.Number("timeout", "Seconds beyond time after which a silent engine forfeits.", &h.timeout, instant, maxSeconds),
			option.Number("startup", "The same for each answer of the handshake.", &h.startup, instant, maxSeconds),
		}, h.engine}
}

func (h *hubRequest) engine() (env.Agent, error) {
	c := &h.config
	if h.moveTime == 0 && c.Depth == 0 && c.Nodes == 0 {
		h.moveTime = hub.DefaultMoveTime.Seconds() // so that the ID is that of time=1
	}
	c.MoveTime, c.Timeout, c.Startup, c.Warn = duration(h.moveTime), duration(h.timeout), duration(h.startup), h.Warn
	engine, err := hub.Start(h.ctx, h.Game, *c)
	if err != nil {
		return nil, err
	}
	h.engines = append(h.engines, engine)
	if h.contents["cmd"], err = engine.Digest(); err != nil {
		return nil, err
	}
	h.contents["params"] = "0" // the digest holds them, in a fixed order
	if c.Dir != "" {
		h.contents["dir"] = filepath.ToSlash(filepath.Clean(c.Dir))
	}
	return engine, nil
}
