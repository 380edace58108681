package models_test

import (
	"fmt"
	"log"
	"math"

	"github.com/gry/gry/models"
)

// A network learns to choose action 2 of the legal actions 0 and 2.
func Example() {
	network, err := models.New(models.Config{
		Inputs:  []models.Input{{Shape: []int{2, 2}, Max: 1}},
		Actions: 3, Values: 1, Hidden: []int{16, 16},
	}, 1)
	if err != nil {
		log.Fatal(err)
	}
	trainer, err := models.NewTrainer(network, models.TrainerConfig{MaxGradNorm: 1})
	if err != nil {
		log.Fatal(err)
	}
	defer trainer.Close()

	var batch models.Batch
	batch.Append([]byte{1, 0, 0, 1}, []int32{0, 2})
	preferLast := func(from, to int, out, grad *models.Output) (loss float64) {
		for row := from; row < to; row++ {
			_, end := batch.Span(row)
			loss -= float64(out.LogProbs[end-1])
			grad.LogProbs[end-1] = -1
		}
		return loss
	}
	for range 100 {
		if _, err := trainer.Step(&batch, preferLast, 0.01); err != nil {
			log.Fatal(err)
		}
	}

	var out models.Output
	if err := network.Evaluate(&batch, &out); err != nil {
		log.Fatal(err)
	}
	for i, action := range batch.Legal {
		fmt.Printf("action %d: %.2f\n", action, math.Exp(float64(out.LogProbs[i])))
	}
	// Output:
	// action 0: 0.00
	// action 2: 1.00
}
