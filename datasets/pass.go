package datasets

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/input"
)

// pass is one iteration over a dataset.
type pass struct {
	*Reader
	visit   func(payload []byte, counts span) error // takes a block, and adds it to read
	onError func(error) (goOn bool)
	offset  int64 // of the visited payload in its shard
	stopped bool
	intact  bool // nothing was skipped so far, so read.Episodes is the episode due

	firstShard int   // the number of the shard due first
	valid      []int // the shards that were read without an error
	validTotal Summary
}

// newPass returns a pass that only checks and counts the blocks.
func (r *Reader) newPass(onError func(error) (goOn bool)) *pass {
	r.read = Summary{}
	return &pass{Reader: r, visit: r.count, onError: onError, intact: r.lone == "" && !r.gaps}
}

func (r *Reader) count(_ []byte, counts span) error {
	r.read.Episodes += counts.episodes
	r.read.Steps += counts.steps
	return nil
}

func (p *pass) run() {
	due := p.firstShard
	for _, number := range p.shards {
		if p.manifest.Finished && number >= p.manifest.Shards {
			p.report(input.Errorf("%s is not part of this dataset, which has %s", p.path(number), decimal.Count(p.manifest.Shards, "shard")))
			continue
		}
		if p.lone == "" {
			p.reportMissing(due, number)
		}
		if p.stopped {
			return
		}
		before := p.read
		if err := p.readShard(number); err != nil {
			p.report(err)
		} else {
			p.addValid(number, before)
		}
		due = number + 1
	}
	p.reportMissing(due, p.manifest.Shards)
	if m := &p.manifest; p.intact && m.Finished && (m.Episodes != p.read.Episodes || m.Steps != p.read.Steps) {
		p.report(damaged(filepath.Join(p.dir, manifestName), errors.New("its counts are not those of the shards")))
	}
}

func (p *pass) addValid(number int, before Summary) {
	p.valid = append(p.valid, number)
	p.validTotal.Shards++
	p.validTotal.Episodes += p.read.Episodes - before.Episodes
	p.validTotal.Steps += p.read.Steps - before.Steps
	p.validTotal.Bytes += p.read.Bytes - before.Bytes
}

func (p *pass) report(err error) {
	if err != nil && !p.stopped {
		p.intact, p.stopped = false, !p.onError(err)
	}
}

// reportMissing reports the shards from first to before end, if there are any.
func (p *pass) reportMissing(first, end int) {
	switch {
	case p.gaps:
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
	case shard.Dataset != p.manifest.Dataset || shard.Header.spaces() != p.Header().spaces():
		return input.Errorf("%s belongs to another dataset", shard.path)
	case shard.Shard != number:
		return input.Errorf("%s is out of place: it was written as %s", shard.path, shardName(shard.Shard))
	case p.intact && shard.First != p.read.Episodes:
		return damaged(shard.path, fmt.Errorf("it starts at episode %d, not %d", shard.First, p.read.Episodes))
	}
	p.version = max(p.version, shard.version)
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
		p.offset = shard.size - shard.left - int64(checksumBytes+len(payload))
		if err := p.readBlock(payload, shard.version, &held); err != nil {
			return damaged(shard.path, err)
		}
	}
	return nil
}

// readBlock visits a block, whose episodes must follow those held, and adds them.
func (p *pass) readBlock(payload []byte, shardVersion int, held *span) error {
	counts, version, _, err := cutBlock(payload)
	if err != nil {
		return err
	}
	if version > shardVersion {
		return errors.New("a block has a later version than its shard")
	}
	if counts.first != held.end() {
		return fmt.Errorf("a block starts at episode %d, not %d", counts.first, held.end())
	}
	held.episodes += counts.episodes
	held.steps += counts.steps
	return p.visit(payload, counts)
}
