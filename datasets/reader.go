package datasets

import (
	"errors"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/gry/gry/internal/input"
)

// Summary counts a dataset.
type Summary struct {
	Episodes int `json:"episodes"`
	Steps    int `json:"steps"`
	Shards   int `json:"shards"`
	// Bytes is the size of the shards.
	Bytes int64 `json:"bytes"`
	// Unfinished says that the run stopped early or is still going, or that
	// the shards were read without their manifest.
	Unfinished bool `json:"unfinished"`
	// Digest is set by Verify. It is a SHA-256 of the game's name and version
	// and of the episodes, however they are split into blocks and shards.
	Digest string `json:"digest,omitempty"`
}

// Reader streams a dataset. It holds no file open between iterations.
type Reader struct {
	dir      string
	lone     string   // the path of a shard that was opened alone
	manifest manifest // made up from a shard if there is none
	shards   []int    // the numbers of those present, ascending
	gaps     bool     // Salvage left shards out, and has reported them
	read     Summary
	current  string // the path of the shard being read
	version  int    // the highest among the shards read
}

// Open opens the dataset in dir. Given the path of one shard, it opens that alone.
func Open(dir string) (*Reader, error) {
	r, err := open(dir)
	if err != nil {
		return nil, err
	}
	return r, nil
}

// open returns a Reader beside its error if the manifest is bad but a shard can stand in for it.
func open(dir string) (*Reader, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return openLone(dir)
	}
	// The manifest is read before the listing, so that a running writer cannot
	// make it count a shard that the listing lacks.
	r := &Reader{dir: dir}
	var manifestErr error
	r.manifest, manifestErr = readManifest(filepath.Join(dir, manifestName))
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, unreadable("the dataset "+dir, err)
	}
	for _, entry := range entries {
		if number, ok := shardNumber(entry.Name()); ok {
			r.shards = append(r.shards, number)
		}
	}
	slices.Sort(r.shards)
	switch {
	case manifestErr == nil:
		return r, nil
	case errors.Is(manifestErr, os.ErrNotExist) && len(r.shards) == 0:
		return nil, input.Errorf("%s is not a dataset: it holds no %s and no shard", dir, manifestName)
	case errors.Is(manifestErr, os.ErrNotExist):
		manifestErr = nil
	}
	if err := r.adoptFirstLabel(); err != nil || len(r.shards) == 0 {
		return nil, errors.Join(manifestErr, err)
	}
	return r, manifestErr
}

func openLone(path string) (*Reader, error) {
	if filepath.Ext(path) != ".gry" {
		return nil, input.Errorf("%s is not a dataset: it is a file, not a folder", path)
	}
	shard, err := openShard(path)
	if err != nil {
		return nil, err
	}
	defer shard.close()
	return &Reader{lone: path, shards: []int{shard.Shard}, manifest: manifest{Dataset: shard.Dataset, Header: shard.Header}}, nil
}

func (r *Reader) adoptFirstLabel() error {
	var problems []error
	for _, number := range r.shards {
		shard, err := openShard(r.path(number))
		if err == nil {
			shard.close()
			r.manifest = manifest{Dataset: shard.Dataset, Header: shard.Header}
			return nil
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

func (r *Reader) path(shard int) string {
	if r.lone != "" {
		return r.lone
	}
	return filepath.Join(r.dir, shardName(shard))
}

// Header returns what the episodes share.
func (r *Reader) Header() Header { return r.manifest.Header }

// Planned returns the number last given to [Writer.Plan], or 0.
func (r *Reader) Planned() int { return r.manifest.Planned }

// Summary counts what the latest iteration has read so far. It has no Digest.
func (r *Reader) Summary() Summary {
	summary := r.read
	summary.Unfinished = !r.manifest.Finished
	return summary
}

// Episodes yields the episodes in order, each valid until the next. At a
// damaged or missing shard it yields an error that names the file and, unless
// the loop stops, carries on with the next shard.
func (r *Reader) Episodes() iter.Seq2[*Episode, error] {
	return func(yield func(*Episode, error) bool) {
		decoder, err := newDecoder(r.Header().spaces())
		if err != nil {
			yield(nil, err)
			return
		}
		p := r.newPass(func(err error) bool { return yield(nil, err) })
		p.visit = func(payload []byte, _ span) error {
			for e, err := range decoder.episodes(payload) {
				if err != nil {
					return err
				}
				r.read.Episodes++
				r.read.Steps += len(e.Steps)
				p.stopped = !yield(e, nil)
				if p.stopped {
					break
				}
			}
			return nil
		}
		p.run()
	}
}
