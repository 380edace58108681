package benchmark

import (
	"context"
	"slices"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/selfplay/league"
)

// DefaultGames is a benchmark's games for each rule set and baseline.
const DefaultGames = 8

// DefaultBaselines returns the agents that published scores are against.
func DefaultBaselines() []string { return []string{"scripted", "alphabeta:depth=4"} }

// Config describes a benchmark.
type Config struct {
	Settings
	Tiers []Tier
	// Baselines are names of agents/catalog.
	Baselines []string
}

// Result is an agent's scores. Each list has an entry for each baseline.
type Result struct {
	Suite     string   `json:"suite"`
	Agent     string   `json:"agent"`
	Baselines []string `json:"baselines"`
	Summary
	Tiers    []Score `json:"tiers"`
	RuleSets []Score `json:"rule_sets"`
	// Options holds each value of each option that varies, over the rule sets of all tiers on which it has an effect.
	Options []Score `json:"options"`
}

// Summary is what a benchmark's and a survey's results share.
type Summary struct {
	Seed            uint64 `json:"seed"`
	GamesPerRuleSet int    `json:"games_per_rule_set"`
	// Opening is nil for the default.
	Opening *int `json:"opening,omitempty"`
	// Games counts all that were played.
	Games   int     `json:"games"`
	Seconds float64 `json:"seconds"`
	Out     string  `json:"out,omitempty"`
	Report  string  `json:"report,omitempty"`
}

// Group says which rule sets a figure is about.
type Group struct {
	Tier  string `json:"tier,omitempty"`
	Rules string `json:"rules,omitempty"`
	// Options spells out the play of Rules. An option without effect has a standard value.
	Options map[string]string `json:"options,omitempty"`
	Option  string            `json:"option,omitempty"`
	Value   string            `json:"value,omitempty"`
}

// Score is the agent's record against one baseline.
type Score struct {
	Group
	Baseline string `json:"baseline"`
	Record
	// Score counts a win as 1 and a draw as ½.
	Score league.Estimate `json:"score"`
	// Gap, for a tier, is the score of the tier "train" less this one's. It is nil without that tier.
	Gap *league.Estimate `json:"gap,omitempty"`
}

// Run plays the agent against each baseline under each rule set, from both seats of each opening.
func Run(ctx context.Context, cfg Config) (*Result, error) {
	if len(cfg.Baselines) == 0 || slices.Contains(cfg.Baselines, "") {
		return nil, input.Errorf("name each baseline, and at least one")
	}
	if name, twice := repeated(cfg.Baselines); twice {
		return nil, input.Errorf("the baseline %s is named twice", input.Quote(name))
	}
	all, err := openTiers(cfg.Tiers)
	if err != nil {
		return nil, err
	}
	var matchups []*matchup
	for _, rules := range all {
		for _, baseline := range cfg.Baselines {
			matchups = append(matchups, &matchup{rules: rules, baseline: baseline})
		}
	}
	r := &Result{Suite: cfg.Name, Agent: cfg.Agent, Baselines: cfg.Baselines}
	if err := cfg.run(ctx, matchups, &r.Summary, r); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Result) summarise(matchups []*matchup) {
	r.Tiers, r.RuleSets, r.Options = r.scores(byTier(matchups)), r.scores(byRuleSet(matchups)), r.scores(byOption(matchups))
	for i, s := range r.Tiers {
		at := slices.IndexFunc(r.Tiers, func(train Score) bool { return train.Tier == trainTier && train.Baseline == s.Baseline })
		if at >= 0 && at != i {
			r.Tiers[i].Gap = new(difference(r.Tiers[at].Score, s.Score))
		}
	}
}

func (r *Result) scores(groups []group) []Score {
	scores := []Score{}
	for _, g := range groups {
		for _, baseline := range r.Baselines {
			t := tallyOf(slices.DeleteFunc(slices.Clone(g.matchups), func(m *matchup) bool { return m.baseline != baseline }))
			scores = append(scores, Score{Group: g.Group, Baseline: baseline, Record: t.Record, Score: t.score.share()})
		}
	}
	return scores
}
