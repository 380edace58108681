package models

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
)

// Digest returns a hash of the network's shape and weights, in hexadecimal.
// Saving and loading a network does not change it.
func (n *Network) Digest() string {
	c, hash := n.config, sha256.New()
	for _, in := range c.Inputs {
		fmt.Fprintln(hash, in.Shape, in.Max)
	}
	fmt.Fprintln(hash, c.Actions, c.Values, c.Hidden, c.Channels, c.Blocks)
	var bytes []byte
	for row := range n.realRows(n.params) {
		bytes = bytes[:0]
		for _, weight := range row {
			bytes = binary.LittleEndian.AppendUint32(bytes, math.Float32bits(weight))
		}
		hash.Write(bytes)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
