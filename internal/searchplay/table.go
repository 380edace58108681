package searchplay

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/search"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/models"
)

// The games of one table are one batch of the network: enough to fill its
// kernels, and few enough for their trees to stay in the cache.
const smallestTable, largestTable = 12, 96

// TableSize returns how many games a job should hold, so that each thread gets two.
func TableSize(games, threads int) int {
	return min(max(games/(2*max(threads, 1)), smallestTable), largestTable)
}

// Job is a stretch of some consecutive games.
type Job struct {
	// Iteration names the network, and Seed is that iteration's.
	Iteration, Seed uint64
	// First is the number of the first game, among Settings.Games.
	First     int
	Positions []Position
}

// Moves holds, by game, what the search found at each step. Action is the one played.
type Moves [][]search.Result

// Steps counts the moves.
func (m Moves) Steps() (steps int) {
	for _, game := range m {
		steps += len(game)
	}
	return steps
}

// Table searches a job's games side by side. How games are grouped changes none of them.
type Table struct {
	// Moves holds those since Begin.
	Moves Moves

	game      env.Game
	settings  Settings
	searcher  *search.Searcher
	evaluator *search.Network
	games     []*searched
	trees     []*search.Tree // of the job's games
}

type searched struct {
	*Course
	source rand.PCG
	tree   search.Tree
}

// NewTable returns an empty table.
func NewTable(game env.Game, settings Settings) *Table {
	t := &Table{game: game, settings: settings, evaluator: search.NewNetwork(game.Spec(), nil)}
	t.searcher = search.New(game, t.evaluator, settings.Search)
	return t
}

// Begin sets the job's games up. They start with no tree, which an older
// network grew, and neither a checkpoint nor a job holds.
func (t *Table) Begin(job Job, net *models.Network) error {
	t.evaluator.Net, t.trees, t.Moves = net, t.trees[:0], make(Moves, len(job.Positions))
	for i, position := range job.Positions {
		if i == len(t.games) {
			t.games = append(t.games, &searched{Course: NewCourse(t.game, t.settings)})
		}
		g := t.games[i]
		if g.Episode != position.Episode || !slices.Equal(g.Actions, position.Actions) {
			if err := g.GoTo(position, nil); err != nil {
				return err
			}
		}
		g.source, g.tree.Rand = seed.Stream(job.Seed, uint64(job.First+i)+1), rand.New(&g.source)
		g.tree.Reset(g.Env.State())
		t.trees = append(t.trees, &g.tree)
	}
	return nil
}

// Step searches and plays one action in every game. After an error the table is spoilt.
func (t *Table) Step(ctx context.Context) error {
	if err := t.searcher.Search(ctx, t.trees); err != nil {
		return err
	}
	for i, g := range t.games[:len(t.trees)] {
		move, d, random := g.tree.Result, g.Env.Decision(), g.tree.Rand
		if len(g.Actions) < g.Opening || random.Float64() < t.settings.Epsilon {
			move.Action = d.Legal[random.IntN(len(d.Legal))]
		}
		d.Action, move.Policy = move.Action, slices.Clone(move.Policy)
		t.Moves[i] = append(t.Moves[i], move)
		if err := t.play(g, d); err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) play(g *searched, d *env.Decision) error {
	if err := g.Play(d); err != nil {
		return err
	}
	if !g.Env.Done() {
		t.searcher.Follow(&g.tree, d.Action, g.Env.Drawn(), g.Env.State())
		return nil
	}
	err := g.Next()
	g.tree.Reset(g.Env.State())
	return err
}
