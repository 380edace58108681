package datasets

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/gry/gry/env"
)

// decoder unpacks blocks, and trusts nothing in them. It is the mirror of columns.
type decoder struct {
	spaces
	previous
	zstd    *zstd.Decoder
	raw     bytes.Buffer
	columns [columnCount]cursor
	left    span // the episodes still to come from this block
	version int  // of this block

	episode episodeBuffer
	budget  int // what the episode may still take of maxDecodedEpisode
	failed  bool
}

func newDecoder(s spaces) (*decoder, error) {
	// With a concurrency of 1 it starts no goroutine, so it needs no Close.
	decompressor, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1),
		zstd.WithDecoderMaxWindow(zstdWindow), zstd.WithDecoderMaxMemory(maxBlockBytes))
	return &decoder{spaces: s, zstd: decompressor, previous: previous{blank: make([]byte, s.observation)}}, err
}

// episodes yields those of a block's payload, or ends with an error.
func (d *decoder) episodes(payload []byte) iter.Seq2[*Episode, error] {
	return func(yield func(*Episode, error) bool) {
		if err := d.load(payload); err != nil {
			yield(nil, err)
			return
		}
		for d.left.episodes > 0 {
			if e, err := d.next(); !yield(e, err) || err != nil {
				return
			}
		}
	}
}

// load takes the payload of a block's frame.
func (d *decoder) load(payload []byte) error { return d.loadColumns(payload, columnCount) }

// loadColumns decompresses a block only as far as its first columns reach.
func (d *decoder) loadColumns(payload []byte, columns int) error {
	counts, version, payload, err := cutBlock(payload)
	if err != nil {
		return err
	}
	c := cursor{data: payload}
	var sizes [columnCount]int
	total := 0
	for i := range columnsOf(version) {
		sizes[i] = c.number(maxBlockBytes - total)
		total += sizes[i]
	}
	if c.failed || counts.episodes == 0 {
		return errors.New("a block declares impossible sizes")
	}
	limit := total + 1 // to notice a block that holds more
	if columns < columnCount {
		for i := columns; i < columnCount; i++ {
			total, sizes[i] = total-sizes[i], 0
		}
		limit = total
	}
	// Streaming makes memory follow the bytes that really come, not the sizes declared.
	d.raw.Reset()
	if err = d.zstd.Reset(bytes.NewReader(c.rest())); err == nil {
		_, err = d.raw.ReadFrom(io.LimitReader(d.zstd, int64(limit)))
	}
	if err != nil || d.raw.Len() != total {
		return errors.New("a block does not decompress to its declared size")
	}
	for i, size := range sizes {
		d.columns[i] = cursor{data: d.raw.Next(size)}
	}
	d.left, d.version, d.failed = counts, version, false
	return nil
}

// next returns the block's next episode, of which there must be one left.
func (d *decoder) next() (*Episode, error) {
	d.readEpisode()
	e := &d.episode.Episode
	d.left = span{d.left.first + 1, d.left.episodes - 1, d.left.steps - len(e.Steps)}
	last := d.left.episodes == 0
	for i := range d.columns {
		d.failed = d.failed || d.columns[i].failed || last && d.columns[i].left() > 0
	}
	if d.failed || !e.End.valid() || e.End.version() > d.version || last && d.left.steps != 0 {
		return nil, malformed(e.Index)
	}
	return e, nil
}

// count reads how many items follow, each at least a byte of the column items,
// and charges their memory to the episode.
func (d *decoder) count(column, items, cost int) int {
	return d.charge(d.columns[column].number(d.columns[items].left()), cost)
}

// charge returns n if the episode has room for so many items, and otherwise fails with 0.
func (d *decoder) charge(n, cost int) int {
	if n*cost > d.budget {
		d.failed = true
		return 0
	}
	d.budget -= n * cost
	return n
}

func (d *decoder) readEpisode() {
	e := &d.episode
	steps, reports := d.readHead(d.columns[colFlags].left(), d.columns[colReported].left())
	e.Chance = d.readChance()
	d.forgetObservations()
	d.readSteps(steps)
	d.readReports(reports)
	for seat := range d.players {
		e.FinalObservations = append(e.FinalObservations, d.readObservation(seat))
	}
}

// readHead begins an episode with what colEpisode holds of it.
func (d *decoder) readHead(maxSteps, maxReports int) (steps, reports int) {
	e, c := &d.episode, &d.columns[colEpisode]
	e.reset()
	d.budget = maxDecodedEpisode
	e.Index, e.Seed = d.left.first, c.uint64()
	steps = d.charge(c.number(maxSteps), d.stepCost())
	e.Opening = c.number(steps)
	end := c.number(hasReports + int(Adjudicated))
	if end >= hasReports && d.version > 1 {
		end, reports = end-hasReports, d.charge(c.number(maxReports), reportBytes)
	}
	e.End = End(end)
	e.FinalSeat = c.number(d.players-1-env.Nobody) + env.Nobody
	agents, tags := c.number(d.players), d.count(colEpisode, colEpisode, tagCost)
	d.failed = d.failed || agents != 0 && agents != d.players
	e.Rules, e.Start, e.Reason = c.text(), c.text(), c.text()
	for range agents {
		e.Agents = append(e.Agents, c.text())
	}
	for i := 0; i < tags && !c.failed; i++ {
		e.Tags = append(e.Tags, Tag{c.text(), c.text()})
	}
	e.Returns = c.doubles(e.doubles.take(d.players))
	return steps, reports
}

func (d *decoder) readSteps(count int) {
	e := &d.episode
	e.Steps = slices.Grow(e.Steps, count)
	for i := 0; i < count && !d.failed; i++ {
		e.Steps = append(e.Steps, Step{})
		d.readStep(&e.Steps[len(e.Steps)-1])
	}
}

func (d *decoder) readStep(s *Step) {
	e, flags := &d.episode, d.columns[colFlags].byte()
	s.Seat, s.Legal = int(flags&seatBits), d.readLegal()
	if s.Seat >= d.players || len(s.Legal) == 0 {
		d.failed = true
		return
	}
	choice := d.columns[colChoice].number(len(s.Legal) - 1)
	s.Action, s.Observation = s.Legal[choice], d.readObservation(s.Seat)
	s.Policy = d.readPolicy(flags&policyBits, len(s.Legal), choice)
	if flags&hasChance != 0 {
		s.Chance = d.readChance()
	}
	s.Rewards = e.doubles.take(d.players)
	if flags&hasRewards != 0 {
		d.columns[colRewards].doubles(s.Rewards)
	} else {
		clear(s.Rewards)
	}
	if flags&hasValues != 0 {
		s.Values = d.columns[colValues].singles(e.singles.take(d.players))
	}
}

func (d *decoder) readLegal() []env.Action {
	count := d.count(colLegalCount, colLegalGap, actionCost)
	if count > d.actions {
		return nil
	}
	legal, next := d.episode.actions.take(count), 0
	for i := range legal {
		next += d.columns[colLegalGap].number(d.actions-1-next) + 1
		legal[i] = env.Action(next - 1)
	}
	return legal
}

func (d *decoder) readObservation(seat int) []byte {
	observation := d.episode.bytes.copyOf(d.seen[seat])
	d.seen[seat] = observation
	gaps, at := &d.columns[colChangeGap], 0
	for _, change := range d.columns[colChangeBits].bytes(d.columns[colChangeCount].number(len(observation))) {
		at += gaps.number(len(observation) - 1 - at)
		if gaps.failed {
			d.failed = true
			break
		}
		observation[at] ^= change
		at++
	}
	return observation
}

func (d *decoder) readPolicy(kind byte, legal, choice int) []float32 {
	if kind == 0 {
		return nil
	}
	policy := d.episode.singles.take(legal)
	switch kind {
	case policyUniform:
		share := 1 / float32(legal)
		for i := range policy {
			policy[i] = share
		}
	case policyOneHot:
		clear(policy)
		policy[choice] = 1
	default:
		d.columns[colPolicy].singles(policy)
	}
	return policy
}

func (d *decoder) readChance() []env.Action {
	outcomes := d.episode.actions.take(d.count(colChance, colChance, actionCost))
	for i := range outcomes {
		outcomes[i] = env.Action(d.columns[colChance].varint(math.MaxUint32))
	}
	return outcomes
}
