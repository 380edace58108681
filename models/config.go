package models

import (
	"slices"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/models/internal/layers"
)

const (
	maxObservation = 1 << 16
	maxActions     = 1 << 16
	maxValues      = 8
	maxLayers      = 16
	maxWidth       = 1 << 13
	maxParameters  = 1 << 26
)

// Input is one plane of the flat observation.
type Input struct {
	// Shape has positive sizes. Two of them make a board; others, plain features.
	Shape []int `json:"shape"`
	// Max is the plane's largest byte, at least 1. The network divides by it.
	Max uint8 `json:"max"`
}

// Config is the shape of a network, of at most 2²⁶ parameters.
type Config struct {
	// Inputs are the planes in order, of 1 to 65,536 bytes in all.
	Inputs []Input `json:"inputs"`
	// Actions is the size of the action space, 1 to 65,536.
	Actions int `json:"actions"`
	// Values is the number of linear value outputs, 1 to 8.
	Values int `json:"values"`
	// Hidden has the widths of 1 to 16 ReLU layers, each 1 to 8,192.
	Hidden []int `json:"hidden"`
	// Channels, 1 to 256, and Blocks, 1 to 40, put a residual tower of 3×3
	// convolutions below the hidden layers. It needs Inputs with boards, all of
	// one shape and of at most 1,024 squares. Both are 0 for a plain perceptron.
	Channels int `json:"channels,omitempty"`
	Blocks   int `json:"blocks,omitempty"`
}

// size is the plane's bytes: 0 for a bad shape, and capped just past the limit.
func (in Input) size() int {
	size := int64(1)
	for _, n := range in.Shape {
		size = min(size*int64(min(max(n, 0), maxObservation+1)), maxObservation+1)
	}
	return int(size)
}

func (c Config) validate() error {
	bytes := 0
	for i, in := range c.Inputs {
		if in.size() == 0 || in.Max == 0 {
			return input.Errorf("the network's input %d needs positive sizes and a positive maximum", i)
		}
		bytes += in.size()
		if bytes > maxObservation {
			return input.Errorf("a network takes observations of at most %d bytes", maxObservation)
		}
	}
	type limit struct {
		what     string
		got, max int
	}
	limits := []limit{
		{"observation bytes", bytes, maxObservation},
		{"actions", c.Actions, maxActions},
		{"values", c.Values, maxValues},
		{"hidden layers", len(c.Hidden), maxLayers},
	}
	for _, width := range c.Hidden {
		limits = append(limits, limit{"units in a hidden layer", width, maxWidth})
	}
	if c.isResnet() {
		if err := c.validateBoards(); err != nil {
			return err
		}
		limits = append(limits, limit{"channels beside its blocks", c.Channels, maxChannels},
			limit{"blocks beside its channels", c.Blocks, maxBlocks})
	}
	for _, l := range limits {
		if l.got < 1 || l.got > l.max {
			return input.Errorf("a network has 1 to %d %s, not %d", l.max, l.what, l.got)
		}
	}
	count := c.parameters()
	if count > maxParameters {
		return input.Errorf("a network has at most %d parameters, not %d", maxParameters, count)
	}
	return nil
}

// scales has a factor for each byte of an observation.
func (c Config) scales() (scales []float32) {
	for _, in := range c.Inputs {
		scales = append(scales, slices.Repeat([]float32{1 / float32(in.Max)}, in.size())...)
	}
	return scales
}

func (c Config) observationSize() (size int) {
	for _, in := range c.Inputs {
		size += in.size()
	}
	return size
}

func (c Config) parameters() (count int64) {
	in := c.observationSize()
	if c.isResnet() {
		count, in = c.towerParameters()
	}
	for _, out := range append(slices.Clone(c.Hidden), c.Actions+c.Values) {
		count += int64(in+1) * int64(out)
		in = out
	}
	return count
}

// chain is the architecture. Its last layer is the heads.
func (c Config) chain() (chain []layers.Layer) {
	width := c.Hidden[0]
	if c.isResnet() {
		chain = c.tower()
		chain = append(chain, layers.Linear{In: chain[len(chain)-1].Width(), Out: width})
	} else {
		chain = append(chain, layers.Input{Linear: layers.Linear{In: c.observationSize(), Out: width}, Scale: c.scales()})
	}
	for _, next := range c.Hidden[1:] {
		chain = append(chain, layers.Linear{In: width, Out: next})
		width = next
	}
	return append(chain, layers.Heads{In: width, Actions: c.Actions, Values: c.Values})
}

// sameLayers reports whether both networks lay their parameters out alike.
func (c Config) sameLayers(other Config) bool {
	board, planes := c.board()
	otherBoard, otherPlanes := other.board()
	sameTower := c.Channels == other.Channels && c.Blocks == other.Blocks &&
		(!c.isResnet() || board == otherBoard && planes == otherPlanes)
	return sameTower && c.observationSize() == other.observationSize() && slices.Equal(c.Hidden, other.Hidden) &&
		c.Actions == other.Actions && c.Values == other.Values
}

func (c Config) clone() Config {
	c.Inputs, c.Hidden = slices.Clone(c.Inputs), slices.Clone(c.Hidden)
	for i := range c.Inputs {
		c.Inputs[i].Shape = slices.Clone(c.Inputs[i].Shape)
	}
	return c
}
