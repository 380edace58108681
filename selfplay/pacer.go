package selfplay

import (
	"sync"
	"time"
)

// A job should be large, to batch and compress well, but short, so that
// progress shows, cores finish together and an interruption loses little.
const (
	jobTime      = 250 * time.Millisecond
	shortJobTime = 10 * time.Millisecond // not worth splitting among workers
	jobBytes     = 24 << 20              // of episodes in memory, before they are encoded
	stepOverhead = 200                   // bytes of a step in memory, beside its observation
	jobEpisodes  = 8192
	jobGrowth    = 4 // from the job measured to the next, since few episodes are a poor guide
)

// job is a run of consecutive episodes.
type job struct{ first, episodes int }

// pacer cuts a run into jobs, sized by how the latest one went.
type pacer struct {
	first, episodes, workers, stepBytes int

	mutex       sync.Mutex
	size, short int // in episodes
}

func newPacer(first, episodes, workers, observationSize int) *pacer {
	return &pacer{first: first, episodes: episodes, workers: workers, stepBytes: observationSize + stepOverhead, size: 1}
}

func (p *pacer) jobs(yield func(job) bool) {
	for first := p.first; first < p.episodes; {
		left := p.episodes - first
		p.mutex.Lock()
		size := max(1, min(p.size, left, max(p.short, left/(2*p.workers))))
		p.mutex.Unlock()
		if !yield(job{first, size}) {
			return
		}
		first += size
	}
}

func (p *pacer) observe(episodes, steps int, took time.Duration) {
	each := max(took/time.Duration(episodes), 1)
	fit := jobBytes / (p.stepBytes * (steps/episodes + 1))
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.size, p.short = min(int(jobTime/each), fit, jobGrowth*episodes, jobEpisodes), int(shortJobTime/each)
}
