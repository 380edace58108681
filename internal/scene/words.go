package scene

import (
	"math/bits"
	"strconv"
	"strings"
)

// Explainer is a scene that says what hangs on the next action, which the state's text leaves out.
type Explainer interface{ Explain() string }

// Seats names a set that is not empty and has seat i as bit i, as in "seats 0, 2 and 3".
func Seats(set uint8) string {
	var numbers []string
	for ; set != 0; set &= set - 1 {
		numbers = append(numbers, strconv.Itoa(bits.TrailingZeros8(set)))
	}
	last := len(numbers) - 1
	if last == 0 {
		return "seat " + numbers[0]
	}
	return "seats " + strings.Join(numbers[:last], ", ") + " and " + numbers[last]
}
