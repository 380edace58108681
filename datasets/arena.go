package datasets

import "github.com/gry/gry/env"

// reusable is an episode with the memory behind its slices, which serves one
// episode after another.
type reusable struct {
	Episode
	bytes   arena[byte]
	actions arena[env.Action]
	doubles arena[float64]
	singles arena[float32]
}

func (r *reusable) reset() {
	r.Episode = Episode{
		Agents: r.Agents[:0], Steps: r.Steps[:0], FinalObservations: r.FinalObservations[:0], Tags: r.Tags[:0],
	}
	r.bytes.used, r.actions.used, r.doubles.used, r.singles.used = 0, 0, 0, 0
}

// arena hands out slices of one array.
type arena[T any] struct {
	array []T
	used  int
}

// take returns n items that may hold anything.
func (a *arena[T]) take(n int) []T {
	if n == 0 {
		return nil
	}
	if a.used+n > len(a.array) {
		// Slices already handed out keep the old array. used carries over, so
		// that the new one has room for a whole episode like this.
		a.array = make([]T, (a.used+n)*3/2+64)
	}
	a.used += n
	return a.array[a.used-n : a.used : a.used]
}

func (a *arena[T]) copyOf(items []T) []T {
	dst := a.take(len(items))
	copy(dst, items)
	return dst
}
