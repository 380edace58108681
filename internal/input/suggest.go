package input

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Unknown is the error for a word that is not among the valid ones. It offers
// the nearest, or lists them when none is near. what names the kind of word.
func Unknown(what, word string, valid []string) error {
	if near := nearest(word, valid); len(near) > 0 {
		return Errorf("unknown %s %s; did you mean %s?", what, Quote(word), strings.Join(near, " or "))
	}
	if len(valid) == 0 {
		return Errorf("unknown %s %s; there are none to choose from", what, Quote(word))
	}
	return Errorf("unknown %s %s; choose from %s", what, Quote(word), strings.Join(valid, ", "))
}

func nearest(word string, valid []string) []string {
	const maxWordBytes, maxOffered = 80, 3
	if word == "" || len(word) > maxWordBytes {
		return nil
	}
	word = strings.ToLower(word)
	distance := map[string]int{}
	var near []string
	for _, candidate := range valid {
		d := levenshtein.ComputeDistance(word, strings.ToLower(candidate))
		if d <= 1+len(word)/4 || len(word) > 2 && strings.HasPrefix(candidate, word) {
			distance[candidate] = d
			near = append(near, candidate)
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(distance[a], distance[b]) })
	return near[:min(len(near), maxOffered)]
}
