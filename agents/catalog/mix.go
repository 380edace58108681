package catalog

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/mixfile"
	"github.com/gry/gry/internal/option"
)

func (r *request) mixKind() kind {
	var path string
	return kind{"mix", "Draws one of several agents for each game, by their weights.",
		option.Set{option.Text("path", "A TOML file of agents and weights, as gry psro writes it.", &path)},
		func() (env.Agent, error) {
			switch {
			case r.Confined:
				return nil, input.Errorf("the agent mix is not allowed here, as it opens a path")
			case path == "":
				return nil, input.Errorf("the agent mix needs a file: mix:path=FILE")
			}
			agent, err := r.mix(path)
			if err != nil {
				return nil, fmt.Errorf("the mix %s: %w", path, err)
			}
			return agent, nil
		}}
}

func (r *request) mix(path string) (env.Agent, error) {
	listed, err := mixfile.Read(path)
	if err != nil {
		return nil, err
	}
	var members []env.Agent
	var weights []float64
	content := sha256.New()
	for _, member := range listed {
		agent, id, err := r.openMember(member.Name, filepath.Dir(path))
		if err != nil {
			return nil, err
		}
		members, weights = append(members, agent), append(weights, member.Weight)
		fmt.Fprintf(content, "%q %v\n", id, member.Weight)
	}
	r.contents["path"] = fmt.Sprintf("%x", content.Sum(nil)[:16])
	return agents.Mix(members, weights)
}

// openMember takes a name that starts with a path from the file's folder.
func (r *request) openMember(name, folder string) (env.Agent, string, error) {
	base, _, _ := strings.Cut(name, ":")
	var kinds []string
	for _, k := range Kinds() {
		kinds = append(kinds, k.Name)
	}
	switch kind := option.Fold(base); {
	case kind == "mix":
		return nil, "", input.Errorf("it holds another mix; list that one's agents instead")
	case kind == "hub": // the file may be someone else's
		return nil, "", input.Errorf("it may not hold %s, which starts a program", input.Quote(name))
	case !filepath.IsAbs(name) && !slices.Contains(kinds, kind):
		name = folder + string(filepath.Separator) + name
		if _, _, found := option.CutPath(name, exists); !found && !strings.ContainsAny(base, `/\.`) {
			return nil, "", input.Unknown("agent", base, kinds)
		}
	}
	return r.OpenIdentified(r.ctx, name)
}
