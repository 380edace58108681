package queue

import (
	"slices"
	"sync"
	"time"
)

// startGrace gives workers that are already running the time to find a run.
const startGrace = 3 * Poll

// Member is a worker, as a run has seen it.
type Member struct {
	Name        string
	Threads     int
	Refusal     string
	Present     bool
	Jobs, Steps int
	// Time is how long it has been present.
	Time time.Duration

	registered bool
}

// Pool is the worker pool of a run.
type Pool struct {
	notify func(format string, args ...any)

	mutex            sync.Mutex
	members          []*Member
	byName           map[string]*Member
	threads, present int
	began, counted   time.Time
	idle             time.Duration
	// lastSeen is when a worker last joined or sent a result.
	lastSeen time.Time
	waiting  bool
}

func newPool(notify func(string, ...any)) *Pool {
	return &Pool{notify: notify, byName: map[string]*Member{}, began: time.Now(), counted: time.Now()}
}

// Threads is part of remote.Run.
func (p *Pool) Threads() int {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.threads
}

// workers counts those present that take jobs.
func (p *Pool) workers() int {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.present
}

// Idle is part of remote.Run.
func (p *Pool) Idle() time.Duration {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.count()
	return p.idle
}

// Members returns all workers so far, in the order in which they came.
func (p *Pool) Members() (members []Member) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, m := range p.members {
		members = append(members, *m)
	}
	return members
}

// count adds the time since the last call to the workers present, or to the idle time.
func (p *Pool) count() {
	now := time.Now()
	passed, idle := now.Sub(p.counted), true
	for _, m := range p.members {
		if m.Present && m.Refusal == "" {
			m.Time, idle = m.Time+passed, false
		}
	}
	p.counted = now
	if idle {
		p.idle += passed
	}
}

func (p *Pool) member(name string) *Member {
	if p.byName[name] == nil {
		p.byName[name] = &Member{Name: name}
		p.members = append(p.members, p.byName[name])
	}
	return p.byName[name]
}

// credit counts a result, which may come before the registry shows its worker.
func (p *Pool) credit(name string, steps int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	m := p.member(name)
	p.lastSeen = time.Now()
	m.Jobs, m.Steps = m.Jobs+1, m.Steps+steps
	if !m.Present {
		m.Present = true
		p.count()
	}
}

// update takes the names in the registry, and reads the entries of those that are new.
func (p *Pool) update(names []string, read func(name string) (workerInfo, error)) {
	for _, name := range names {
		p.mutex.Lock()
		known := p.byName[name] != nil && p.byName[name].registered
		p.mutex.Unlock()
		if !known {
			if info, err := read(name); err == nil {
				p.register(name, info)
			}
		}
	}
	left, wait := p.dropAbsent(names)
	for _, name := range left {
		p.notify("The worker %s has left.", name)
	}
	if wait {
		p.notify("Waiting for workers.")
	}
}

// registerContributors reads the entries of workers whose results came after the last update.
func (p *Pool) registerContributors(read func(name string) (workerInfo, error)) {
	for _, m := range p.Members() {
		if m.Present && !m.registered {
			if info, err := read(m.Name); err == nil {
				p.register(m.Name, info)
			}
		}
	}
}

func (p *Pool) register(name string, info workerInfo) {
	p.mutex.Lock()
	p.count()
	m := p.member(name)
	p.lastSeen = time.Now()
	m.Threads, m.Refusal, m.Present, m.registered = max(info.Threads, 0), info.Refusal, true, true
	p.mutex.Unlock()
	if info.Refusal != "" {
		p.notify("The worker %s is refused: %s.", name, info.Refusal)
	} else {
		p.notify("The worker %s has joined; threads: %d.", name, info.Threads)
	}
}

// dropAbsent returns the workers that have left, and whether the run has just begun to wait.
func (p *Pool) dropAbsent(names []string) (left []string, wait bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.count()
	p.threads, p.present = 0, 0
	for _, m := range p.members {
		switch _, listed := slices.BinarySearch(names, m.Name); {
		case m.Refusal != "":
			m.Present, m.registered = false, listed
		case listed:
			p.threads, p.present = p.threads+m.Threads, p.present+1
		default:
			if m.registered {
				left = append(left, m.Name)
			}
			m.Present, m.registered = false, false
		}
	}
	if len(left) > 0 && p.threads == 0 { // the last one's key has outlived it
		p.idle += min(time.Since(p.lastSeen), Lease)
	}
	was := p.waiting
	p.waiting = p.threads == 0 && time.Since(p.began) >= startGrace
	return left, p.waiting && !was
}
