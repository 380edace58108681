package web

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/gry/gry/cmd/gry/internal/session"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
)

type family struct {
	Name    string       `json:"name"`
	Presets []env.Preset `json:"presets"`
}

type catalogView struct {
	Families []family `json:"families"`
}

func (s *server) catalog(*http.Request) (any, error) {
	var families []family
	for _, f := range catalog.Families() {
		families = append(families, family{f.Name, f.Presets})
	}
	return catalogView{families}, nil
}

// rules describes a name as it is being built.
type rules struct {
	// Draft is the name as typed, with the request's change, and Given its options.
	Draft string            `json:"draft"`
	Given map[string]string `json:"given"`
	// Problem says why the draft is no game. That is an answer, not a failure.
	Problem string `json:"problem,omitempty"`
	// Faults holds, by key, why a given option is refused, and Remarks that one makes no difference.
	Faults  map[string]string `json:"faults,omitempty"`
	Remarks map[string]string `json:"remarks,omitempty"`

	Name      string   `json:"name,omitempty"`
	Sentences []string `json:"sentences,omitempty"`
	// Options is set despite a Problem, as far as the draft is a game.
	Options []env.Option `json:"options,omitempty"`
	// Train is the command that learns the game. TrainNote says where to run it, or why there is none.
	Train     string        `json:"train,omitempty"`
	TrainNote string        `json:"train_note,omitempty"`
	Agents    []offer       `json:"agents,omitempty"`
	Levels    []level       `json:"levels,omitempty"`
	Start     *session.View `json:"start,omitempty"`
}

// rules takes a name and perhaps a key, which is set to value or, without one, left out.
func (s *server) rules(r *http.Request) (any, error) {
	query := r.URL.Query()
	answer := rules{Draft: query.Get("name"), Given: map[string]string{}}
	draft, err := option.Parse(answer.Draft)
	if key := query.Get("key"); err == nil && key != "" {
		draft = without(draft, key)
		if value := strings.TrimSpace(query.Get("value")); value != "" {
			draft = with(draft, option.Pair{Key: key, Value: value})
		}
		answer.Draft = draft.String()
	}
	if err != nil {
		draft.Base, _, _ = strings.Cut(answer.Draft, ":")
	}
	for _, pair := range draft.Pairs {
		answer.Given[pair.Key] = pair.Value
	}
	if draft.Base == "" && err == nil {
		answer.Problem = "pick a game, or type its name"
		return answer, nil
	}
	game, err := s.workspace.Game(r.Context(), answer.Draft)
	if input.Caused(err) {
		answer.Problem = s.workspace.Relative(err.Error())
		answer.Options, answer.Faults = s.faults(r.Context(), draft)
		return answer, nil
	} else if err != nil {
		return nil, err
	}
	answer.describe(game)
	if query.Get("agents") == "true" {
		answer.Levels = s.levels(game)
		answer.Agents, err = s.offers(r.Context(), game)
	} else {
		answer.Remarks = s.remarks(r.Context(), draft, game)
	}
	return answer, err
}

func (r *rules) describe(game env.Game) {
	spec, start := game.Spec(), session.Start(game)
	r.Name, r.Start = spec.Name, &start
	if describer, ok := game.(env.Describer); ok {
		r.Sentences, r.Options = describer.Describe(), describer.Options()
	}
	if lottery, ok := game.(env.Lottery); ok {
		if pure, advice := lottery.PureChance(); pure {
			r.TrainNote = "These rules hold no decision, so there is nothing to learn; try " + advice + "."
			return
		}
	}
	r.Train = "gry train " + shellWord(spec.Name)
	for hash := range spec.Files { // which the canonical name has in place of the path
		r.Train, r.TrainNote = "gry train "+shellWord(r.Draft), "Run it in the served folder."
		if strings.Contains(r.Draft, hash) {
			r.Train, r.TrainNote = "", "Training needs the rules' file: give its path in place of the hash."
		}
	}
}

var plainWord = regexp.MustCompile(`^[\pL\d_/:=,.+-]+$`)

// shellWord quotes text for a POSIX shell.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
