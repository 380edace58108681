package pdn

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/safefile"
)

// markerName is the file that lists an import's inputs until it is finished.
// [safefile.Claim] takes it for an unfinished write.
const markerName = ".import.partial"

// output is the dataset that an import writes.
type output struct {
	dir, inputs string
	writer      *datasets.Writer // nil until a game replays
	encoder     *datasets.Encoder
}

func newOutput(dir string, sources []source) *output {
	o := &output{dir: dir}
	for _, s := range sources {
		path, _ := filepath.Abs(s.name)
		o.inputs += fmt.Sprintf("%q\n", path)
	}
	return o
}

func (o *output) marker() string { return filepath.Join(o.dir, markerName) }

// open starts the dataset, unless that is done.
func (o *output) open(game env.Game) (err error) {
	if o.writer != nil {
		return nil
	}
	header := datasets.NewHeader(game, nil, 0)
	if o.encoder, err = datasets.NewEncoder(header); err != nil {
		return err
	}
	if err := o.removeUnfinished(); err != nil {
		return err
	}
	if err := o.mark(); err != nil {
		return err
	}
	o.writer, err = datasets.Create(o.dir, header)
	return err
}

// removeUnfinished deletes what an import of the same files has left, and nothing else.
func (o *output) removeUnfinished() error {
	if inputs, _ := os.ReadFile(o.marker()); string(inputs) != o.inputs {
		return nil
	}
	reader, _ := datasets.Open(o.dir)
	if reader == nil || !reader.Summary().Unfinished || len(reader.Header().Agents) > 0 {
		return nil
	}
	writer, err := datasets.AppendAfter(o.dir, reader.Header(), 0)
	if err != nil {
		return err
	}
	return writer.Close()
}

// mark comes before the dataset's first file, so that no kill can leave that unmarked.
func (o *output) mark() error {
	folder, err := safefile.Claim(o.dir)
	if err != nil {
		return err
	}
	defer folder.Release()
	return safefile.WriteBytes(o.marker(), []byte(o.inputs))
}

func (o *output) writeFullBlocks() error {
	if o.encoder.Size() == 0 {
		return nil
	}
	return o.writer.WriteBlocks(o.encoder.Flush()...)
}

func (o *output) finish() error {
	if err := o.writer.WriteBlocks(o.encoder.Flush()...); err != nil {
		o.abandon()
		return err
	}
	if err := o.writer.Finish(); err != nil {
		return err
	}
	_ = os.Remove(o.marker()) // it means nothing beside a finished dataset
	return nil
}

// abandon keeps the games so far as an unfinished dataset. The error that led here says more than any of its own.
func (o *output) abandon() {
	if o.writer == nil {
		return
	}
	_ = o.writer.WriteBlocks(o.encoder.Flush()...)
	_ = o.writer.Close()
	if o.writer.Summary().Episodes == 0 {
		_ = os.Remove(o.marker())
	}
}
