package league

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/internal/matchjob"
	"github.com/gry/gry/selfplay/league/internal/store"
)

// duplicateMark is added to an ID for each other player that has it.
const duplicateMark = "\x00"

func contentOf(id string) string { return strings.TrimRight(id, duplicateMark) }

// identified gives each player an ID of its own, whatever the players' order.
// Of earlier entrants that play alike, each keeps to the player with its name.
func identified(players []selfplay.Player, earlier []store.Entrant) []selfplay.Player {
	players = slices.Clone(players)
	byName := make([]*selfplay.Player, len(players))
	for i := range players {
		byName[i] = &players[i]
	}
	slices.SortStableFunc(byName, func(a, b *selfplay.Player) int { return cmp.Compare(a.Name, b.Name) })
	taken := map[string]bool{}
	var others []*selfplay.Player
	for _, player := range byName {
		player.ID = cmp.Or(player.ID, player.Name)
		same := func(e store.Entrant) bool {
			return e.Name == player.Name && contentOf(e.ID) == player.ID && !taken[e.ID]
		}
		if at := slices.IndexFunc(earlier, same); at >= 0 {
			player.ID, taken[earlier[at].ID] = earlier[at].ID, true
		} else {
			others = append(others, player)
		}
	}
	for _, player := range others {
		for taken[player.ID] {
			player.ID += duplicateMark
		}
		taken[player.ID] = true
	}
	return players
}

// applyConfig checks the configuration against a league's settings, and enters it in them.
func (t *tournament) applyConfig(settings *store.Settings) error {
	if settings.Record && store.LostGames(t.Out, *settings) {
		if !t.Record {
			t.warn(store.Games(t.Out) + " is gone, so the league records no more games")
		}
		settings.Record, settings.Recorded = false, 0
	}
	if err := t.checkSame(*settings); err != nil {
		return err
	}
	if err := t.limitTablebase(settings.TablebasePieces); err != nil {
		return err
	}
	earlier := settings.Entrants
	t.players = identified(t.Players, earlier)
	settings.Entrants = t.enter(earlier)
	t.resizeEndgames(settings)
	settings.Challenger, settings.Test = "", (*store.Test)(t.SPRT)
	if t.SPRT == nil {
		settings.Games, settings.TestGames = t.Games, 0
	} else {
		settings.TestGames = t.Games
	}
	if t.Challenger {
		settings.Challenger = t.players[0].ID
	}
	if err := t.checkSize(*settings); err != nil {
		return err
	}
	if err := t.assignTime(settings, earlier); err != nil {
		return err
	}
	return t.anchor(settings, earlier)
}

func (t *tournament) checkSame(old store.Settings) error {
	differs := func(what string, was, now any) error {
		return input.Errorf("the league in %s has %s %v, not %v; keep that, or choose a new folder", t.Out, what, was, now)
	}
	switch spec, adjudication := t.Game.Spec(), (*Adjudication)(old.Adjudication).describe(); {
	case old.Game.Name != spec.Name:
		return differs("the game", old.Game.Name, spec.Name)
	case old.Game.Version != spec.Version || old.Seats != spec.Players:
		return differs("rules of version", old.Game.Version, spec.Version)
	case old.Seed != t.Seed:
		return differs("the seed", old.Seed, t.Seed)
	case len(old.Openings) != len(t.Openings):
		return differs("a set of openings of size", len(old.Openings), len(t.Openings))
	case !slices.Equal(old.Openings, t.Openings):
		return input.Errorf("the league in %s has another set of openings; keep that, or choose a new folder", t.Out)
	case old.Opening != t.Opening:
		return differs("an opening of", old.Opening, t.Opening)
	case old.Margin() != cmp.Or(t.TimeMargin, matchjob.DefaultTimeMargin):
		return differs("a time margin of", old.Margin(), cmp.Or(t.TimeMargin, matchjob.DefaultTimeMargin))
	case adjudication != t.Adjudication.describe():
		return input.Errorf("the league in %s has another adjudication: %s; keep that, or choose a new folder", t.Out, adjudication)
	case t.Record && !old.Record:
		return input.Errorf("the league in %s has not kept its games so far, so it cannot record; choose a new folder", t.Out)
	}
	return nil
}

// enter returns the players, and then the earlier entrants that are not among them.
func (t *tournament) enter(earlier []store.Entrant) (entrants []store.Entrant) {
	earlier = slices.Clone(earlier)
	for _, player := range t.players {
		entrant := store.Entrant{ID: player.ID}
		if at := slices.IndexFunc(earlier, func(e store.Entrant) bool { return e.ID == player.ID }); at >= 0 {
			entrant = earlier[at]
			earlier = slices.Delete(earlier, at, at+1)
		}
		entrant.Name, entrant.Replaced = player.Name, 0
		if checkpoint, ok := t.Checkpoints[player.Name]; ok {
			entrant.Checkpoint = (*store.Checkpoint)(&checkpoint)
		}
		entrants = append(entrants, entrant)
	}
	versions := map[string]int{}
	for _, e := range earlier {
		versions[e.Name] = max(versions[e.Name], e.Replaced)
	}
	for _, e := range earlier {
		replaces := func(p selfplay.Player) bool { return p.Name == e.Name && contentOf(p.ID) != contentOf(e.ID) }
		if e.Replaced == 0 && slices.ContainsFunc(t.players, replaces) {
			versions[e.Name]++
			e.Replaced = versions[e.Name]
		}
		entrants = append(entrants, e)
	}
	return entrants
}

func (t *tournament) checkSize(settings store.Settings) error {
	agents := len(settings.Entrants)
	pairs := agents * (agents - 1) / 2
	switch {
	case agents == 0 && settings.Seats == 1:
		return input.Errorf("a league needs an agent")
	case agents < 2 && settings.Seats > 1:
		return input.Errorf("a league needs at least two agents, not %d", agents)
	case agents > maxAgents:
		return input.Errorf("a league takes up to %d agents, not %d", maxAgents, agents)
	case t.SPRT != nil:
		pairs = 1
	case t.Challenger:
		pairs = agents - 1
	}
	if pairs > maxGames/t.Games {
		return input.Errorf("a league takes up to %d games, not %d for each of %d pairings", maxGames, t.Games, pairs)
	}
	return nil
}

// anchor also knows an entrant by the name that it had until this run.
func (t *tournament) anchor(settings *store.Settings, earlier []store.Entrant) error {
	was := settings.Anchor
	settings.Anchor = ""
	if t.Anchor == "" {
		return nil
	}
	var labels []string
	for i, entrant := range slices.Concat(settings.Entrants, earlier) {
		if entrant.Label() == t.Anchor {
			replaced := func(e store.Entrant) bool { return e.ID == was && e.Name == t.Anchor && e.Replaced > 0 }
			if at := slices.IndexFunc(settings.Entrants, replaced); at >= 0 && entrant.ID != was {
				t.warn(fmt.Sprintf("the anchor has changed, which shifts every rating; to keep the old scale, anchor on %s", input.Quote(settings.Entrants[at].Label())))
			}
			settings.Anchor = entrant.ID
			return nil
		}
		if i < len(settings.Entrants) {
			labels = append(labels, entrant.Label())
		}
	}
	return fmt.Errorf("the anchor must be in the league: %w", input.Unknown("agent", t.Anchor, labels))
}
