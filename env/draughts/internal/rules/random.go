package rules

import (
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/seed"
)

// Sampler draws rule sets: one option at a time, or from a list. It is immutable.
type Sampler struct {
	// Name is the canonical name of the game that draws.
	Name string
	// Version is the game's.
	Version int
	start   Rules
	split   Split
	nodes   []node
	list    *list
	// depth is the number of chance nodes in a draw.
	depth int
	// spellFEN writes the fen option in a rule set's own notation.
	spellFEN func(*Rules) string
}

// node is the chance node of one option. Outcome i takes the option from
// values[i]. Under rules=random there are no weights, and values[0] holds the preset's.
type node struct {
	*setting
	values  []Rules
	weights []float64
}

var errEmptySplit = input.Errorf("the options given leave no rule set to draw in this split")

// Sampler returns the sampler of a request with rules=random or a loaded pool.
func (q *Request) Sampler(spellFEN func(*Rules) string) (*Sampler, error) {
	if q.Lines != Diagonal {
		q.Squares = Dark
	}
	l := &Sampler{start: q.RuleSet(), split: q.Split, nodes: q.nodes, spellFEN: spellFEN}
	l.Version = max(q.entryVersion, q.base.lowestVersion(q.version, q.given))
	if q.Pool == "" {
		l.Name, l.nodes = q.randomNodes(l.start)
	} else {
		l.Name = q.poolName()
	}
	l.depth = len(l.nodes)
	if q.members != nil {
		return l, l.takeList(q.members)
	}
	if !l.canFill() {
		return nil, errEmptySplit
	}
	return l, nil
}

// RuleSet returns r without the options that hold for a whole game, fen apart.
func (r Rules) RuleSet() Rules {
	for i := range settings {
		if o := &settings[i]; !o.ofRuleSet() && o.key != "fen" {
			o.copy(&r, &defaults)
		}
	}
	return r
}

// open reports whether an option could be drawn, were it not given.
func (q *Request) open(o *setting) bool { return o.drawable() && (o.role != setUp || q.FEN == "") }

func (q *Request) draws(o *setting) bool { return q.open(o) && !q.given.Has(o.key) }

func (q *Request) randomNodes(start Rules) (canonical string, nodes []node) {
	name := option.Name{Base: q.base.Name}
	for i := range settings {
		switch o := &settings[i]; {
		case q.draws(o):
			if n := newNode(o, start); len(n.values) > 1 {
				nodes = append(nodes, n)
			}
		case q.open(o), o.role != setUp && o.key != "observe_rules" && !o.same(&q.Rules, q.base.at(q.version)):
			name.Pairs = append(name.Pairs, option.Pair{Key: o.key, Value: o.bind(&q.Rules).Format()})
		}
	}
	return name.String(), nodes
}

// takeList keeps the members that are in the split, so that none is rejected later.
func (l *Sampler) takeList(members []Member) error {
	for i := range members {
		members[i].Rules.FEN = l.start.FEN
	}
	members = slices.DeleteFunc(members, func(m Member) bool { return !l.accepts(&m.Rules) })
	if len(members) == 0 {
		return errEmptySplit
	}
	l.list, l.split = newList(members), AllRules
	l.start, l.depth = l.list.members[0].Rules, len(l.list.weights)
	return nil
}

// Members returns a pool's list, or nil. Callers must not change it.
func (l *Sampler) Members() []Member {
	if l.list == nil {
		return nil
	}
	return l.list.members
}

func newNode(o *setting, start Rules) node {
	n := node{setting: o, values: []Rules{start}}
	for _, text := range o.drawn {
		r := start
		bound := o.bind(&r)
		usual := bound.Format()
		if bound.Parse(text) == nil && bound.Format() != usual {
			n.values = append(n.values, r)
		}
	}
	return n
}

// canFill looks for a rule set in the split, without which drawing would never end.
func (l *Sampler) canFill() bool {
	const draws = 2000
	random := seed.Rand(0, 0)
	var d Sample
	var outcomes []env.Outcome
	for range draws {
		for l.Begin(&d); d.next < len(l.nodes); d.next++ {
			outcomes = l.Outcomes(&d, outcomes[:0])
			l.take(&d, outcomes[random.IntN(len(outcomes))].Action)
		}
		if l.accepts(&d.Rules) {
			return true
		}
	}
	return false
}

func (l *Sampler) accepts(r *Rules) bool {
	if l.split == AllRules {
		return true
	}
	// An agent cannot see who starts, so rule sets that differ only in that stay together.
	same := *r
	same.First = Black
	return SplitOf(l.nameUnder(same, 1, 1)) == l.split // so that a correction moves none across the split
}

// Variant returns the canonical name of a whole rule set.
func (l *Sampler) Variant(d *Sample) string {
	if l.list != nil {
		return l.MemberName(d.group)
	}
	return l.nameOf(d.Rules)
}

// nameOf returns a name that means the same under the game's version as when it is typed.
func (l *Sampler) nameOf(r Rules) string { return l.nameUnder(r, l.Version, Version) }

func (l *Sampler) nameUnder(r Rules, oldest, newest int) string {
	if r.FEN != "" {
		r.FEN = l.spellFEN(&r)
	}
	name, _, _ := r.nameUnder(oldest, newest)
	return name.String()
}

// SplitOf returns the split that holds a canonical name of version 1.
func SplitOf(name string) Split {
	if crc32.ChecksumIEEE([]byte(name))%10 == 0 {
		return Test
	}
	return Train
}

// Sample is a rule set as far as it has been drawn.
type Sample struct {
	Rules Rules
	next  int
	group int // of a list's members
}

// Begin starts d afresh.
func (l *Sampler) Begin(d *Sample) { *d = Sample{Rules: l.start} }

// Done reports whether d is a whole rule set.
func (l *Sampler) Done(d *Sample) bool { return d.next == l.depth }

// Outcomes appends the outcomes of the next node. Under rules=random an option
// keeps the preset's value half the time, and takes the other valid ones equally often.
func (l *Sampler) Outcomes(d *Sample, dst []env.Outcome) []env.Outcome {
	mark := len(dst)
	if l.list != nil {
		dst = l.list.outcomes(d, dst)
		normalize(dst[mark:])
		return dst
	}
	n := &l.nodes[d.next]
	for i := range n.values {
		if n.valid(i, &d.Rules) {
			dst = append(dst, env.Outcome{Action: env.Action(i), Probability: 1})
		}
	}
	if outcomes := dst[mark:]; n.weights != nil {
		for i := range outcomes {
			outcomes[i].Probability = n.weights[outcomes[i].Action]
		}
		normalize(outcomes)
	} else if others := outcomes[1:]; len(others) > 0 {
		outcomes[0].Probability = 0.5
		for i := range others {
			others[i].Probability = 0.5 / float64(len(others))
		}
	}
	return dst
}

func normalize(outcomes []env.Outcome) {
	var total float64
	for _, o := range outcomes {
		total += o.Probability
	}
	for i := range outcomes {
		outcomes[i].Probability /= total
	}
}

// Draw returns the canonical name of a rule set.
func (l *Sampler) Draw(random *rand.Rand) string {
	var d Sample
	var outcomes []env.Outcome
	for l.Begin(&d); !l.Done(&d); {
		outcomes = l.Outcomes(&d, outcomes[:0])
		at, left := 0, random.Float64()
		for ; at < len(outcomes)-1 && left >= outcomes[at].Probability; at++ {
			left -= outcomes[at].Probability
		}
		l.Apply(&d, outcomes[at].Action)
	}
	return l.Variant(&d)
}

// valid reports whether value i agrees with the rules so far. Only king and
// superking can clash, and king is drawn first.
func (n *node) valid(i int, sofar *Rules) bool {
	r := n.values[i]
	if n.key != "king" {
		r.King = sofar.King
	}
	return r.conflict() == nil
}

func (l *Sampler) take(d *Sample, outcome env.Action) {
	if l.list != nil {
		if d.group = d.group*fanOut + int(outcome); d.next == l.depth-1 {
			d.Rules = l.list.members[d.group].Rules
		}
		return
	}
	n := &l.nodes[d.next]
	n.copy(&d.Rules, &n.values[outcome])
}

// Apply sets the next option. A whole rule set outside the split is rejected, and sampling starts again.
func (l *Sampler) Apply(d *Sample, outcome env.Action) {
	l.take(d, outcome)
	d.next++
	if l.Done(d) && !l.accepts(&d.Rules) {
		l.Begin(d)
	}
}

// OutcomeName names an outcome of the next option, as key=value.
func (l *Sampler) OutcomeName(d *Sample, outcome env.Action) string {
	if l.list != nil {
		return l.listOutcomeName(d, outcome)
	}
	n := &l.nodes[d.next]
	if outcome < 0 || int(outcome) >= len(n.values) {
		return n.key + "=?"
	}
	r := n.values[outcome]
	return n.key + "=" + n.bind(&r).Format()
}

// Drawn returns the keys of the options that are drawn, or in which a list's members differ.
func (l *Sampler) Drawn() (keys []string) {
	for _, n := range l.nodes {
		keys = append(keys, n.key)
	}
	for i := range settings {
		if o := &settings[i]; o.drawable() && varies(o, l.Members()) {
			keys = append(keys, o.key)
		}
	}
	return keys
}

// MayDrawSuperkings reports whether some rule set has superkings.
func (l *Sampler) MayDrawSuperkings() bool {
	return l.start.Superking || slices.Contains(l.Drawn(), "superking")
}

// DescribeNodes lists the values of each option that is drawn.
func (l *Sampler) DescribeNodes() (phrases []string) {
	for _, n := range l.nodes {
		var values []string
		for _, r := range n.values {
			values = append(values, n.bind(&r).Format())
		}
		phrases = append(phrases, n.key+" from "+strings.Join(values, ", "))
	}
	return phrases
}

// AppendFlags appends the options of play that take words, as bytes of 0 or 1.
func (r *Rules) AppendFlags(dst []byte) []byte {
	for i := range settings {
		if o := &settings[i]; o.flags != nil && (o.role == play || o.role == drawRule) {
			dst = o.flags(dst, r)
		}
	}
	return dst
}

// AppendNumbers appends the other options of play, scaled to bytes: the place
// of each priority item, then king_weight, repetition and quiet_limit.
func (r *Rules) AppendNumbers(dst []byte) []byte {
	for item := range Item(len(items)) {
		var place byte
		if at := slices.Index(r.Priority.Items(), item); at >= 0 {
			place = byte(255 - 32*at)
		}
		dst = append(dst, place)
	}
	var weight byte
	if r.Priority.Has(Weight) {
		weight = byte(min(255, r.KingWeight*32))
	}
	return append(dst, weight, byte(min(255, r.Repetition*32)), byte(min(255, r.QuietLimit)))
}
