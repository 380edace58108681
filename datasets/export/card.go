package export

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/subset"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
)

// about is what an export says of itself to programs.
type about struct {
	SchemaVersion int           `json:"schema_version"`
	Game          env.Identity  `json:"game"`
	Players       int           `json:"players"`
	Actions       int           `json:"actions"`
	Planes        []env.Plane   `json:"planes"`
	ReturnScale   float64       `json:"return_scale"`
	Sources       []source      `json:"sources"`
	Filter        subset.Filter `json:"filter"`
}

type source struct {
	// Name leaves out the folders above, which are the user's own business.
	Name       string   `json:"name"`
	Agents     []string `json:"agents"`
	MoreAgents bool     `json:"more_agents,omitempty"`
	Seed       uint64   `json:"seed"`
	Episodes   int      `json:"episodes"`
	Steps      int      `json:"steps"`

	Labeller *datasets.Labeller `json:"labeller,omitempty"`
}

func describe(from *subset.Subset) about {
	h := from.Header()
	a := about{schemaVersion, h.Game, h.Players, h.Actions, h.Planes, h.ReturnScale, nil, from.Filter}
	for _, s := range from.Sources {
		a.Sources = append(a.Sources, source{baseName(s.Dir), s.Agents, s.MoreAgents, s.Header.Seed, s.Summary.Episodes, s.Summary.Steps, s.Header.Labeller})
	}
	return a
}

// baseName also names "." and "..".
func baseName(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return filepath.Base(path)
}

// page is Markdown being written.
type page struct{ bytes.Buffer }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// card returns the README of a folder of rows. Hugging Face reads the splits from its YAML.
func (f format) card(from *subset.Subset, report subset.Report) []byte {
	var p page
	columns := columnsOf(from)
	p.line("---\ntask_categories: [reinforcement-learning]\ntags: [gry, games]\nconfigs:\n- config_name: default\n  data_files:")
	for _, split := range from.Filter.Splits() {
		if report.Splits[split].Episodes > 0 || report.Episodes == 0 && split == subset.Train {
			p.line("  - split: %s\n    path: %s/%[1]s-*%[3]s", split, dataName, f.extension)
		}
	}
	isJSON := f.extension == ".jsonl"
	if isJSON { // which has no types of its own, and an empty list suggests none
		p.line("dataset_info:\n  features:")
		for _, c := range columns {
			p.line("  - name: %s\n    %s", c.name, c.feature)
		}
	}
	p.line("---\n")
	p.summary(from, report, "Each row is one step: one action of one seat.")
	p.line("\n## Columns\n\nThis is version %d of the schema. What is absent is an empty list or text, or a null number.", schemaVersion)
	if isJSON {
		p.line("In JSON, binary is a list of numbers from 0 to 255, and `seed` is a string of digits.")
	}
	p.line("\n%s", columnTable(columns))
	return p.Bytes()
}

func columnTable(columns []column) string {
	lines := []string{"| Column | Type | Meaning |", "|---|---|---|"}
	for _, c := range columns {
		lines = append(lines, fmt.Sprintf("| `%s` | %s | %s |", c.name, c.kind, c.help))
	}
	return strings.Join(lines, "\n")
}

// summary writes what the cards of all formats share.
func (p *page) summary(from *subset.Subset, report subset.Report, shape string) {
	h := from.Header()
	p.line("# Games of %s\n\nRecorded and exported by gry. %s\n", literal(h.Game.Name), shape)
	p.line("| Split | Episodes | Steps |\n|---|---|---|")
	for _, split := range from.Filter.Splits() {
		p.line("| %s | %d | %d |", split, report.Splits[split].Episodes, report.Splits[split].Steps)
	}
	p.line("\n## Rules\n\nVersion %d of the rules of %s. Seats: %d. Actions: %d.\n", h.Game.Version, literal(h.Game.Name), h.Players, h.Actions)
	for _, sentence := range rulesOf(h.Game) {
		p.line("- %s", literal(sentence))
	}
	p.sources(from)
	p.line("\n## Observation\n\n%d bytes, in these planes:\n\n| Plane | Offset | Shape | Largest value | Meaning |\n|---|---|---|---|---|", h.ObservationSize())
	offset := 0
	for _, plane := range h.Planes {
		p.line("| %s | %d | %v | %d | %s |", literal(plane.Name), offset, plane.Shape, plane.Max, literal(plane.Help))
		offset += plane.Size()
	}
}

// rulesOf returns nothing for a user's own game, or for rules that have changed since.
func rulesOf(id env.Identity) []string {
	game, err := catalog.Rebuild(id)
	if describer, ok := game.(env.Describer); err == nil && ok && game.Spec().Version == id.Version {
		return describer.Describe()
	}
	return nil
}

func (p *page) sources(from *subset.Subset) {
	p.line("\n## Sources\n\n| Source | Dataset | Agents | Seed | Episodes | Steps | State |\n|---|---|---|---|---|---|---|")
	for i, s := range from.Sources {
		state := "complete"
		switch {
		case len(s.Damage) > 0:
			state = "damaged files were left out"
		case s.OneShard:
			state = "one shard"
		case s.Summary.Unfinished:
			state = "unfinished"
		}
		agents := literals(s.Agents)
		if s.MoreAgents {
			agents += " and others"
		}
		p.line("| %d | %s | %s | %d | %d | %d | %s |", i, literal(baseName(s.Dir)), agents, s.Header.Seed, s.Summary.Episodes, s.Summary.Steps, state)
	}
	for i, s := range from.Sources {
		if l := s.Header.Labeller; l != nil {
			p.line("\nSource %d was labelled by %s, with seed %d. Its policies, values and search reports are that agent's, not the players'.", i, literal(l.Agent), l.Seed)
		}
	}
	f := from.Filter
	for _, kept := range [][2]string{{"agents", literals(f.Agents)}, {"seats", literals(f.Seats)}, {"results", literals(f.Results)}} {
		if kept[1] != "" {
			p.line("\nOnly these %s were kept: %s.", kept[0], kept[1])
		}
	}
	if f.DropDuplicates {
		p.line("\nDuplicates dropped: %d. Each had the start, rules, actions and chance outcomes of an episode that was kept.", from.Duplicates.Dropped)
	}
	if f.TestFraction == 0 {
		return
	}
	p.line("\nEach distinct episode went to the test split with probability %v, drawn with seed %d. No duplicate is in another split than its original.", f.TestFraction, f.Seed)
	if from.Duplicates.SplitByContent {
		p.line("The sources hold over %d episodes, so the draw went by content alone, and differs from that of a smaller export.", subset.MaxCompared)
	} else if from.Duplicates.Moved > 0 {
		p.line("Duplicates moved for that: %d.", from.Duplicates.Moved)
	}
}

func literals[T any](items []T) string {
	var texts []string
	for _, item := range items {
		texts = append(texts, literal(fmt.Sprint(item)))
	}
	return strings.Join(texts, ", ")
}

// literal keeps a user's text from acting as Markdown, HTML or terminal control.
func literal(text string) string {
	var b strings.Builder
	for i, r := range text {
		switch {
		case !strconv.IsGraphic(r):
			b.WriteString(`\` + strings.Trim(strconv.QuoteRuneToGraphic(r), "'"))
		case strings.ContainsRune("\\`*[]<>|&#~$", r), r == '_' && !withinWord(text, i):
			b.WriteString(`\` + string(r))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// withinWord tells an underscore that Markdown leaves alone, as in max_steps.
func withinWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at+1:])
	return unicode.In(before, unicode.L, unicode.N) && unicode.In(after, unicode.L, unicode.N)
}
