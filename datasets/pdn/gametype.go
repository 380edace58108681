package pdn

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gry/gry/datasets/pdn/internal/syntax"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
)

// gameType is a row of the standard's table of game types.
type gameType struct {
	number int
	// details are what the number stands for when it is written alone.
	details   string
	twoPoints bool // a win is 2-0
}

var gameTypes = map[string]gameType{
	"international": {20, "W,10,10,N2,0", true},
	"checkers":      {21, "B,8,8,N1,0", false},
	"italian":       {22, "W,8,8,N2,1", false},
	"pool":          {23, "B,8,8,N1,0", false},
	"spanish":       {24, "W,8,8,N1,1", false},
	"russian":       {25, "W,8,8,A0,0", false},
	"brazilian":     {26, "W,8,8,A0,0", false},
	"canadian":      {27, "W,12,12,N2,0", true},
	"czech":         {29, "W,8,8,A0,0", false},
	"turkish":       {30, "W,8,8,A0,0", false},
	"thai":          {31, "B,8,8,N2,0", false},
	housePreset:     {29, "W,8,8,A0,0", false}, // it has no number; Czech play is nearest
}

// otherTypes names the games of the standard's other numbers, and of lidraughts' from 96 on.
var otherTypes = map[int]string{
	0: "chess", 1: "Chinese chess", 40: "Frisian draughts", 41: "Spantsiretti", 50: "Othello",
	96: "breakthrough", 97: "Frysk!", 98: "antidraughts",
}

// typeAliases are Portuguese draughts, and lidraughts' games from a position.
var typeAliases = map[int]string{28: "spanish", 99: "international"}

func presetOfNumber(number int) string {
	for name, t := range gameTypes {
		if t.number == number && name != housePreset {
			return name
		}
	}
	return typeAliases[number]
}

// typePreset returns the preset that plays like r on r's board, whoever starts, or else the nearest.
func (r *ruleSet) typePreset() string {
	names := []string{r.Preset()}
	for _, preset := range draughts.Family().Presets {
		names = append(names, preset.Name)
	}
	for _, name := range names {
		if sized, err := draughts.New(name + ":size=" + r.options["size"]); err == nil && sized.SamePlay(r.Game) {
			return name
		}
	}
	return r.Preset()
}

// tag gives the type's number, and the details of r if they differ from its own.
func (t gameType) tag(r *ruleSet) string {
	// The corner of the first square is as the starting side sees it.
	notation := map[string]string{white: "A0", black: "A3"}[r.first]
	if r.options["lines"] == "diagonal" && strings.Contains(gameTypes[r.Preset()].details, "N") {
		notation = "N2"
		if r.options["numbering"] == "from-"+r.first {
			notation = "N1"
		}
	}
	inverted := 0
	if r.mirrored() {
		inverted = 1
	}
	size := r.options["size"]
	details := fmt.Sprintf("%s,%s,%s,%s,%d", strings.ToUpper(r.first[:1]), size, size, notation, inverted)
	if details == t.details {
		return strconv.Itoa(t.number)
	}
	return fmt.Sprintf("%d,%s", t.number, details)
}

// declaration is what a GameType or Variant tag says of a game's rules.
type declaration struct {
	tag, preset string
	// stated holds the options that the tag spells out.
	stated []option.Pair
	rules  *ruleSet
	// turned is a notation whose first square is in a corner where no rules have it.
	turned string
	// name is the preset with the stated options that change it. The canonical name may start from another preset.
	name string
}

// declarations reads g's tags, unless it carries its rules. It refuses a game that is none of ours.
func (c ruleCache) declarations(g *syntax.Game) (all []declaration, err error) {
	if g.Tag(syntax.GryGame) != "" {
		return nil, nil
	}
	for _, t := range g.Known {
		if t.Key != syntax.GameType && t.Key != syntax.Variant {
			continue
		}
		d, err := c.declare(rulesTag{t.Key, t.Value, g.Tag(syntax.P1) != ""})
		if err != nil {
			return nil, err
		}
		if d.rules != nil {
			all = append(all, d)
		}
	}
	return all, nil
}

// rulesTag is a GameType or Variant tag, in a game that may have a P1 tag.
type rulesTag struct {
	key, value string
	hasP1      bool
}

func (c ruleCache) declare(t rulesTag) (d declaration, err error) {
	if known, ok := c.declared[t]; ok {
		return known, nil
	}
	d, ours := readDeclaration(t.key, t.value)
	if t.key == syntax.Variant && t.hasP1 { // on PlayStrategy, White starts every game
		d.stated = []option.Pair{{Key: "first", Value: white}}
	}
	if ours && d.preset != "" {
		err = c.openDeclared(&d)
	}
	if !ours || err != nil {
		return d, otherGame(t.key, t.value)
	}
	if len(c.declared) == cacheLimit {
		clear(c.declared)
	}
	c.declared[t] = d
	return d, nil
}

func (c ruleCache) openDeclared(d *declaration) error {
	preset, err := c.open(d.preset)
	if err != nil {
		return err
	}
	changes := slices.DeleteFunc(slices.Clone(d.stated), func(o option.Pair) bool { return preset.options[o.Key] == o.Value })
	d.name = option.Name{Base: d.preset, Pairs: changes}.String()
	d.rules, err = c.open(d.name)
	return err
}

var typeNumber = regexp.MustCompile(`^\d+\b`)

func otherGame(tag, value string) error {
	number, err := strconv.Atoi(typeNumber.FindString(value))
	if name := otherTypes[number]; err == nil && name != "" {
		return input.Errorf("its %s %s is %s, which gry does not play", tag, input.Quote(value), name)
	}
	return input.Errorf("its %s %s is no game that gry plays; if the tag is wrong, remove it", tag, input.Quote(value))
}

// readDeclaration takes a name, or a number with any of the details "colour,width,height,notation,inverted".
func readDeclaration(tag, value string) (d declaration, ours bool) {
	d.tag, value = tag, strings.ReplaceAll(value, "×", "x")
	digits := typeNumber.FindString(value)
	if digits == "" {
		d.preset, ours = presetOfName(value)
		return d, ours
	}
	number, err := strconv.Atoi(digits)
	d.preset = presetOfNumber(number)
	var details [6]string
	copy(details[:], strings.Split(strings.ToUpper(strings.Join(strings.Fields(value), "")), ","))
	state := func(key, value string) {
		if value != "" {
			d.stated = append(d.stated, option.Pair{Key: key, Value: value})
		}
	}
	first := map[string]string{"W": white, "B": black}[details[1]]
	state("first", first)
	state("size", details[2])
	if first != "" {
		state("numbering", map[string]string{"N1": "from-" + first, "N2": "from-" + opponent(first)}[details[4]])
		if notation := details[4]; len(notation) == 2 && !slices.Contains(notations[first], notation) {
			d.turned = notation
		}
	}
	if d.preset != "turkish" {
		state("corner", map[string]string{"0": "dark", "1": "light"}[details[5]])
	}
	return d, err == nil && d.preset != "" && (details[3] == "" || details[3] == details[2])
}

var (
	// notations are those that gry reads, by the side that starts.
	notations = map[string][]string{white: {"N1", "N2", "A0", "S0"}, black: {"N1", "N2", "A3", "S3"}}
	// plainWords say nothing of the rules.
	plainWords = strings.Fields(`draughts checkers dama damas dame dames dammen шашки from position fromposition 8x8 10x10 12x12
		standard normal regular classic classical default unknown none blitz rapid`)
	nameAliases = map[string]string{
		"portuguese": "spanish", "straight": "checkers", "gayp": "checkers", "italiana": "italian", "brasileiras": "brazilian",
		"internationaal": "international", "internationales": "international", //nolint:misspell // Dutch
		"международные": "international", "русские": "russian", "бразильские": "brazilian",
	}
)

// presetOfName reads a name such as "American/English" or "Russian draughts". One such as "Standard" names no preset.
func presetOfName(name string) (preset string, ours bool) {
	presets := draughts.Family().Presets
	find := func(word string) string {
		at := slices.IndexFunc(presets, func(p env.Preset) bool { return option.Among(word, p.Name) || option.Among(word, p.Aliases...) })
		if at < 0 {
			return nameAliases[word]
		}
		return presets[at].Name
	}
	if whole := find(name); whole != "" {
		return whole, true
	}
	for word := range strings.FieldsFuncSeq(option.Fold(name), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		if slices.Contains(plainWords, word) {
			continue
		}
		preset = find(word) // the last counts, as in "American pool"
		if preset == "" {
			return "", false
		}
	}
	return preset, true
}

// fits reports whether a game is read under asked as d says. Numbering and the
// corner count only in a set-up, since moves from the start would be illegal.
func (d declaration) fits(asked *ruleSet, setUp bool) bool {
	for _, o := range d.stated {
		switch {
		case o.Key == "first" && o.Value != asked.first,
			o.Key == "size" && d.rules.options["size"] != asked.options["size"],
			o.Key == "numbering" && setUp && o.Value != asked.options["numbering"],
			o.Key == "corner" && setUp && d.rules.mirrored() != asked.mirrored():
			return false
		}
	}
	return d.rules.SamePlay(asked.Game) || d.preset == asked.typePreset()
}
