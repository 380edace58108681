package queue

import (
	"slices"
	"sync"
	"time"
)

// quietStart gives workers that are already running the time to find a run.
const quietStart = 3 * Poll

// Member is a worker, as a run has seen it.
type Member struct {
	Name        string
	Threads     int
	Refusal     string
	Present     bool
	Jobs, Steps int
	// Time is how long it has been present.
	Time time.Duration

	introduced bool
}

// Crew follows the workers of a run.
type Crew struct {
	notify func(format string, args ...any)

	mutex          sync.Mutex
	members        []*Member
	byName         map[string]*Member
	threads        int
	began, counted time.Time
	idle           time.Duration
	// heard is when a worker last joined or sent a result.
	heard   time.Time
	waiting bool
}

func newCrew(notify func(string, ...any)) *Crew {
	return &Crew{notify: notify, byName: map[string]*Member{}, began: time.Now(), counted: time.Now()}
}

// Threads is part of remote.Run.
func (c *Crew) Threads() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.threads
}

// Idle is part of remote.Run.
func (c *Crew) Idle() time.Duration {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.count()
	return c.idle
}

// Members returns all workers so far, in the order in which they came.
func (c *Crew) Members() (members []Member) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, m := range c.members {
		members = append(members, *m)
	}
	return members
}

// count adds the time since the last call to the workers present, or to the idle time.
func (c *Crew) count() {
	now := time.Now()
	passed, idle := now.Sub(c.counted), true
	for _, m := range c.members {
		if m.Present && m.Refusal == "" {
			m.Time, idle = m.Time+passed, false
		}
	}
	c.counted = now
	if idle {
		c.idle += passed
	}
}

func (c *Crew) member(name string) *Member {
	if c.byName[name] == nil {
		c.byName[name] = &Member{Name: name}
		c.members = append(c.members, c.byName[name])
	}
	return c.byName[name]
}

// credit counts a result, which may come before the board shows its worker.
func (c *Crew) credit(name string, steps int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	m := c.member(name)
	c.heard = time.Now()
	m.Jobs, m.Steps = m.Jobs+1, m.Steps+steps
	if !m.Present {
		m.Present = true
		c.count()
	}
}

// update takes the names on the board, and reads the entries of those that are new.
func (c *Crew) update(names []string, read func(name string) (presence, error)) {
	for _, name := range names {
		c.mutex.Lock()
		known := c.byName[name] != nil && c.byName[name].introduced
		c.mutex.Unlock()
		if !known {
			if p, err := read(name); err == nil {
				c.introduce(name, p)
			}
		}
	}
	left, wait := c.dismiss(names)
	for _, name := range left {
		c.notify("The worker %s has left.", name)
	}
	if wait {
		c.notify("Waiting for workers.")
	}
}

// meetContributors reads the entries of workers whose results came after the last update.
func (c *Crew) meetContributors(read func(name string) (presence, error)) {
	for _, m := range c.Members() {
		if m.Present && !m.introduced {
			if p, err := read(m.Name); err == nil {
				c.introduce(m.Name, p)
			}
		}
	}
}

func (c *Crew) introduce(name string, p presence) {
	c.mutex.Lock()
	c.count()
	m := c.member(name)
	c.heard = time.Now()
	m.Threads, m.Refusal, m.Present, m.introduced = max(p.Threads, 0), p.Refusal, true, true
	c.mutex.Unlock()
	if p.Refusal != "" {
		c.notify("The worker %s is refused: %s.", name, p.Refusal)
	} else {
		c.notify("The worker %s has joined; threads: %d.", name, p.Threads)
	}
}

// dismiss returns the workers that have left, and whether the run has just begun to wait.
func (c *Crew) dismiss(names []string) (left []string, wait bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.count()
	c.threads = 0
	for _, m := range c.members {
		switch _, listed := slices.BinarySearch(names, m.Name); {
		case m.Refusal != "":
			m.Present, m.introduced = false, listed
		case listed:
			c.threads += m.Threads
		default:
			if m.introduced {
				left = append(left, m.Name)
			}
			m.Present, m.introduced = false, false
		}
	}
	if len(left) > 0 && c.threads == 0 { // the last one's key has outlived it
		c.idle += min(time.Since(c.heard), Lease)
	}
	was := c.waiting
	c.waiting = c.threads == 0 && time.Since(c.began) >= quietStart
	return left, c.waiting && !was
}
