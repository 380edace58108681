package selfplay

import (
	"sync"
	"time"

	"github.com/gry/gry/selfplay/internal/recordjob"
)

// A job should be large, to batch and compress well, but short, so that
// progress shows, cores finish together and an interruption loses little.
const (
	jobTime      = 250 * time.Millisecond
	shortJobTime = 10 * time.Millisecond // not worth splitting among workers
	jobBytes     = 1 << 20               // of compressed episodes
	jobGrowth    = 4                     // from the job measured to the next, since few episodes are a poor guide
)

// jobSizer cuts a run into jobs, sized by how the latest one went.
type jobSizer struct {
	first, episodes int
	workers         func() int

	mutex       sync.Mutex
	size, short int // in episodes
}

func newJobSizer(first, episodes int, workers func() int) *jobSizer {
	return &jobSizer{first: first, episodes: episodes, workers: workers, size: 1}
}

func (s *jobSizer) jobs(yield func(recordjob.Job) bool) {
	for first := s.first; first < s.episodes; {
		left := s.episodes - first
		s.mutex.Lock()
		size := max(1, min(s.size, left, max(s.short, left/(2*max(s.workers(), 1)))))
		s.mutex.Unlock()
		if !yield(recordjob.Job{First: first, Episodes: size}) {
			return
		}
		first += size
	}
}

func (s *jobSizer) observe(r recordjob.Result) {
	episodes := max(len(r.Outcomes), 1)
	each := max(r.Took/time.Duration(episodes), 1)
	fit := jobBytes / (r.Size()/episodes + 1)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.size, s.short = min(int(jobTime/each), fit, jobGrowth*episodes, recordjob.MaxEpisodes), int(shortJobTime/each)
}
