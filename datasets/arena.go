package datasets

import "github.com/gry/gry/env"

// episodeBuffer is an episode with the memory behind its slices, which serves
// one episode after another.
type episodeBuffer struct {
	Episode
	bytes   arena[byte]
	actions arena[env.Action]
	doubles arena[float64]
	singles arena[float32]
	reports arena[env.Report]
}

func (b *episodeBuffer) reset() {
	b.Episode = Episode{
		Agents: b.Agents[:0], Steps: b.Steps[:0], FinalObservations: b.FinalObservations[:0], Tags: b.Tags[:0],
	}
	b.bytes.reset()
	b.actions.reset()
	b.doubles.reset()
	b.singles.reset()
	b.reports.reset()
}

// size is about the bytes that the buffer holds.
func (b *episodeBuffer) size() int {
	return stepBytes*cap(b.Steps) + b.bytes.items + 4*b.actions.items + 8*b.doubles.items + 4*b.singles.items + reportBytes*b.reports.items
}

// maxPage is the number of items at which an arena's pages stop doubling.
const maxPage = 1 << 18

func (b *episodeBuffer) appendCopy(s Step) {
	s.Observation, s.Legal, s.Chance = b.bytes.copyOf(s.Observation), b.actions.copyOf(s.Legal), b.actions.copyOf(s.Chance)
	s.Rewards, s.Policy, s.Values = b.doubles.copyOf(s.Rewards), b.singles.copyOf(s.Policy), b.singles.copyOf(s.Values)
	if s.Report != nil {
		report := &b.reports.take(1)[0]
		*report = *s.Report
		report.Line, s.Report = b.actions.copyOf(report.Line), report
	}
	b.Steps = append(b.Steps, s)
}

// arena hands out slices of pages that never move, so it holds little more than was taken.
type arena[T any] struct {
	pages [][]T
	items int // in all pages
	next  int // the first page not yet begun
	free  []T // the rest of the page before it
}

func (a *arena[T]) reset() { a.next, a.free = 0, nil }

// take returns n items that may hold anything.
func (a *arena[T]) take(n int) []T {
	if n == 0 {
		return nil
	}
	if n > len(a.free) {
		a.beginPage(n)
	}
	taken := a.free[:n:n]
	a.free = a.free[n:]
	return taken
}

func (a *arena[T]) beginPage(n int) {
	if a.next == len(a.pages) {
		a.pages = append(a.pages, nil)
	}
	page := &a.pages[a.next]
	if len(*page) < n {
		a.items -= len(*page)
		*page = make([]T, max(n, min(a.items+16, maxPage)))
		a.items += len(*page)
	}
	a.next, a.free = a.next+1, *page
}

func (a *arena[T]) copyOf(items []T) []T {
	dst := a.take(len(items))
	copy(dst, items)
	return dst
}
