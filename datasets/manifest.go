package datasets

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/gry/gry/internal/input"
)

const (
	manifestName   = "dataset.json"
	manifestFormat = "gry-dataset"
)

// manifest is rewritten after each shard. A crash between the two leaves one
// shard more than it counts.
type manifest struct {
	Format   string `json:"format"`
	Version  int    `json:"version"`
	Dataset  string `json:"dataset"`
	Finished bool   `json:"finished"`
	Shards   int    `json:"shards"`
	Episodes int    `json:"episodes"`
	Steps    int    `json:"steps"`
	Planned  int    `json:"planned,omitempty"`
	Header   Header `json:"header"`
}

// manifestTail closes the JSON object that body opens, with body's checksum.
func manifestTail(body []byte) []byte {
	return fmt.Appendf(nil, ",\n  \"crc32c\": \"%08x\"\n}\n", crc32.Checksum(body, castagnoli))
}

func (m manifest) encode() ([]byte, error) {
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return nil, err
	}
	body := bytes.TrimSuffix(text, []byte("\n}"))
	return append(body, manifestTail(body)...), nil
}

func readManifest(path string) (manifest, error) {
	file, _, err := openRegular(path)
	if err != nil {
		return manifest{}, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, maxHeaderBytes))
	if err != nil {
		return manifest{}, unreadable(path, err)
	}
	// An editor, or git on Windows, may have been through the file.
	text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	if !bytes.Contains(text, []byte(manifestFormat)) {
		return manifest{}, input.Errorf("%s is damaged, or is not the manifest of a dataset", path)
	}
	body := text[:max(0, len(text)-len(manifestTail(nil)))]
	if !bytes.Equal(text[len(body):], manifestTail(body)) {
		return manifest{}, damaged(path, errors.New("it is cut short or changed, for its checksum does not match"))
	}
	var m manifest
	malformed := json.Unmarshal(text, &m) != nil // a newer format may be, and still gives its version
	if err := checkVersion(path, m.Version); err != nil {
		return manifest{}, err
	}
	if malformed || min(m.Shards, m.Episodes, m.Steps, m.Planned) < 0 {
		return manifest{}, damaged(path, errors.New("its fields are malformed"))
	}
	if err := m.Header.check(); err != nil {
		return manifest{}, damaged(path, err)
	}
	return m, nil
}
