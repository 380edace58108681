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
	jobBytes     = 24 << 20              // of episodes in memory, before they are encoded
	stepOverhead = 200                   // bytes of a step in memory, beside its observation
	jobGrowth    = 4                     // from the job measured to the next, since few episodes are a poor guide
)

// pacer cuts a run into jobs, sized by how the latest one went.
type pacer struct {
	first, episodes, stepBytes int
	workers                    func() int

	mutex       sync.Mutex
	size, short int // in episodes
}

func newPacer(first, episodes int, workers func() int, observationSize int) *pacer {
	return &pacer{first: first, episodes: episodes, workers: workers, stepBytes: observationSize + stepOverhead, size: 1}
}

func (p *pacer) jobs(yield func(recordjob.Job) bool) {
	for first := p.first; first < p.episodes; {
		left := p.episodes - first
		p.mutex.Lock()
		size := max(1, min(p.size, left, max(p.short, left/(2*max(p.workers(), 1)))))
		p.mutex.Unlock()
		if !yield(recordjob.Job{First: first, Episodes: size}) {
			return
		}
		first += size
	}
}

func (p *pacer) observe(h recordjob.Result) {
	episodes := max(len(h.Outcomes), 1)
	each := max(h.Took/time.Duration(episodes), 1)
	fit := jobBytes / (p.stepBytes * (h.Steps()/episodes + 1))
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.size, p.short = min(int(jobTime/each), fit, jobGrowth*episodes, recordjob.MaxEpisodes), int(shortJobTime/each)
}
