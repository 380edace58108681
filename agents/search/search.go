package search

import (
	"context"
	"errors"
	"time"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/models"
)

// Searcher searches many trees side by side. It is not safe for concurrent use.
type Searcher struct {
	config    Config
	game      env.Game
	spec      *env.Spec
	method    method
	players   int
	perReward float64 // 1 / ReturnScale

	// These belong to the search under way.
	limits  Limits
	imposed env.Limits // by an agent's caller, for its Stop
	began   time.Time
	running []*Tree
	leaves  models.Batch // that wait for their evaluations
	out     models.Output
	// valuesIgnoreLegal is what the evaluator declares, and false where the caller evaluates.
	valuesIgnoreLegal bool

	states      []env.State // scratch, by the number of chance nodes above
	legal       []env.Action
	outcomes    []env.Outcome
	rewards     [env.MaxPlayers]float64
	observation []byte
	spare       store
	round       roundScratch
}

// New returns a searcher of a game.
func New(game env.Game, config Config) (*Searcher, error) {
	if err := config.check(game); err != nil {
		return nil, err
	}
	return newSearcher(game, config), nil
}

func newSearcher(game env.Game, config Config) *Searcher {
	spec := game.Spec()
	return &Searcher{
		config: config, game: game, spec: spec, method: methodOf(spec), players: spec.Players, perReward: 1 / spec.ReturnScale,
		observation: make([]byte, spec.ObservationSize()),
	}
}

// Search leaves a Result in each tree. Where one action is legal, it only looks
// one step ahead, for the value. evaluator may be nil with Config.Playouts.
func (s *Searcher) Search(ctx context.Context, evaluator models.Evaluator, limits Limits, trees ...*Tree) error {
	if evaluator == nil && !s.config.Playouts {
		return errNoEvaluator
	}
	if err := s.Start(limits, trees...); err != nil {
		return err
	}
	s.valuesIgnoreLegal = models.ValuesIgnoreLegal(evaluator)
	for {
		leaves, err := s.Select(ctx)
		if leaves == nil {
			return err
		}
		if err := evaluator.Evaluate(leaves, &s.out); err != nil {
			return err
		}
		if err := s.Backup(&s.out); err != nil {
			return err
		}
	}
}

var errNoEvaluator = input.Errorf("a search needs an evaluator, or Config.Playouts")

// Start begins a search that the caller drives with Select and Backup. It gives
// up any earlier one. Where nothing is hidden, a tree that was searched to the end keeps what it knows.
func (s *Searcher) Start(limits Limits, trees ...*Tree) error {
	s.limits, s.began, s.running = limits, time.Now(), s.running[:0]
	s.valuesIgnoreLegal = false
	s.leaves.Reset()
	for i, t := range trees {
		if t == nil || t.state == nil || t.state.Turn() < 0 {
			return input.Errorf("tree %d has no state in which a seat is to act", i)
		}
		if s.method == byTree && t.seat != t.state.Turn() {
			return input.Errorf("tree %d is for seat %d, but seat %d is to act", i, t.seat, t.state.Turn())
		}
	}
	if err := limits.check(); err != nil {
		return err
	}
	for _, t := range trees {
		if t.waiting { // for evaluations that never came
			t.clear()
		}
		t.players, t.halving.open, t.Simulations = s.players, false, 0
		t.waiting = len(t.nodes) == 0
		if s.method != byTree {
			if err := s.expandHiddenRoot(t); err != nil {
				return err
			}
		} else if t.waiting {
			s.expandRoot(t)
		}
	}
	s.running = append(s.running, trees...)
	return nil
}

// Select returns the leaves that need evaluating, valid until Backup. It
// returns nil once every tree has its Result, or with the error of ctx.
func (s *Searcher) Select(ctx context.Context) (*models.Batch, error) {
	for len(s.running) > 0 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if s.leaves.Len() > 0 {
			return &s.leaves, nil
		}
		s.backUpAll(nil)
		if err := s.selectAll(); err != nil {
			s.running = s.running[:0]
			s.leaves.Reset()
			return nil, err
		}
	}
	return nil, nil
}

// Backup takes the evaluations of the leaves that Select returned. After an
// error the search is as it was.
func (s *Searcher) Backup(out *models.Output) error {
	if s.leaves.Len() == 0 {
		return errors.New("no leaf waits for an evaluation; call Select first")
	}
	if err := out.Check(&s.leaves, s.players); err != nil {
		return err
	}
	s.backUpAll(out)
	s.leaves.Reset()
	return nil
}

// selectAll begins a simulation in each tree, or ends its search.
func (s *Searcher) selectAll() error {
	var elapsed float32 // as a share of the time limit
	if s.limits.Time > 0 {
		elapsed = float32(time.Since(s.began)) / float32(s.limits.Time)
	}
	if s.imposed.Stopped() {
		elapsed = 1
	}
	running := s.running[:0]
	for _, t := range s.running {
		goesOn, err := s.simulate(t, elapsed)
		switch {
		case err != nil:
			return err
		case goesOn:
			running = append(running, t)
		case s.method == byMatrix:
			s.concludeRounds(t)
		default:
			s.conclude(t)
		}
	}
	clear(s.running[len(running):])
	s.running = running
	return nil
}

// simulate begins or continues a simulation, and reports whether there is one.
func (s *Searcher) simulate(t *Tree, elapsed float32) (bool, error) {
	if s.method == byMatrix {
		return s.growRounds(t, elapsed)
	}
	if t.walk.active {
		s.walkOn(t)
		return true, nil
	}
	e, ok := s.nextCandidate(t, elapsed)
	if ok && s.method == bySampling {
		s.beginWalk(t, e)
	} else if ok {
		s.descend(t, e)
	}
	return ok, nil
}

func (s *Searcher) backUpAll(out *models.Output) {
	for _, t := range s.running {
		switch {
		case !t.waiting:
		case t.walk.active:
			s.keepAnswer(&t.walk, out)
		case s.method == byMatrix:
			s.backUpRounds(t, out)
		default:
			s.initialise(t, out)
			s.backUp(t)
		}
		t.waiting = false
	}
}

func (s *Searcher) scratch(level int) env.State {
	for len(s.states) <= level {
		s.states = append(s.states, s.game.NewState())
	}
	return s.states[level]
}
