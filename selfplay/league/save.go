package league

import (
	"encoding/json"
	"io"
	"path/filepath"

	"github.com/gry/gry/internal/safefile"
)

// save writes what people and other programs read. Nothing reads it back.
func (r *Result) save() error {
	return safefile.Write(filepath.Join(r.Out, "result.json"), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r)
	})
}
