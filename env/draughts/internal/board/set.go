// Package board holds bitboards, and the tables of each board's geometry.
//
// Everything here is seen from the mover's side: row 0 is the mover's first
// row, and a diagonal board is played on the colour of its near left corner.
package board

import "math/bits"

// Square is a bit's index in a Set.
type Square = uint8

// Off is the square beyond every edge. No Set has it.
const Off Square = 255

// Set is a set of squares. It is a struct, as an array would not be kept in registers.
type Set struct{ Lo, Mid, Hi uint64 }

var singles = func() (sets [256]Set) {
	for i := range 64 {
		sets[i].Lo, sets[64+i].Mid, sets[128+i].Hi = 1<<i, 1<<i, 1<<i
	}
	return sets
}()

// Only returns the set that holds just sq.
func Only(sq Square) Set { return singles[sq] }

// Has reports whether sq is in s.
func (s Set) Has(sq Square) bool {
	t := &singles[sq]
	return s.Lo&t.Lo|s.Mid&t.Mid|s.Hi&t.Hi != 0
}

// Or returns the union.
func (s Set) Or(t Set) Set { return Set{s.Lo | t.Lo, s.Mid | t.Mid, s.Hi | t.Hi} }

// And returns the intersection.
func (s Set) And(t Set) Set { return Set{s.Lo & t.Lo, s.Mid & t.Mid, s.Hi & t.Hi} }

// Minus returns the squares of s that are not in t.
func (s Set) Minus(t Set) Set { return Set{s.Lo &^ t.Lo, s.Mid &^ t.Mid, s.Hi &^ t.Hi} }

// With returns s and sq.
func (s Set) With(sq Square) Set { return s.Or(singles[sq]) }

// Without returns s but for sq.
func (s Set) Without(sq Square) Set { return s.Minus(singles[sq]) }

// Empty reports whether s has no square.
func (s Set) Empty() bool { return s.Lo|s.Mid|s.Hi == 0 }

// Count returns the number of squares in s.
func (s Set) Count() int {
	return bits.OnesCount64(s.Lo) + bits.OnesCount64(s.Mid) + bits.OnesCount64(s.Hi)
}

// All yields the squares of s in ascending order.
func (s Set) All(yield func(Square) bool) {
	for base := 0; !s.Empty(); s, base = (Set{s.Mid, s.Hi, 0}), base+64 {
		for word := s.Lo; word != 0; word &= word - 1 {
			if !yield(Square(base + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}
