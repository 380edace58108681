package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/rulefile"
)

// frozenSuite starts the names of the built-in pools that keep version 1 of the presets.
const frozenSuite = "house-1-"

// LoadPool reads the pool that the request names. The request's rules become
// the pool's: what all its rule sets share, and otherwise the preset's or the base's.
func (q *Request) LoadPool(source rulefile.Source) error {
	version := q.version
	if strings.HasPrefix(source.Name, frozenSuite) {
		version = 1
	}
	file, err := parsePoolFile(source.Text)
	switch {
	case err != nil:
	case file.rules != nil:
		err = q.loadList(file.rules, version)
	default:
		err = q.loadOptions(&file, version)
	}
	if err != nil {
		return input.Errorf("pool %s: %w", input.Quote(q.Pool), err)
	}
	q.Pool = source.Name
	return nil
}

func wholeGameError(key string) error {
	if key == "rules" {
		return errors.New("a pool holds only fixed rule sets, so rules cannot be given in it")
	}
	return fmt.Errorf("%s holds for the whole game; give it in the game's name, beside rules=", key)
}

// entry reads a name in a pool, and applies the options given beside the pool.
func (q *Request) entry(name string, version int) (Rules, error) {
	e, err := ParseVersion(name, version)
	if err != nil {
		return Rules{}, err
	}
	for i := range settings {
		switch o := &settings[i]; {
		case !o.ofRuleSet() && e.given.Has(o.key):
			return Rules{}, wholeGameError(o.key)
		case o.ofRuleSet() && q.given.Has(o.key):
			o.copy(&e.Rules, &q.Rules)
		}
	}
	q.entryVersion = max(q.entryVersion, e.base.lowestVersion(version, e.given, q.given))
	return e.Rules, nil
}

func (q *Request) loadList(entries []weighted, version int) error {
	for _, e := range entries {
		r, err := q.entry(e.text, version)
		if err == nil {
			err = r.validate()
		}
		if err != nil {
			return fmt.Errorf("entry %s: %w", input.Quote(e.text), err)
		}
		q.members = append(q.members, Member{r, e.weight})
		if first := &q.members[0].Rules; r.Size != first.Size || r.Lines != first.Lines {
			return fmt.Errorf("entry %s has %s, but %s has %s; a pool's rule sets share one board",
				input.Quote(e.text), r.boardOptions(), input.Quote(entries[0].text), first.boardOptions())
		}
	}
	for i := range settings {
		if o := &settings[i]; o.ofRuleSet() && !varies(o, q.members) {
			o.copy(&q.Rules, &q.members[0].Rules)
		}
	}
	return nil
}

func (r *Rules) boardOptions() string {
	return fmt.Sprintf("size=%d,lines=%s", r.Side(), lines[r.Lines])
}

func varies(o *setting, members []Member) bool {
	for i := range members {
		if !o.same(&members[i].Rules, &members[0].Rules) {
			return true
		}
	}
	return false
}

func (q *Request) loadOptions(file *poolFile, version int) error {
	if file.base != "" {
		base, err := q.entry(file.base, version)
		if err != nil {
			return fmt.Errorf("base: %w", err)
		}
		for i := range settings {
			if o := &settings[i]; o.ofRuleSet() {
				o.copy(&q.Rules, &base)
			}
		}
	}
	for i := range settings {
		if o := &settings[i]; file.options[o.key] != nil && q.draws(o) {
			n, err := q.chosenNode(o, file.options[o.key])
			if err != nil {
				return fmt.Errorf("options: %s: %w", o.key, err)
			}
			q.nodes = append(q.nodes, n)
			o.copy(&q.Rules, n.mostPermissive())
		}
	}
	for i := range q.nodes {
		if err := q.checkValues(&q.nodes[i]); err != nil {
			return err
		}
	}
	q.nodes = slices.DeleteFunc(q.nodes, func(n node) bool { return len(n.values) == 1 })
	return q.validate()
}

// chosenNode adds up the weights of a value that is listed twice.
func (q *Request) chosenNode(o *setting, values []weighted) (node, error) {
	n := node{setting: o}
	var texts []string
	for _, value := range values {
		r := q.Rules
		bound := o.bind(&r)
		if err := bound.Parse(value.text); err != nil {
			return n, err
		}
		if at := slices.Index(texts, bound.Format()); at >= 0 {
			n.weights[at] += value.weight
		} else {
			texts, n.values, n.weights = append(texts, bound.Format()), append(n.values, r), append(n.weights, value.weight)
		}
	}
	return n, nil
}

// mostPermissive returns a value that rules out no more of another option's than the rest do.
func (n *node) mostPermissive() *Rules {
	at := slices.IndexFunc(n.values, func(r Rules) bool {
		return n.key == "king" && r.King == Short || n.key == "superking" && !r.Superking
	})
	return &n.values[max(0, at)]
}

// checkValues refuses a value that could never be drawn, unless it is an
// option beside the pool that rules it out; such a value is dropped.
func (q *Request) checkValues(n *node) error {
	overridden := q.given.Has("king") || q.given.Has("superking")
	kept := node{setting: n.setting}
	for i := range n.values {
		r := q.Rules
		n.copy(&r, &n.values[i])
		if err := r.validate(); err == nil {
			kept.values, kept.weights = append(kept.values, r), append(kept.weights, n.weights[i])
		} else if !overridden || !errors.Is(err, errSuperking) {
			return fmt.Errorf("options: %s=%s: %w", n.key, n.bind(&r).Format(), err)
		}
	}
	*n = kept
	return nil
}

// poolName keeps every option that was given beside the pool, since it overrides the pool's.
func (q *Request) poolName() string {
	name := option.Name{Base: q.base.Name}
	for i := range settings {
		o := &settings[i]
		if o.ofRuleSet() && q.given.Has(o.key) && (o.role != setUp || q.FEN == "") ||
			!o.ofRuleSet() && o.key != "observe_rules" && !o.same(&q.Rules, q.base.at(q.version)) {
			name.Pairs = append(name.Pairs, option.Pair{Key: o.key, Value: o.bind(&q.Rules).Format()})
		}
	}
	return name.String()
}

func findSetting(key string) (*setting, error) {
	keys := make([]string, len(settings))
	for i := range settings {
		if keys[i] = settings[i].key; keys[i] == strings.ReplaceAll(option.Fold(key), "-", "_") {
			return &settings[i], nil
		}
	}
	return nil, input.Unknown("option", key, keys)
}
