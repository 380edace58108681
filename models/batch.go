package models

import (
	"fmt"
	"slices"

	"github.com/gry/gry/models/internal/layers"
)

// Batch holds rows back to back. The zero value is an empty batch.
type Batch struct {
	Observations []byte
	// Legal has each row's legal actions: at least one, in ascending order.
	Legal []int32
	// Ends[i] is where row i's actions end in Legal, and the next row's start.
	Ends []int32
}

// Reset empties the batch and keeps its memory.
func (b *Batch) Reset() {
	b.Observations, b.Legal, b.Ends = b.Observations[:0], b.Legal[:0], b.Ends[:0]
}

// Append copies a row to the end of the batch.
func (b *Batch) Append(observation []byte, legal []int32) {
	b.Observations = append(b.Observations, observation...)
	b.Legal = append(b.Legal, legal...)
	b.Ends = append(b.Ends, int32(len(b.Legal)))
}

// Len is the number of rows.
func (b *Batch) Len() int { return len(b.Ends) }

// Span locates a row in Legal, and so in Output.LogProbs.
func (b *Batch) Span(row int) (from, to int) {
	if row > 0 {
		from = int(b.Ends[row-1])
	}
	return from, int(b.Ends[row])
}

// check is what lets the kernels index by action without bounds checks.
func (b *Batch) check(observationSize, actions int) error {
	if len(b.Observations) != b.Len()*observationSize {
		return fmt.Errorf("the batch has %d observation bytes for %d rows of %d",
			len(b.Observations), b.Len(), observationSize)
	}
	if b.validActions(actions) {
		return nil
	}
	from := 0
	for row, end := range b.Ends {
		to := int(end)
		if to <= from || to > len(b.Legal) {
			return fmt.Errorf("row %d of the batch has no legal actions", row)
		}
		last := int32(-1)
		for _, action := range b.Legal[from:to] {
			if action <= last {
				return fmt.Errorf("row %d of the batch has actions that are negative or out of order", row)
			}
			last = action
		}
		if int(last) >= actions {
			return fmt.Errorf("row %d of the batch has action %d, in a space of %d", row, last, actions)
		}
		from = to
	}
	if from != len(b.Legal) {
		return fmt.Errorf("the batch has %d legal actions after its last row", len(b.Legal)-from)
	}
	return nil
}

// validActions is check's quick test, with no loop over a row, whose length the
// CPU could not predict. The actions may fail to ascend only where a row ends.
func (b *Batch) validActions(actions int) bool {
	descent := func(before, after int32) int { return int(uint32(after-before-1) >> 31) }
	descents, last, highest := 0, int32(-1), uint32(0)
	for _, action := range b.Legal {
		descents, last, highest = descents+descent(last, action), action, max(highest, uint32(action))
	}
	from := 0
	for _, end := range b.Ends {
		to := int(end)
		if to <= from || to > len(b.Legal) {
			return false
		}
		if from > 0 {
			descents -= descent(b.Legal[from-1], b.Legal[from])
		}
		from = to
	}
	return descents == 0 && highest < uint32(actions) && from == len(b.Legal)
}

// whole sees the batch as one chunk, to take windows of.
func (b *Batch) whole() layers.Chunk {
	return layers.Chunk{Observations: b.Observations, Legal: b.Legal, Ends: b.Ends}
}

// window points c at rows [from, to).
func (b *Batch) window(c *layers.Chunk, from, to int) {
	whole := b.whole()
	c.Window(&whole, from, to)
}

// Output is a network's answer for a batch, or the gradient of one.
type Output struct {
	// LogProbs is parallel to Batch.Legal. Each row's probabilities sum to one.
	LogProbs []float32
	// Probs is the exponential of LogProbs, or zero below e⁻⁵⁰, so that none is
	// denormal. A gradient has none: that of Probs[i] goes to LogProbs[i], times Probs[i].
	Probs []float32
	// Values has Config.Values numbers for each row.
	Values []float32
}

// Resize gives the slices the lengths of an answer for b, with so many values
// in a row. It reuses their memory, and leaves their contents undefined.
func (o *Output) Resize(b *Batch, values int) {
	o.fitGradient(b, values)
	o.Probs = resize(o.Probs, len(b.Legal))
}

func (o *Output) fitGradient(b *Batch, values int) {
	o.LogProbs = resize(o.LogProbs, len(b.Legal))
	o.Values = resize(o.Values, b.Len()*values)
}

// resize reuses the slice's memory where it can, and leaves the contents undefined.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
