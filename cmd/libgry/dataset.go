package main

import (
	"errors"
	"fmt"
	"sync"

	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/datasets"
	stepbatch "github.com/gry/gry/datasets/batch"
	"github.com/gry/gry/datasets/subset"
	"github.com/gry/gry/internal/input"
)

const maxCacheMiB = 1 << 24

// dataset is what gry.load opens.
type dataset struct {
	mutex sync.Mutex
	index *datasets.Index
}

type loadRequest struct {
	Path        string
	SkipDamaged bool `json:"skip_damaged"`
	Cache       int  // in MiB
	// Same is set where another process has opened the dataset before.
	Same *struct {
		Episodes int
		Checksum uint32
	}
}

// loaded holds a dataset's facts, and the handle to it.
type loaded struct {
	datasets.Header
	datasets.Summary
	Handle   uint64   `json:"handle"`
	Path     string   `json:"path"`
	Damaged  []string `json:"damaged"`
	Checksum uint32   `json:"checksum"`
	Warnings []string `json:"warnings"`
}

func load(r loadRequest) (any, error) {
	if r.Cache < 0 || r.Cache > maxCacheMiB {
		return nil, input.Errorf("cache must be from 0 to %d MiB, not %d", maxCacheMiB, r.Cache)
	}
	var l loaded
	warn := func(message string) { l.Warnings = append(l.Warnings, message) }
	dir, err := task.RecordedIn(r.Path, warn)
	if err != nil {
		return nil, err
	}
	index, damage, err := datasets.OpenIndex(dir)
	if err != nil {
		return nil, err
	}
	if len(damage) > 0 && !r.SkipDamaged {
		return nil, fmt.Errorf("%w: skip_damaged=True loads them", errors.Join(append(damage, subset.ErrDamaged)...))
	}
	if r.Same != nil && index.Checksum(r.Same.Episodes) != r.Same.Checksum {
		return nil, input.Errorf("%s has changed since the dataset was opened", dir)
	}
	index.CacheBytes = r.Cache << 20
	l.Header, l.Summary, l.Path = index.Header(), index.Summary(), dir
	l.Damaged = task.WarnOfState(dir, l.Summary, damage, warn)
	l.Checksum, l.Handle = index.Checksum(l.Episodes), hold(&dataset{index: index})
	return &l, nil
}

func (d *dataset) close() error { return nil }

// episodeInfo becomes the Episode of python/src/gry/_datasets.py.
type episodeInfo struct {
	Episode           int         `json:"episode"`
	Seed              uint64      `json:"seed"`
	Agents            []string    `json:"agents"`
	Rules             string      `json:"rules"`
	RuleOptions       [][2]string `json:"rule_options"`
	Start             string      `json:"start_position"`
	Ending            string      `json:"ending"`
	Reason            string      `json:"reason"`
	Returns           []string    `json:"returns"` // as text, since JSON has no NaN
	FinalSeat         int         `json:"final_seat"`
	FinalObservations [][]byte    `json:"final_observations"`
	Tags              [][2]string `json:"tags"`
	Steps             [2]int      `json:"steps"` // the first, and the first of the next episode
}

func (d *dataset) episode(r struct{ Place int }) (any, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	e, first, err := d.index.Episode(r.Place)
	if err != nil {
		return nil, err
	}
	info := episodeInfo{
		Episode: e.Index, Seed: e.Seed, Agents: append([]string{}, e.Agents...), Rules: e.Rules, Start: e.Start, Ending: e.End.String(),
		Reason: e.Reason, FinalSeat: e.FinalSeat, Tags: [][2]string{}, Steps: [2]int{first, first + len(e.Steps)},
	}
	if e.Rules != "" {
		if game, err := recentGame(d.index.Header().Game); err == nil { // a game of one's own has no options
			info.RuleOptions, _ = spell(game, e.Rules)
		}
	}
	for seat, observation := range e.FinalObservations {
		info.FinalObservations = append(info.FinalObservations, append([]byte{}, observation...))
		info.Returns = append(info.Returns, fmt.Sprint(e.Returns[seat]))
	}
	for _, tag := range e.Tags {
		info.Tags = append(info.Tags, [2]string{tag.Key, tag.Value})
	}
	return info, nil
}

// agents returns those that a range of episodes names.
func (d *dataset) agents(r struct{ Start, Stop int }) (any, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	names := map[string]bool{}
	for place := r.Start; place < r.Stop; place++ {
		e, _, err := d.index.Episode(place)
		if err != nil {
			return nil, err
		}
		for _, name := range e.Agents {
			names[name] = true
		}
	}
	return names, nil
}

// operate reads the steps whose numbers are in the first array.
func (d *dataset) operate(_ operation, _ uint64, a *arrays) (any, error) {
	steps := takeAll[int64](a, "steps")
	columns := takeBatch(a, d.index.Header(), len(steps))
	if a.err != nil {
		return nil, a.err
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return nil, columns.Read(d.index, steps)
}

// shuffler serves Dataset.batches.
type shuffler struct {
	mutex sync.Mutex
	*stepbatch.Shuffler
	header datasets.Header
}

func (d *dataset) shuffle(order stepbatch.Order) (any, error) {
	s, err := stepbatch.NewShuffler(d.index, order)
	if err != nil {
		return nil, err
	}
	return hold(&shuffler{Shuffler: s, header: d.index.Header()}), nil
}

func (s *shuffler) close() error { return nil }

// operate reads rows steps, from the epoch and position in the first array.
func (s *shuffler) operate(_ operation, rows uint64, a *arrays) (any, error) {
	start := take[int64](a, "the start", 2)
	columns := takeBatch(a, s.header, int(rows))
	if a.err != nil {
		return nil, a.err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return nil, s.Read(columns, int(start[0]), int(start[1]), int(rows))
}

// takeBatch takes the columns in the order of Steps in python/src/gry/_steps.py.
func takeBatch(a *arrays, h datasets.Header, rows int) *stepbatch.Batch {
	return &stepbatch.Batch{
		Episode: column[int64](a, rows), Step: column[int64](a, rows), Seat: column[int64](a, rows),
		Observation: column[byte](a, rows*h.ObservationSize()), Mask: column[bool](a, rows*h.Actions),
		Action: column[int64](a, rows), Forced: column[bool](a, rows),
		Policy: column[float32](a, rows*h.Actions), HasPolicy: column[bool](a, rows),
		SeatValues: column[float32](a, rows*h.Players), HasValues: column[bool](a, rows), Score: column[float32](a, rows),
		Reward: column[float32](a, rows), Rewards: column[float32](a, rows*h.Players),
		SeatReturn: column[float32](a, rows), Returns: column[float32](a, rows*h.Players),
		ReturnToGo: column[float32](a, rows), HasResult: column[bool](a, rows),
		IsLast: column[bool](a, rows), Terminated: column[bool](a, rows), Truncated: column[bool](a, rows),
	}
}

// column is take, but gives nil for an empty array, which stands for a column that is not wanted.
func column[T any](a *arrays, length int) []T {
	if len(a.list) > 0 && a.list[0].bytes == 0 {
		a.list = a.list[1:]
		return nil
	}
	return take[T](a, "a column", length)
}
