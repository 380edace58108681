package models

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/models/internal/graph"
)

const kindMLP, kindResnet = "mlp", "resnet"

func (c Config) kind() string {
	if c.isResnet() {
		return kindResnet
	}
	return kindMLP
}

// Checkpoint is a network as a file holds it.
type Checkpoint struct {
	Network *Network
	// Optimizer may be nil.
	Optimizer *Optimizer
	// Meta is the caller's JSON, or empty. It comes back byte for byte.
	Meta json.RawMessage
}

type header struct {
	Kind   string `json:"kind"`
	Config Config `json:"config"`
	// AdamSteps is present if Adam's two moments follow the weights.
	AdamSteps *uint64 `json:"adam_steps,omitempty"`
}

// tensors lists what the file stores for each parameter.
func (c *Checkpoint) tensors() [][][]float32 {
	if c.Optimizer == nil {
		return [][][]float32{c.Network.params}
	}
	return [][][]float32{c.Network.params, c.Optimizer.moments.Mean, c.Optimizer.moments.Square}
}

// Save writes the checkpoint to path. If it fails, a file there stays whole.
func (c *Checkpoint) Save(path string) error {
	s, err := c.encode()
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	return s.write(path, formatVersion)
}

// MarshalBinary returns the bytes that Save would write.
func (c *Checkpoint) MarshalBinary() ([]byte, error) {
	s, err := c.encode()
	if err != nil {
		return nil, fmt.Errorf("cannot encode a checkpoint: %w", err)
	}
	parts, err := s.parts(formatVersion)
	return bytes.Join(parts, nil), err
}

// UnmarshalBinary is Load for the bytes of a file. After an error, c is as it was.
func (c *Checkpoint) UnmarshalBinary(data []byte) error {
	const name = "the checkpoint"
	s, err := readSectionsFrom(bytes.NewReader(data), int64(len(data)), name)
	if err != nil {
		return err
	}
	loaded, err := s.checkpoint(name)
	if err == nil {
		*c = *loaded
	}
	return err
}

func (c *Checkpoint) encode() (s sections, err error) {
	if c.Network == nil {
		return s, errors.New("the checkpoint has no network")
	}
	if len(c.Meta) > 0 && !json.Valid(c.Meta) {
		return s, errors.New("its metadata is not JSON")
	}
	h := header{Kind: c.Network.config.kind(), Config: c.Network.config}
	if c.Optimizer != nil {
		if err := c.Optimizer.fits(c.Network); err != nil {
			return s, err
		}
		h.AdamSteps = &c.Optimizer.moments.Steps
	}
	s.meta, s.numbers = c.Meta, make([]byte, 0, 4*len(c.tensors())*c.Network.Parameters())
	for _, tensor := range c.tensors() {
		for row := range c.Network.realRows(tensor) {
			for _, x := range row {
				if !finite(x) {
					return s, errNotFiniteWeight
				}
				s.numbers = binary.LittleEndian.AppendUint32(s.numbers, math.Float32bits(x))
			}
		}
	}
	s.header, err = json.Marshal(h)
	return s, err
}

var errNotFiniteWeight = errors.New("it holds a number that is not finite")

func finite(x float32) bool { return x >= -math.MaxFloat32 && x <= math.MaxFloat32 }

// Load reads a checkpoint. It refuses a file that is cut, damaged, newer than
// the program or something else, with an error that says which.
func Load(path string) (*Checkpoint, error) {
	s, err := readSections(path)
	if err != nil {
		return nil, err
	}
	return s.checkpoint(path)
}

func (s sections) checkpoint(name string) (*Checkpoint, error) {
	// The kind comes first, because another kind's config may not parse.
	var named struct {
		Kind string `json:"kind"`
	}
	if json.Unmarshal(s.header, &named) == nil && named.Kind != kindMLP && named.Kind != kindResnet {
		return nil, input.Errorf("%s holds a network of kind %s, which needs a newer gry", name, input.Quote(named.Kind))
	}
	c, err := decode(s)
	if err != nil {
		return nil, input.Errorf("%s is damaged: %w", name, err)
	}
	return c, nil
}

func decode(s sections) (*Checkpoint, error) {
	var h header
	if json.Unmarshal(s.header, &h) != nil || len(s.meta) > 0 && !json.Valid(s.meta) {
		return nil, errors.New("its header or metadata does not parse")
	}
	if err := h.Config.validate(); err != nil {
		return nil, err
	}
	if h.Kind != h.Config.kind() {
		return nil, errors.New("its kind does not fit its header")
	}
	want := 4 * h.Config.parameters()
	if h.AdamSteps != nil {
		want *= 3
	}
	if int64(len(s.numbers)) != want {
		return nil, errors.New("its weights do not fit its header")
	}
	n := blank(h.Config)
	c := &Checkpoint{Network: n}
	if len(s.meta) > 0 {
		c.Meta = append(c.Meta, s.meta...) // a copy, so that the file's bytes can be freed
	}
	if h.AdamSteps != nil {
		c.Optimizer = &Optimizer{n.config, graph.Moments{Steps: *h.AdamSteps, Mean: n.zeros(), Square: n.zeros()}}
	}
	for _, tensor := range c.tensors() {
		for row := range n.realRows(tensor) {
			for i := range row {
				row[i] = math.Float32frombits(binary.LittleEndian.Uint32(s.numbers[4*i:]))
				if !finite(row[i]) {
					return nil, errNotFiniteWeight
				}
			}
			s.numbers = s.numbers[4*len(row):]
		}
	}
	return c, nil
}
