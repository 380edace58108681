package troniki

import (
	"math/bits"
	"strconv"
	"strings"
)

// cards is a set of cards.
type cards uint16

func card(number int) cards { return 1 << (number - 1) }

func (c cards) count() int { return bits.OnesCount16(uint16(c)) }

// weakest returns the highest number.
func (c cards) weakest() int { return bits.Len16(uint16(c)) }

// numbers returns the cards in ascending order.
func (c cards) numbers() []int {
	var numbers []int
	for ; c != 0; c &= c - 1 {
		numbers = append(numbers, bits.TrailingZeros16(uint16(c))+1)
	}
	return numbers
}

func (c cards) join(separator string) string {
	var words []string
	for _, number := range c.numbers() {
		words = append(words, strconv.Itoa(number))
	}
	return strings.Join(words, separator)
}
