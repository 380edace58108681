package datasets

import (
	"errors"
	"fmt"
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
	read     Summary
	current  string // the path of the shard being read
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
		r.read = Summary{}
		decoder, err := newDecoder(r.Header().spaces())
		if err != nil {
			yield(nil, err)
			return
		}
		(&pass{Reader: r, decoder: decoder, yield: yield, intact: r.lone == ""}).run()
	}
}

// pass is one iteration over a dataset.
type pass struct {
	*Reader
	decoder *decoder
	yield   func(*Episode, error) bool
	stopped bool
	intact  bool // nothing was skipped so far, so read.Episodes is the episode due
}

func (p *pass) run() {
	due := 0
	for _, number := range p.shards {
		if p.manifest.Finished && number >= p.manifest.Shards {
			p.report(input.Errorf("%s is not part of this dataset, which has %d shards", p.path(number), p.manifest.Shards))
			continue
		}
		if p.lone == "" {
			p.reportMissing(due, number)
		}
		if p.stopped {
			return
		}
		p.report(p.readShard(number))
		due = number + 1
	}
	p.reportMissing(due, p.manifest.Shards)
	if m := &p.manifest; p.intact && m.Finished && (m.Episodes != p.read.Episodes || m.Steps != p.read.Steps) {
		p.report(damaged(filepath.Join(p.dir, manifestName), errors.New("its counts are not those of the shards")))
	}
}

func (p *pass) report(err error) {
	if err != nil && !p.stopped {
		p.intact, p.stopped = false, !p.yield(nil, err)
	}
}

// reportMissing reports the shards from first to before end, if there are any.
func (p *pass) reportMissing(first, end int) {
	switch {
	case end-first == 1:
		p.report(input.Errorf("%s is missing", p.path(first)))
	case end-first > 1:
		p.report(input.Errorf("%s to %s are missing", p.path(first), shardName(end-1)))
	}
}

func (p *pass) readShard(number int) error {
	p.current = p.path(number)
	shard, err := openShard(p.current)
	if err != nil {
		return err
	}
	defer shard.close()
	switch {
	case shard.Dataset != p.manifest.Dataset || shard.Header.spaces() != p.decoder.spaces:
		return input.Errorf("%s belongs to another dataset", shard.path)
	case shard.Shard != number:
		return input.Errorf("%s is out of place: it was written as %s", shard.path, shardName(shard.Shard))
	case p.intact && shard.First != p.read.Episodes:
		return damaged(shard.path, fmt.Errorf("it starts at episode %d, not %d", shard.First, p.read.Episodes))
	}
	p.read.Shards++
	p.read.Bytes += shard.size
	for held := (span{first: shard.First}); !p.stopped; {
		kind, payload, err := shard.nextFrame()
		if err != nil {
			return err
		}
		if kind != frameBlock {
			if counts, _, _ := cutSpan(payload); kind != frameEnd || counts != held || shard.left > 0 {
				return damaged(shard.path, errors.New("it does not end where it says"))
			}
			break
		}
		if err := p.readBlock(payload, &held); err != nil {
			return damaged(shard.path, err)
		}
	}
	return nil
}

// readBlock yields a block's episodes, which must follow those held, and adds them.
func (p *pass) readBlock(payload []byte, held *span) error {
	if err := p.decoder.load(payload); err != nil {
		return err
	}
	if first := p.decoder.left.first; first != held.end() {
		return fmt.Errorf("a block starts at episode %d, not %d", first, held.end())
	}
	for p.decoder.left.episodes > 0 && !p.stopped {
		e, err := p.decoder.next()
		if err != nil {
			return err
		}
		held.episodes++
		held.steps += len(e.Steps)
		p.read.Episodes++
		p.read.Steps += len(e.Steps)
		p.stopped = !p.yield(e, nil)
	}
	return nil
}
