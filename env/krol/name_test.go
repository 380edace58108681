package krol

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/internal/input"
)

func TestNamesSpellSpotsAndMode(t *testing.T) {
	const krol = "krol K krol R krol Ó krol L"
	for name, want := range map[string]string{
		"król":                      krol + " hit 1",
		"KRO\u0301L_3":              krol + " hit 3",
		"lork":                      "krol L krol Ó krol R krol K hit 1",
		"kruk":                      krol + " miss 1",
		"runk":                      "bruk K bruk U bruk R bruk B miss 1",
		"królkról":                  krol + " " + krol + " hit 1",
		"kkrróóll":                  "krol K krol K krol R krol R krol Ó krol Ó krol L krol L hit 1",
		"ubrukubrukkkrólókrólkkról": "bruk U bruk U krol K krol Ó krol K hit 1",
		"kkruk,2nknurkkruk,1":       "krol L bruk R krol K miss 1",
		"lkrólrbrukkkról-kruk":      "krol L bruk R krol K miss 1",
		"k1r1ó1l1 2":                krol + " hit 2",
		"k2r2ó2l2 1":                "krol2 K krol2 R krol2 Ó krol2 L hit 1",
		"krol2":                     "krol2 K krol2 R krol2 Ó krol2 L hit 2",
		"bruk 2:layout=1":           "bruk B bruk R bruk U bruk K hit 2",
		"kb":                        "bruk K bruk B hit 1",
	} {
		r, err := parseRules(name)
		require.NoError(t, err, name)
		mode := map[bool]string{false: "hit", true: "miss"}[r.Mirror]
		assert.Equal(t, want, fmt.Sprintf("%s %s %d", strings.Trim(fmt.Sprintf("%v", r.spots), "[]"), mode, r.ruleSet), name)
	}
}

func TestEqualRulesHaveOneName(t *testing.T) {
	for want, names := range map[string][]string{
		"król":            {"KROL 1", "k1r1o1l1", "kruk-król", "król:throw=aim,skill=0/0,finish=all,hit_bruk=1/1/1/1,max_steps=1000"},
		"kruk 2":          {"król-kruk2", "k2r2ó2l2-knur_2"},
		"król 2:layout=1": {"k1r1ó1l1 2"},
		"kkrróóll":        {"kkrrooll"},
		"l1rbrukk1-kruk":  {"kkruk,2nknurkkruk,1", "lkrólrbrukkkról-kruk"},
		"król:players=1":  {"król:fair=true,players=1"},
	} {
		for _, name := range append(names, want) {
			game, err := New(name)
			require.NoError(t, err, name)
			assert.Equal(t, want, game.Spec().Name, name)
		}
	}
}

func TestBadNamesPointAtThePlace(t *testing.T) {
	for name, want := range map[string]string{
		"kkrruukk":                    `character 5 ("uukk"): the bare letter u`,
		"kkruk":                       "character 1 (\"kkruk\"): kruk holds k twice",
		"kkruk,3":                     "character 6",
		"rkról,2":                     "only ,1 fits",
		"królkruk":                    "character 5 (\"kruk\"): król and kruk are words of both modes",
		"król 4":                      "character 6 (\"4\"): expected the rule set",
		"król-2":                      "a rule set follows a space",
		"królx":                       "character 5",
		"krul":                        "did you mean król or kruk?",
		"kruk 3":                      "miss mode is not defined",
		"królkrólk 3":                 "at most 8 spots",
		strings.Repeat("król", 17):    "character 65",
		"król:target=5":               "rule set 3 has",
		"król 2:players=1":            "from 2 to 8",
		"król:skill=1":                "one number for each seat",
		"król:hit_krol=0.5":           "four chances",
		"król:hit_krol=0/0.5/0.5/0.5": "cannot have a chance of 0 from krol K",
	} {
		_, err := New(name)
		assert.ErrorContains(t, err, want, name)
		assert.True(t, input.Caused(err), name)
		base, _, _ := strings.Cut(name, ":")
		assert.True(t, claims(base), name)
	}
}

func TestOtherGamesAreNotClaimed(t *testing.T) {
	for _, name := range []string{"", "2", "chekers", "rusian", "brazilan", "russian", "tronik", "skarbunek-kruk", "ukrainian", "krpl"} {
		assert.False(t, claims(name), name)
	}
}

func FuzzName(f *testing.F) {
	for _, name := range []string{"kkruk,2nknurkkruk,1", "k1r2bbruk-knur_2", "lórkb 3", "kbrukrkrólk2 2"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, base string) {
		r, err := parseRules(base)
		if err != nil {
			require.True(t, input.Caused(err), err)
			return
		}
		name := r.canonicalName(0)
		again, err := parseRules(name)
		require.NoError(t, err)
		require.Equal(t, r, again, name)
		require.True(t, claims(r.canonicalBase()), name)
	})
}
