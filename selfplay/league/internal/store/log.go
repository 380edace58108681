package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"math"
	"time"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/internal/matchjob"
)

// The log is a run of frames, one for each job. A frame starts with three
// little-endian uint32: the payload's length, its CRC-32, and the CRC-32 of
// those two, which tells a damaged length from a frame that a kill cut short.
const (
	logName   = "outcomes.log"
	frameHead = 12
)

// The flags of an outcome.
const (
	flagTruncated = 1 << iota
	flagDrew
	flagForfeit
	flagAdjudicated // from version 2
	// flagMoveStats, from version 2, stands alone before both sides' MoveStats, in place of an outcome.
	flagMoveStats
)

var order = binary.LittleEndian

func appendFrame(dst []byte, result matchjob.Result) []byte {
	payload := appendResult(nil, result)
	dst = order.AppendUint32(order.AppendUint32(dst, uint32(len(payload))), crc32.ChecksumIEEE(payload))
	return append(order.AppendUint32(dst, crc32.ChecksumIEEE(dst[len(dst)-8:])), payload...)
}

func appendResult(dst []byte, p matchjob.Result) []byte {
	number := func(n int) { dst = binary.AppendUvarint(dst, uint64(n)) }
	text := func(s string) { number(len(s)); dst = append(dst, s...) }
	text(p.A)
	text(p.B)
	number(p.From)
	for _, effort := range p.Efforts {
		number(effort.Steps)
		dst = order.AppendUint64(dst, uint64(effort.Time))
	}
	if stats := [2]actor.MoveStats{p.Efforts[0].Moves, p.Efforts[1].Moves}; stats != [2]actor.MoveStats{} {
		number(flagMoveStats)
		dst, _ = binary.Append(dst, order, stats) // which fails only for a type of no fixed size
	}
	for _, o := range p.Outcomes {
		number(flagIf(o.Truncated, flagTruncated) | flagIf(o.Drew, flagDrew) | flagIf(o.Forfeit != nil, flagForfeit) | flagIf(o.Adjudicated != "", flagAdjudicated))
		number(o.Steps)
		dst = order.AppendUint64(dst, o.Path)
		for _, earned := range o.Returns {
			dst = order.AppendUint64(dst, math.Float64bits(earned))
		}
		if o.Forfeit != nil {
			number(o.Forfeit.Seat)
			text(o.Forfeit.Reason)
		}
		if o.Adjudicated != "" {
			text(o.Adjudicated)
		}
	}
	return dst
}

func flagIf(set bool, flag int) int {
	if set {
		return flag
	}
	return 0
}

// payload reads a frame's contents. Past their end it gives zeros, and notes that.
type payload struct {
	rest      []byte
	malformed bool
}

func (p *payload) number(limit int) int {
	n, size := binary.Uvarint(p.rest)
	if size <= 0 || n > uint64(limit) {
		*p = payload{malformed: true}
		return 0
	}
	p.rest = p.rest[size:]
	return int(n)
}

func (p *payload) take(size int) (data []byte) {
	if size > len(p.rest) {
		*p = payload{malformed: true}
		return make([]byte, size)
	}
	data, p.rest = p.rest[:size], p.rest[size:]
	return data
}

func (p *payload) word() uint64 { return order.Uint64(p.take(8)) }

func (p *payload) text() string { return string(p.take(p.number(len(p.rest)))) }

func (p *payload) result(seats int) (result matchjob.Result) {
	result.A, result.B, result.From = p.text(), p.text(), p.number(math.MaxInt)
	for side := range result.Efforts {
		result.Efforts[side] = actor.Effort{Steps: p.number(math.MaxInt), Time: time.Duration(p.word())}
	}
	for len(p.rest) > 0 {
		flags := p.number(flagMoveStats)
		if flags == flagMoveStats {
			for side := range result.Efforts {
				stats := &result.Efforts[side].Moves
				_, _ = binary.Decode(p.take(binary.Size(stats)), order, stats) // take gives enough
			}
			continue
		}
		o := actor.Outcome{Steps: p.number(math.MaxInt), Path: p.word(), Returns: make([]float64, seats)}
		o.Truncated, o.Drew = flags&flagTruncated != 0, flags&flagDrew != 0
		for seat := range o.Returns {
			o.Returns[seat] = math.Float64frombits(p.word())
		}
		if flags&flagForfeit != 0 {
			o.Forfeit = &actor.Forfeit{Seat: p.number(seats - 1), Reason: p.text()}
		}
		if flags&flagAdjudicated != 0 {
			o.Adjudicated = p.text()
		}
		result.Outcomes = append(result.Outcomes, o)
	}
	return result
}

// readLog adds up to limit episodes to results. Unless the file holds exactly
// those, it also returns the log that would.
func readLog(path string, results *ResultLog, limit int) (repaired []byte, err error) {
	data, err := safefile.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, input.Errorf("cannot read %s: %w", path, safefile.Cause(err))
	}
	for at := 0; at < len(data); {
		rest := data[at:]
		// A power cut can leave zeros where the last frames should be.
		if len(rest) < frameHead || results.Episodes == limit || len(bytes.TrimLeft(rest, "\x00")) == 0 {
			return data[:at], nil
		}
		damaged := func() error { return input.Errorf("%s is damaged at byte %d", path, at) }
		if crc32.ChecksumIEEE(rest[:8]) != order.Uint32(rest[8:]) {
			return nil, damaged()
		}
		if uint64(order.Uint32(rest)) > uint64(len(rest)-frameHead) {
			return data[:at], nil
		}
		contents := rest[frameHead:][:order.Uint32(rest)]
		if crc32.ChecksumIEEE(contents) != order.Uint32(rest[4:]) {
			return nil, damaged()
		}
		p := payload{rest: contents}
		result := p.result(results.Seats)
		if room := limit - results.Episodes; len(result.Outcomes) > room {
			result.Cut(room)
			repaired = appendFrame(data[:at:at], result)
		}
		if p.malformed || results.Add(result) != nil {
			return nil, damaged()
		}
		if repaired != nil {
			break
		}
		at += frameHead + len(contents)
	}
	return repaired, nil
}
