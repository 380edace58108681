package krol

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/env/internal/throws"
)

func defaultLayout(ruleSet int) int {
	if ruleSet == 2 {
		return 2
	}
	return 1
}

func layoutOption(spot throws.Spot) int { return 1 + int(spot.Layout()%2) }

// canonicalLayout returns the value of the option layout under which the spots
// are spelt. Those of bruk can be written under one value only.
func (r *rules) canonicalLayout() int {
	for _, spot := range r.spots {
		if spot.Layout() >= throws.Bruk {
			return layoutOption(spot)
		}
	}
	if slices.ContainsFunc(r.spots, func(s throws.Spot) bool { return s.Layout() != r.spots[0].Layout() }) {
		return defaultLayout(r.ruleSet)
	}
	return layoutOption(r.spots[0])
}

// canonicalBase returns the plainest spelling that reads back as these rules.
func (r *rules) canonicalBase() string {
	ruleSet, mode := "", "-król"
	if r.ruleSet != 1 {
		ruleSet = " " + strconv.Itoa(r.ruleSet)
	}
	if r.Mirror {
		mode = "-kruk"
	}
	bare, explicit := r.spell(true), r.spell(false)
	for _, base := range []string{bare, bare + mode, explicit} {
		if read, err := readName(base + ruleSet); err == nil && read.miss == r.Mirror && slices.Equal(read.spots(r.layout), r.spots) {
			return base + ruleSet
		}
	}
	return explicit + mode + ruleSet
}

// spell writes the spots as whole words where it can, and else one by one:
// as bare letters, or in forms that cannot run into their neighbours.
func (r *rules) spell(bare bool) string {
	var b strings.Builder
	for rest := r.spots; len(rest) > 0; {
		if w, ok := r.wordFor(rest); ok {
			b.WriteString(polish(w.folded))
			rest = rest[4:]
			continue
		}
		spot := rest[0]
		rest = rest[1:]
		b.WriteString(strings.ToLower(spot.Letter()))
		switch {
		case bare && layoutOption(spot) == r.layout:
		case spot.Layout() >= throws.Bruk:
			b.WriteString(brukWord.folded)
		default:
			b.WriteString(strconv.Itoa(layoutOption(spot)))
		}
	}
	return b.String()
}

// wordFor finds the word of the game's mode that spells the start of spots.
func (r *rules) wordFor(spots []throws.Spot) (word, bool) {
	for _, w := range words {
		fits := w.miss == r.Mirror && len(spots) >= 4
		for i := 0; fits && i < 4; i++ {
			fits = w.spot(i, r.layout) == spots[i]
		}
		if fits {
			return w, true
		}
	}
	return word{}, false
}
