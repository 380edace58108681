package rules

import (
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
)

// Preset is a named rule set, with the notation that PDN gives it.
type Preset struct {
	env.Preset
	// Numeric says that squares are written as numbers.
	Numeric bool
	// Separator stands between the squares of a capture.
	Separator string

	// versions holds its rules under each version, from 1.
	versions [Version]Rules
}

var defaults = Rules{MenTakeKings: true, IdleJumps: true, KingWeight: 2, MaxSteps: 2000}

const (
	numeric, algebraic = true, false

	flyingBack = "first=white,back_capture=yes,"
	draws100   = "repetition=3,quiet_limit=50,endgame=international"
	draws64    = "repetition=3,quiet_limit=30,endgame=russian"
)

// Presets lists the ready-made games. Their order breaks ties between canonical names.
var Presets = []*Preset{
	preset("warcaby", algebraic, "x", "",
		"Polish house rules: flying kings, men capture forward only, no draw rule."),
	preset("checkers", numeric, "x", "king=short,last_row=stop,repetition=3,quiet_limit=80",
		"English draughts: short kings, men capture forward only.", "english", "american", "warcaby-angielskie", "warcaby-amerykańskie"),
	preset("international", numeric, "x", flyingBack+"size=10,priority=most,"+draws100,
		"10×10: flying kings, men capture backward, take the most.", "polish", "warcaby-polskie", "warcaby-międzynarodowe"),
	preset("brazilian", algebraic, "x", flyingBack+"priority=most,"+draws64,
		"International rules on an 8×8 board.", "warcaby-brazylijskie"),
	preset("canadian", numeric, "x", flyingBack+"size=12,priority=most,"+draws100,
		"International rules on a 12×12 board.", "warcaby-kanadyjskie"),
	preset("russian", algebraic, ":", flyingBack+"last_row=crown-now,"+draws64,
		"Flying kings, men capture backward and are crowned in mid-capture.", "warcaby-rosyjskie"),
	preset("pool", numeric, "x", "back_capture=yes,repetition=3,endgame=pool",
		"American pool checkers: flying kings, men capture backward, free choice of capture.").
		since(2, "quiet_limit=30"), // American Pool Checker Association, rule 26
	preset("italian", numeric, "x", "first=white,corner=light,king=short,last_row=stop,men_take_kings=false,"+
		"priority=most/with-king/kings/early-king,repetition=3,quiet_limit=80",
		"Short kings that men cannot take, and strict capture priorities.", "warcaby-włoskie").
		since(2, "repetition=4"), // Federazione Italiana Dama, article 9.3(b1)
	preset("spanish", numeric, "x", "first=white,corner=light,priority=most/kings,numbering=from-white,repetition=3,quiet_limit=40",
		"Flying kings, men capture forward only, take the most and then the most kings.", "warcaby-hiszpańskie"),
	preset("czech", algebraic, "x", "first=white,priority=with-king,repetition=3,quiet_limit=30",
		"Flying kings, which must capture before men do.", "warcaby-czeskie"),
	preset("thai", numeric, "-", "rows=2,removal=instant,landing=adjacent,last_row=stop,numbering=from-white,repetition=3",
		"Eight men a side; flying kings land right behind their victim.", "warcaby-tajskie"),
	preset("turkish", algebraic, "x", "first=white,lines=straight,priority=most,removal=instant,turn_back=no,repetition=3,endgame=turkish",
		"Sixteen men a side move forward and sideways on all 64 squares.", "warcaby-tureckie"),
}

func preset(name string, numeric bool, separator, options, summary string, aliases ...string) *Preset {
	p := &Preset{Preset: env.Preset{Name: name, Aliases: aliases, Summary: summary}, Numeric: numeric, Separator: separator}
	p.versions[0] = defaults
	return p.since(1, options)
}

func findPreset(base string) (*Preset, error) {
	var names []string
	for _, p := range Presets {
		if option.Among(base, p.Name) || option.Among(base, p.Aliases...) {
			return p, nil
		}
		names = append(append(names, p.Name), p.Aliases...)
	}
	return nil, input.Unknown("draughts game", base, names)
}

// Request is a game's name, read.
type Request struct {
	Rules
	base  *Preset
	given option.Name
	// version is that of the presets which the name is read with, and
	// entryVersion the lowest that gives a pool's entries the same rules.
	version, entryVersion int
	// A loaded pool has members or nodes.
	members []Member
	nodes   []node
}

// Parse reads and validates a name. It leaves the fen option as typed, and a pool to LoadPool.
func Parse(text string) (*Request, error) { return ParseVersion(text, Version) }

// ParseVersion is Parse with the presets of a version.
func ParseVersion(text string, version int) (*Request, error) {
	name, err := option.Parse(text)
	if err != nil {
		return nil, err
	}
	base, err := findPreset(name.Base)
	if err != nil {
		return nil, err
	}
	q := &Request{Rules: *base.at(version), base: base, given: name, version: version}
	if err := q.Options().Apply(name.Pairs); err != nil {
		return nil, err
	}
	if q.Pool != "" {
		return q, nil
	}
	if q.Source == Random && q.Superking && !name.Has("king") {
		q.King = Short // the only value that can be drawn
	}
	return q, q.validate()
}
