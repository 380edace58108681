package datasets

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

// A shard is finished at shardTarget bytes, or once it holds a twentieth of the
// run's time so far, within these bounds. That is the most that a crash loses.
const (
	shardTarget  = 64 << 20
	minShardTime = time.Second
	maxShardTime = time.Minute
)

var errClosed = errors.New("the dataset is closed")

// pendingFile is what a Writer needs of a [safefile.File].
type pendingFile interface {
	io.Writer
	Commit() error
	Discard()
}

// Writer stores a dataset. Defer Close, and call Finish after the last
// episode. After a failed write, the shards finished before it stay valid.
type Writer struct {
	dir      string
	folder   *safefile.Folder
	manifest manifest // of the finished shards
	bytes    int64    // in the finished shards
	encoder  *Encoder
	next     int // the episode due, counting those still in encoder
	err      error

	shard      pendingFile // nil between shards
	open       span
	openBytes  int64
	began      time.Time
	lastCommit time.Time

	create func(path string) (pendingFile, error)
	now    func() time.Time
}

// Create starts a dataset in dir, which must be new or empty.
func Create(dir string, header Header) (*Writer, error) {
	return newWriter(dir, header, safefile.Claim, (*Writer).writeManifest)
}

// newWriter takes the folder, and keeps it only if prepare succeeds.
func newWriter(dir string, header Header, take func(string) (*safefile.Folder, error), prepare func(*Writer) error) (*Writer, error) {
	encoder, err := NewEncoder(header)
	if err != nil {
		return nil, err
	}
	folder, err := take(dir)
	if err != nil {
		return nil, err
	}
	w := &Writer{
		dir: dir, folder: folder, encoder: encoder, began: time.Now(), lastCommit: time.Now(), now: time.Now,
		manifest: manifest{Format: manifestFormat, Version: header.version(), Dataset: rand.Text(), Header: header},
		create:   func(path string) (pendingFile, error) { return safefile.Create(path) },
	}
	if err := prepare(w); err != nil {
		folder.Release()
		return nil, err
	}
	return w, nil
}

// Header returns the dataset's header. After [Append] it is the one first stored.
func (w *Writer) Header() Header { return w.manifest.Header }

// Plan stores how many episodes the dataset is to hold, for a run that resumes it.
func (w *Writer) Plan(episodes int) error {
	if w.err == nil {
		w.manifest.Planned = max(episodes, 0)
		w.manifest.Finished = w.manifest.Finished && episodes <= w.manifest.Episodes
		w.err = w.writeManifest()
	}
	return w.err
}

// Write stores e as the next episode, and sets its Index to match. If e itself
// is refused, the Writer can carry on.
func (w *Writer) Write(e *Episode) error {
	if w.err != nil {
		return w.err
	}
	e.Index = w.next
	if err := w.encoder.Add(e); err != nil {
		return err
	}
	w.next++
	if len(w.encoder.blocks) > 0 || w.shardIsOld() {
		w.err = w.flush()
	}
	return w.err
}

// WriteBlocks stores the blocks of an [Encoder]. The first must start at the
// next episode, and each follow the one before.
func (w *Writer) WriteBlocks(blocks ...Block) error {
	if w.err == nil {
		w.err = w.flush()
	}
	for i := 0; i < len(blocks) && w.err == nil; i++ {
		counts, version, _, err := blocks[i].open()
		if err != nil {
			return err
		}
		if counts.first != w.next {
			return fmt.Errorf("a block starts at episode %d where episode %d was due", counts.first, w.next)
		}
		w.next = counts.end()
		w.err = w.store(blocks[i], counts, version)
	}
	return w.err
}

// Summary counts what is safely on disk. It has no Digest.
func (w *Writer) Summary() Summary {
	m := &w.manifest
	return Summary{Episodes: m.Episodes, Steps: m.Steps, Shards: m.Shards, Bytes: w.bytes, Unfinished: !m.Finished}
}

// Sync ends the shard, so that all that was written is on disk and counted by
// Summary. [AppendAfter] can go back to that count.
func (w *Writer) Sync() error { return w.save() }

// Finish stores all that was written, marks the dataset finished, and closes it.
func (w *Writer) Finish() error {
	err := w.save()
	if err == nil {
		w.manifest.Finished = true
		err = w.writeManifest()
		w.manifest.Finished = err == nil
	}
	w.release()
	return err
}

// Close stores all that was written as an unfinished dataset or, if that is
// nothing, leaves the folder empty for another try. After Finish, Close or a
// failed write, it returns nil.
func (w *Writer) Close() (err error) {
	if w.err == nil {
		err = w.save()
	}
	w.release()
	return err
}

func (w *Writer) save() error {
	if w.err == nil {
		w.err = w.flush()
	}
	if w.err == nil && w.shard != nil {
		w.err = w.commitShard()
	}
	return w.err
}

func (w *Writer) release() {
	if errors.Is(w.err, errClosed) {
		return
	}
	if w.shard != nil {
		w.shard.Discard()
	}
	if w.manifest.Shards == 0 && !w.manifest.Finished {
		_ = os.Remove(filepath.Join(w.dir, manifestName))
	}
	w.folder.Release()
	w.err = errClosed
}

func (w *Writer) flush() error {
	for _, block := range w.encoder.Flush() {
		counts, version, _, err := block.open()
		if err == nil {
			err = w.store(block, counts, version)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) store(block Block, counts span, version int) error {
	if version > w.manifest.Version {
		if err := w.raiseVersion(version); err != nil {
			return err
		}
	}
	if w.shard == nil {
		if err := w.beginShard(); err != nil {
			return err
		}
	}
	if err := w.put(block); err != nil {
		return err
	}
	w.open.episodes += counts.episodes
	w.open.steps += counts.steps
	if w.openBytes >= shardTarget || w.shardIsOld() {
		return w.commitShard()
	}
	return nil
}

// raiseVersion ends the shard, whose preamble has the old version. A dataset keeps
// the lowest version that holds its episodes, so that older programs read what they can.
func (w *Writer) raiseVersion(version int) error {
	if w.shard != nil {
		if err := w.commitShard(); err != nil {
			return err
		}
	}
	w.manifest.Version = version
	return w.writeManifest()
}

func (w *Writer) shardIsOld() bool {
	now := w.now()
	return now.Sub(w.lastCommit) >= min(max(now.Sub(w.began)/20, minShardTime), maxShardTime)
}

func (w *Writer) beginShard() error {
	m := &w.manifest
	text, err := json.Marshal(label{Dataset: m.Dataset, Shard: m.Shards, First: m.Episodes, Header: m.Header})
	if err != nil {
		return err
	}
	shard, err := w.create(filepath.Join(w.dir, shardName(m.Shards)))
	if err != nil {
		return err
	}
	w.shard, w.open, w.openBytes = shard, span{first: m.Episodes}, 0
	return w.put(append(preamble(uint32(m.Version)), newFrame(frameLabel, text)...))
}

func (w *Writer) put(data []byte) error {
	n, err := w.shard.Write(data)
	w.openBytes += int64(n)
	return err
}

func (w *Writer) commitShard() error {
	if err := w.put(newFrame(frameEnd, w.open.append(nil))); err != nil {
		return err
	}
	if w.manifest.Finished { // a finished manifest would disown the new shard
		w.manifest.Finished = false
		if err := w.writeManifest(); err != nil {
			return err
		}
	}
	if err := w.shard.Commit(); err != nil {
		return err
	}
	w.shard, w.lastCommit = nil, w.now()
	w.bytes += w.openBytes
	w.manifest.Shards++
	w.manifest.Episodes += w.open.episodes
	w.manifest.Steps += w.open.steps
	return w.writeManifest()
}

func (w *Writer) writeManifest() error {
	text, err := w.manifest.encode()
	if err != nil {
		return err
	}
	if len(text) > maxHeaderBytes {
		return input.Errorf("cannot record %s: its header is over %d MiB", w.manifest.Header.Game.Name, maxHeaderBytes>>20)
	}
	return safefile.WriteBytes(filepath.Join(w.dir, manifestName), text)
}
