// Package textfile reads small text files as people save them: with a BOM, any
// line ends, and in UTF-8, UTF-16 or Windows-1250. Its errors do not name the file.
package textfile

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

// maxBytes limits the text, as UTF-8.
const maxBytes = 64 << 10

// Read returns a file's text as Decode gives it.
func Read(path string) (string, error) { return decodeRead(readStart(os.Stat, safefile.Open, path)) }

// ReadIn is Read for a file under root.
func ReadIn(root *os.Root, name string) (string, error) {
	return decodeRead(readStart(root.Stat, root.Open, name))
}

func decodeRead(data []byte, err error) (string, error) {
	if err != nil {
		return "", input.Errorf("%w", safefile.Cause(err))
	}
	return Decode(data)
}

// readStart looks before it opens, since opening a pipe would wait for a writer.
func readStart(stat func(string) (os.FileInfo, error), open func(string) (*os.File, error), path string) ([]byte, error) {
	info, err := stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a plain file")
	}
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	// UTF-16 with CRLF takes up to four times the room.
	data, err := io.ReadAll(io.LimitReader(file, 4*maxBytes+8))
	return data, errors.Join(err, file.Close())
}

var plainLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode returns the text in UTF-8, with no BOM and with plain line ends.
func Decode(data []byte) (string, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	data, err := encodingOf(data).NewDecoder().Bytes(data)
	if err != nil {
		return "", input.Errorf("the file is not text: %w", err)
	}
	text := plainLineEnds.Replace(strings.TrimLeft(string(data), "\ufeff"))
	if len(text) > maxBytes {
		return "", input.Errorf("the file is larger than the limit of %d KiB", maxBytes>>10)
	}
	return text, nil
}

// encodingOf tells UTF-16 by its mark, or by the zero byte of a first character
// in ASCII. Other text that is not UTF-8 is taken for that of Polish Windows.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case len(data) >= 2 && (data[0] == 0xff && data[1] == 0xfe || data[0] != 0 && data[1] == 0):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case len(data) >= 2 && (data[0] == 0xfe && data[1] == 0xff || data[0] == 0):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case utf8.Valid(data):
		return encoding.Nop
	}
	return charmap.Windows1250
}
