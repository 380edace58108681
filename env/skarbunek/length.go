package skarbunek

import "github.com/gry/gry/env/skarbunek/internal/task"

// length is a rough figure for one player's game. It sets the default of
// max_steps and the scale of returns, and nothing else.
type length struct{ steps, turns float64 }

// floor and ceiling keep the estimates finite.
const floor, ceiling = 1e-6, 1e9

// usualLength is that of a player who always throws to score, uses no magic,
// and meets every monster in full health.
func (g *game) usualLength(seat int) length {
	var total, sinceSave length
	for i := range g.stops {
		at := &g.stops[i]
		tries := 1 / max(g.successChance(seat, at.tasks[moving]), floor)
		sinceSave.turns += tries
		sinceSave.steps += tries * float64(len(at.tasks[moving]))
		if at.Monster != nil {
			win, steps := g.usualFight(seat, at)
			sinceSave = length{min((sinceSave.steps+steps)/win, ceiling), min(sinceSave.turns/win, ceiling)}
		}
		if at.Save || i == len(g.stops)-1 {
			total, sinceSave = length{total.steps + sinceSave.steps, total.turns + sinceSave.turns}, length{}
		}
	}
	if g.Mirror && g.hasMonsters() {
		total.steps *= 3 // a mirror player does its best to get the character killed
	}
	return total
}

// usualFight returns the chance to land enough blows before taking too many
// plain ones, and the steps that landing them takes.
func (g *game) usualFight(seat int, at *stop) (win, steps float64) {
	hit := max(g.successChance(seat, at.tasks[striking]), floor)
	hurt := 1 - g.successChance(seat, at.tasks[defending])
	blows, lives := blowsToKill(at.Monster.Health, at.damage), blowsToKill(g.hero.Health, at.Monster.Damage)
	wins := make([]float64, lives+1) // by lives left, with one blow fewer to land
	for blow := range blows {
		next := make([]float64, lives+1)
		for life := 1; life <= lives; life++ {
			afterHit := 1.0
			if blow > 0 {
				afterHit = hurt*wins[life-1] + (1-hurt)*wins[life]
			}
			next[life] = (hit*afterHit + (1-hit)*hurt*next[life-1]) / (1 - (1-hit)*(1-hurt))
		}
		wins = next
	}
	round := 1 + len(at.tasks[striking]) + len(at.tasks[deciding]) + len(at.tasks[defending])
	return max(wins[lives], floor), float64(blows*round) / hit
}

func blowsToKill(health, damage uint8) int { return int((health + damage - 1) / damage) }

// successChance returns the chance that seat's character succeeds at a task.
func (g *game) successChance(seat int, throws []task.Throw) float64 {
	from := make([]float64, len(throws))
	after := func(step int8) float64 {
		switch step {
		case task.Succeeded:
			return 1
		case task.Failed:
			return 0
		}
		return from[step]
	}
	for i := len(throws) - 1; i >= 0; i-- {
		p := g.Chance(seat, g.spot(throws[i].Spot))
		if g.Mirror {
			p = 1 - p
		}
		from[i] = p*after(throws[i].OnSuccess) + (1-p)*after(throws[i].OnFailure)
	}
	return from[0]
}
