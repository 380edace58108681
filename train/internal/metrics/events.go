package metrics

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"maps"
	"math"
	"math/bits"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers of TensorBoard's Event, Summary and Summary.Value messages.
const (
	eventWallTime    = 1
	eventStep        = 2
	eventFileVersion = 3
	eventSummary     = 5
	summaryValue     = 1
	valueTag         = 1
	valueSimple      = 2
)

// WriteEvents writes the records as a TensorBoard event file. More records
// only add bytes at the end, so the file can grow in place.
func WriteEvents(w io.Writer, records []Record) error {
	var file []byte
	for i, r := range records {
		if i == 0 {
			file = appendFramed(file, appendBytes(newEvent(r), eventFileVersion, []byte("brain.Event:2")))
		}
		var summary []byte
		for _, tag := range slices.Sorted(maps.Keys(r.Values)) {
			value := protowire.AppendTag(appendBytes(nil, valueTag, []byte(tag)), valueSimple, protowire.Fixed32Type)
			summary = appendBytes(summary, summaryValue, protowire.AppendFixed32(value, math.Float32bits(float32(r.Values[tag]))))
		}
		file = appendFramed(file, appendBytes(newEvent(r), eventSummary, summary))
	}
	_, err := w.Write(file)
	return err
}

func newEvent(r Record) []byte {
	event := protowire.AppendFixed64(protowire.AppendTag(nil, eventWallTime, protowire.Fixed64Type), math.Float64bits(r.Time))
	return protowire.AppendVarint(protowire.AppendTag(event, eventStep, protowire.VarintType), uint64(r.Steps))
}

func appendBytes(message []byte, field protowire.Number, data []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, field, protowire.BytesType), data)
}

// appendFramed appends the event's length and the event, each followed by its masked CRC-32C.
func appendFramed(file, event []byte) []byte {
	for _, part := range [][]byte{binary.LittleEndian.AppendUint64(nil, uint64(len(event))), event} {
		masked := bits.RotateLeft32(crc32.Checksum(part, crc32.MakeTable(crc32.Castagnoli)), -15) + 0xa282ead8
		file = binary.LittleEndian.AppendUint32(append(file, part...), masked)
	}
	return file
}
