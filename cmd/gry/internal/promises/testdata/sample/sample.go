// Package sample is source for the test of package promises.
package sample

import "net/netip"

type left struct {
	Both     int
	Shadowed int `json:"name"`
	Only     bool
}

type right struct{ Both int }

type answer struct {
	left
	*right
	Name    string               `json:"name,omitempty"`
	Skipped int                  `json:"-"`
	Points  map[string][]float32 `json:"points"`
	Address netip.Addr           `json:"address"`
	Next    *answer              `json:"next"`
	hidden  int
}

type request struct {
	Seed string `json:"seed"`
}

func read(any) {}

func wrap[In, Out any](handle func(In) (Out, error)) func() (any, error) {
	return func() (any, error) {
		var in In
		read(&in)
		return handle(in)
	}
}

func handle(request) (*answer, error) { return nil, nil }

func root() { wrap(handle) }

func unreached() any { return left{} }
