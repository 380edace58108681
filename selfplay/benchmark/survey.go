package benchmark

import (
	"context"

	"github.com/gry/gry/selfplay/league"
)

// A survey's defaults: its agent, and the games of each rule set.
const (
	DefaultSurveyAgent = "scripted"
	DefaultSurveyGames = 100
)

// SurveyConfig describes a survey.
type SurveyConfig struct {
	Settings
	// Rules names the rule sets; see [RuleSets].
	Rules []string
}

// SurveyResult says how rule sets play when one agent holds both seats.
type SurveyResult struct {
	Pool  string `json:"pool"`
	Agent string `json:"agent"`
	Summary
	Overall  Balance   `json:"overall"`
	RuleSets []Balance `json:"rule_sets"`
	// Options holds each value of each option that varies, over the rule sets on which it has an effect.
	Options []Balance `json:"options"`
}

// Balance is what self-play shows of some rule sets.
type Balance struct {
	Group
	Record
	DrawRate league.Estimate `json:"draw_rate"`
	// FirstMoveAdvantage is the share of games that the starting side wins, less the share that it loses.
	FirstMoveAdvantage league.Estimate `json:"first_move_advantage"`
	// Length is in steps: each jump of a capture is one.
	Length league.Estimate `json:"length"`
}

// Survey has the agent play itself under each rule set.
func Survey(ctx context.Context, cfg SurveyConfig) (*SurveyResult, error) {
	all, err := openTiers([]Tier{{Rules: cfg.Rules}})
	if err != nil {
		return nil, err
	}
	var matchups []*matchup
	for _, rules := range all {
		matchups = append(matchups, &matchup{rules: rules})
	}
	r := &SurveyResult{Pool: cfg.Name, Agent: cfg.Agent}
	if err := cfg.run(ctx, matchups, &r.Summary, r); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *SurveyResult) summarise(matchups []*matchup) {
	r.Overall, r.RuleSets, r.Options = balances(byTier(matchups))[0], balances(byRuleSet(matchups)), balances(byOption(matchups))
}

func balances(groups []group) []Balance {
	all := []Balance{}
	for _, g := range groups {
		t := tallyOf(g.matchups)
		score := t.score.share()
		all = append(all, Balance{
			Group: g.Group, Record: t.Record, DrawRate: t.draws.share(), Length: t.length.steps(t.maxSteps),
			FirstMoveAdvantage: league.Estimate{Value: 2*score.Value - 1, Low: 2*score.Low - 1, High: 2*score.High - 1},
		})
	}
	return all
}
