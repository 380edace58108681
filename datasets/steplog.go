package datasets

import (
	"bytes"
	"math"
	"slices"
)

// minRepeatBytes is the shortest list of legal actions that is worth holding once for several steps.
const minRepeatBytes = 32

// stepLog holds the steps of one episode in the columns of a block, which take
// a tenth to a hundredth of the memory of as many Steps.
type stepLog struct {
	*columns
	count       int
	cost        int         // towards maxDecodedEpisode
	fingerprint Fingerprint // of the steps alone

	// A step with the legal actions of the step before is left out of
	// colLegalGap, unless the log has been expanded.
	repeats       []repeat
	repeatedBytes int
	lastLegal     int // where the last list in colLegalGap starts
	expanded      bool
}

// repeat says that the bytes of colLegalGap from from to to come so many more times.
type repeat struct{ from, to, times int32 }

func (l *stepLog) reset() {
	*l = stepLog{columns: l.columns, fingerprint: Fingerprint{Branching: 1}}
	l.columns.reset(maxIdleRecorder)
	l.forgetObservations()
}

// put keeps s.Observation until the seat's next step.
func (l *stepLog) put(s *Step) {
	end := len(l.data[colLegalGap])
	l.putStep(s)
	l.fingerprint.addStep(s)
	l.count++
	l.cost += l.stepCost() + (len(s.Legal)+len(s.Chance))*actionCost + reportCost(s.Report)

	gaps := l.data[colLegalGap]
	if len(gaps)-end < minRepeatBytes || l.expanded || !bytes.Equal(gaps[l.lastLegal:end], gaps[end:]) {
		l.lastLegal = end
		return
	}
	if len(l.repeats) == 0 || int(l.repeats[len(l.repeats)-1].to) != end {
		l.repeats = append(l.repeats, repeat{from: int32(l.lastLegal), to: int32(end)})
	}
	l.repeats[len(l.repeats)-1].times++
	l.repeatedBytes += len(gaps) - end
	l.data[colLegalGap] = gaps[:end]
}

// hasRoom reports whether one more step with so many legal actions may leave the episode within the limits.
func (l *stepLog) hasRoom(legal int) bool {
	short := l.cost <= maxEncodedEpisode/4 // no step's encoding is four times its cost, so there is no need to measure
	return l.cost+l.stepCost()+legal*actionCost <= maxDecodedEpisode && (short || l.size()+l.repeatedBytes <= maxEncodedEpisode)
}

// appendColumn appends a column as a block has it.
func (l *stepLog) appendColumn(dst []byte, column int) []byte {
	data := l.data[column]
	if column != colLegalGap || len(l.repeats) == 0 {
		return append(dst, data...)
	}
	dst = slices.Grow(dst, len(data)+l.repeatedBytes)
	done := int32(0)
	for _, r := range l.repeats {
		dst, done = append(dst, data[done:r.to]...), r.to
		for range r.times {
			dst = append(dst, data[r.from:r.to]...)
		}
	}
	return append(dst, data[done:]...)
}

// expand writes the repeats out, and allows no more, so that a decoder can follow the log as it grows.
func (l *stepLog) expand() {
	if len(l.repeats) > 0 {
		l.data[colLegalGap] = l.appendColumn(nil, colLegalGap)
	}
	l.repeats, l.repeatedBytes, l.expanded = nil, 0, true
}

// decode reads the steps of an expanded log into the episode of d.
func (l *stepLog) decode(d *decoder) {
	d.columns, d.budget = [columnCount]cursor{}, math.MaxInt
	d.forgetObservations()
	for i, column := range l.data {
		d.columns[i].data = column
	}
	d.readSteps(l.count)
	d.readReports(l.reports)
}
