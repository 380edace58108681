package models_test

import (
	"fmt"
	"log"
	"math"
	"time"

	"github.com/gry/gry/models"
)

// uniform likes every legal action equally, and values a position by its first byte.
type uniform struct{}

func (uniform) Evaluate(b *models.Batch, out *models.Output) error {
	out.Resize(b, 2)
	size := len(b.Observations) / max(b.Len(), 1)
	for row := range b.Len() {
		from, to := b.Span(row)
		p := 1 / float64(to-from)
		for i := from; i < to; i++ {
			out.Probs[i], out.LogProbs[i] = float32(p), float32(math.Log(p))
		}
		value := float32(b.Observations[row*size]) / 255
		out.Values[2*row], out.Values[2*row+1] = value, -value
	}
	return nil
}

// An evaluator of your own, behind a batcher and a cache.
func ExampleEvaluator() {
	batcher := models.NewBatcher(uniform{}, models.BatcherConfig{MaxRows: 512, MaxWait: time.Millisecond})
	cache := models.NewCache(batcher, 64<<20)

	var batch models.Batch
	var out models.Output
	batch.Append([]byte{51, 0, 1}, []int32{0, 2, 5, 6})
	for range 3 {
		if err := cache.Evaluate(&batch, &out); err != nil {
			log.Fatal(err)
		}
	}
	if err := out.Check(&batch, 2); err != nil {
		log.Fatal(err)
	}
	hits, misses := cache.Stats()
	fmt.Println(out.Probs, out.Values)
	fmt.Println(hits, "hits,", misses, "miss")
	// Output:
	// [0.25 0.25 0.25 0.25] [0.2 -0.2]
	// 2 hits, 1 miss
}
