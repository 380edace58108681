package metrics

import (
	"bytes"
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEventsAreTheBytesThatTensorBoardWrites(t *testing.T) {
	// From the RecordWriter and Event classes of TensorBoard 2.22, given the same record.
	const want = "1b000000000000001a0d9e1309000000000000f83f10ac021a0d627261696e2e4576656e743a320a8dc5e4290000000000000037ff5f0009000000000000f83f10ac022a1b0a0e0a07656e74726f707915000000400a090a026b6c150000803edd955817"
	var file bytes.Buffer
	require.NoError(t, WriteEvents(&file, []Record{{Steps: 300, Time: 1.5, Values: map[string]float64{"kl": 0.25, "entropy": 2}}}))
	assert.Equal(t, want, hex.EncodeToString(file.Bytes()))
}
