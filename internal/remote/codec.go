package remote

import (
	"bytes"
	"encoding/gob"
	"fmt"

	"github.com/klauspost/compress/s2"
)

// maxDecoded bounds what a message can make its reader allocate.
const maxDecoded = 1 << 30

// Encode packs a plan, job or result.
func Encode(value any) ([]byte, error) {
	var plain bytes.Buffer
	if err := gob.NewEncoder(&plain).Encode(value); err != nil {
		return nil, err
	}
	if plain.Len() > maxDecoded {
		return nil, fmt.Errorf("a message of %d bytes is over the limit of 1 GiB", plain.Len())
	}
	return s2.Encode(nil, plain.Bytes()), nil
}

// Decode unpacks what Encode made into the value that dst points at.
func Decode(data []byte, dst any) error {
	size, err := s2.DecodedLen(data)
	if err == nil && size > maxDecoded {
		err = s2.ErrTooLarge
	}
	if err == nil {
		data, err = s2.Decode(nil, data)
	}
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(data)).Decode(dst)
	}
	if err != nil {
		return fmt.Errorf("a message is damaged: %w", err)
	}
	return nil
}
