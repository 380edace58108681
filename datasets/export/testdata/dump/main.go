// Command dump prints each episode of a dataset as a line of JSON. It uses no
// export code, so the Python tests can compare exports with it.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/gry/gry/datasets"
)

func main() {
	reader, err := datasets.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	lines := json.NewEncoder(os.Stdout)
	for e, err := range reader.Episodes() {
		if err == nil {
			err = lines.Encode(struct {
				*datasets.Episode
				End string
			}{e, e.End.String()})
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
