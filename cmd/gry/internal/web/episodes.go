package web

import (
	"cmp"
	"net/http"
	"time"

	"github.com/gry/gry/cmd/gry/internal/workspace"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/internal/input"
)

const (
	defaultRows = 50
	maxRows     = 200
)

// listingTime is how long one request searches a dataset. The page asks on from where it stopped. Tests replace it.
var listingTime = 150 * time.Millisecond

func (s *server) episodes(r *http.Request) (any, error) {
	given := r.URL.Query()
	q := workspace.Query{Limit: defaultRows, Time: listingTime, Filter: workspace.Filter{
		Search: given.Get("search"), Player: given.Get("player"), Seat: given.Get("seat"), Result: datasets.Result(given.Get("result")), End: given.Get("end"), MaxLength: -1,
	}}
	err := cmp.Or(readCount(r, "from", &q.From), readCount(r, "skip", &q.Skip), readCount(r, "limit", &q.Limit),
		readCount(r, "min_length", &q.MinLength), readCount(r, "max_length", &q.MaxLength))
	if err != nil {
		return nil, err
	}
	if q.Limit > maxRows {
		return nil, input.Errorf("the limit %d is over %d", q.Limit, maxRows)
	}
	return s.workspace.Episodes(r.Context(), given.Get("path"), q)
}

// readCount is count for a number that keeps its value if the query has none.
func readCount(r *http.Request, key string, into *int) (err error) {
	if r.URL.Query().Get(key) != "" {
		*into, err = count(r, key)
	}
	return err
}
