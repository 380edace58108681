package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

func appendBool(dst []byte, value bool) []byte { return strconv.AppendBool(dst, value) }

func appendInt[T int32 | int64](dst []byte, value T) []byte {
	return strconv.AppendInt(dst, int64(value), 10)
}

// appendSeed quotes the number, because many readers would round it to 53 bits.
func appendSeed(dst []byte, bits int64) []byte {
	return append(strconv.AppendUint(append(dst, '"'), uint64(bits), 10), '"')
}

func appendSingle(dst []byte, value float32) []byte { return appendFloat(dst, float64(value), 32) }

func appendDouble(dst []byte, value float64) []byte { return appendFloat(dst, value, 64) }

// appendFloat writes 1 as 1.0, so that readers which guess types guess right.
func appendFloat(dst []byte, value float64, bits int) []byte {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return append(dst, "null"...)
	}
	at := len(dst)
	dst = strconv.AppendFloat(dst, value, 'g', -1, bits)
	if !bytes.ContainsAny(dst[at:], ".e") {
		dst = append(dst, ".0"...)
	}
	return dst
}

func appendText(dst []byte, text blob) []byte {
	if !slices.ContainsFunc(text, func(c byte) bool { return c < ' ' || c > '~' || c == '"' || c == '\\' }) {
		return append(append(append(dst, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(string(text)) // no string makes it fail
	return append(dst, quoted...)
}

func appendBytes(dst []byte, values blob) []byte {
	dst = append(dst, '[')
	for _, value := range values {
		if value < 10 {
			dst = append(dst, '0'+value, ',')
		} else {
			dst = append(strconv.AppendUint(dst, uint64(value), 10), ',')
		}
	}
	return closeList(dst)
}

// closeList ends a list in which a comma follows each item.
func closeList(dst []byte) []byte { return append(bytes.TrimSuffix(dst, []byte{','}), ']') }

// asciiJSON escapes all else, for readers that open files in the system's encoding.
func asciiJSON(text []byte) (ascii []byte) {
	for _, r := range string(text) {
		if r < utf8.RuneSelf {
			ascii = append(ascii, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			ascii = fmt.Appendf(ascii, `\u%04x`, unit)
		}
	}
	return ascii
}
