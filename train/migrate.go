package train

import (
	"encoding/json"
	"errors"

	"github.com/gry/gry/env"
	"github.com/gry/gry/selfplay/rollout"
	"github.com/gry/gry/train/internal/alphazero"
	"github.com/gry/gry/train/internal/replay"
)

// countRatedGames fills in the count that older programs did not store with the
// latest evaluation.
func (r *run) countRatedGames() {
	round := 1
	if r.Game.Spec().Players > 1 {
		round = roundSize(r.Game)
	}
	for i, p := range r.Now.Baselines {
		r.Now.Baselines[i].RatedGames = (p.Wins+p.Draws+p.Losses+p.Truncated)/round*round - p.Repeats
	}
}

// migrateVersion1 moves the games in progress out of the algorithm's state,
// where version 1 kept them. No rollout waited to be learned from then.
func (r *run) migrateVersion1() (actors actorState, err error) {
	var old struct {
		Iterations uint64 `json:"iterations"`
		Games      []struct {
			Episode int          `json:"episode"`
			Actions []env.Action `json:"actions"`
		} `json:"games"`
		Recorded int `json:"recorded"`
		// Playing names a replay file with the policy and values of each of those actions.
		Playing json.RawMessage `json:"playing"`
	}
	if err := json.Unmarshal(r.AlgorithmState, &old); err != nil {
		return actors, err
	}
	if last := len(r.Evaluations) - 1; last >= 0 {
		r.Final = r.Evaluations[last].Done >= 1 && r.Now.Done >= 1 && r.Evaluations[last].Steps == r.Now.Steps
	}
	r.Iterations, r.Recorded = old.Iterations, old.Recorded
	for _, game := range old.Games {
		actors.positions = append(actors.positions, rollout.SlotState{Episode: game.Episode, Actions: game.Actions})
	}
	if old.Playing == nil {
		return actors, nil
	}
	playing := &alphazero.Rows{Spec: r.Game.Spec()}
	if err := replay.ReadFile(r.dir.Replay(), old.Playing, playing); err != nil {
		return actors, err
	}
	row, players, horizon := 0, r.Game.Spec().Players, r.Config.AlphaZero.Horizon
	for i := range actors.positions {
		p := &actors.positions[i]
		if row+len(p.Actions) > playing.Len() {
			return actors, errors.New("the games in progress do not fit their replay file")
		}
		p.Began = uint64((int(old.Iterations)*horizon-len(p.Actions))/horizon + 1)
		for range p.Actions {
			from, to := playing.Inputs.Span(row)
			p.Policies, p.Values = append(p.Policies, playing.Policy[from:to]), append(p.Values, playing.Values[row*players:][:players])
			row++
		}
	}
	return actors, nil
}
