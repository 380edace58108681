package draughts

// SolverAdvice is part of env.SolverAdviser.
func (g *Game) SolverAdvice() string {
	const endgames = "solve endgames with gry tablebase GAME --pieces N --out DIR, and play them with optimal:tablebase=DIR"
	if g.sampler != nil {
		return "with fixed rules, " + endgames
	}
	return endgames
}
