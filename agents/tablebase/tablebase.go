package tablebase

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
)

// Tablebase is an opened folder of tables. It is safe for concurrent use, keeps
// at most 256 MiB of them in memory, and holds no file open.
type Tablebase struct {
	dir      string
	game     *draughts.Game
	manifest manifest
	// counted says that the game has a draw counter.
	counted bool
	indexer *indexer
	tables  map[material]table
	cache   *cache
	cursors *sync.Pool
}

func newTablebase(dir string, game env.Game) (*Tablebase, error) {
	g, ok := game.(*draughts.Game)
	switch {
	case !ok:
		return nil, input.Errorf("tablebases are for draughts, not %s", game.Spec().Name)
	case !g.Fixed():
		return nil, input.Errorf("a tablebase is for one rule set, and %s draws new rules for each episode", g.Spec().Name)
	case dir == "":
		return nil, input.Errorf("a tablebase needs a folder")
	}
	t := &Tablebase{dir: dir, game: g, counted: g.DrawCounters() != "", indexer: newIndexer(g.Board()), tables: map[material]table{}}
	t.cache, t.cursors = &cache{room: cacheBytes}, &sync.Pool{New: func() any { return new(draughts.Cursor) }}
	return t, nil
}

// Open opens the tablebase in a folder for a game. The game may differ from
// the one that it was built for in its start, notation and repetition rule, and
// by having no draw counters. Open checks each file's header and length; a
// probe checks each block that it reads.
func Open(dir string, game env.Game) (*Tablebase, error) {
	t, err := newTablebase(dir, game)
	if err != nil {
		return nil, err
	}
	if err := t.readManifest(false); err != nil {
		return nil, err
	}
	if t.Pieces() < 2 {
		return nil, input.Errorf("the tablebase %s is unfinished; gry tablebase with the same folder goes on with it", dir)
	}
	for _, m := range t.indexer.materials(t.Pieces()) {
		t.tables[m] = t.newTable(m)
		if err := t.tables[m].both((*file).open); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// Game returns the game that the tables were opened for.
func (t *Tablebase) Game() *draughts.Game { return t.game }

// Pieces is the most on the board, counting both sides', that the tables hold.
func (t *Tablebase) Pieces() int { return t.manifest.Pieces }

// UpTo returns the tables of at most so many pieces, as if no more had been built. It shares t's memory.
func (t *Tablebase) UpTo(pieces int) *Tablebase {
	fewer := *t
	fewer.manifest.Pieces = min(max(pieces, 0), t.Pieces())
	return &fewer
}

// ID tells apart the tablebases of a game that give different answers.
func (t *Tablebase) ID() string { return fmt.Sprintf("%d-piece", t.Pieces()) }

// Class is the positions in which the side to move has Own pieces against Enemy.
// Every placing counts once, but for those with a man on the row that crowns it.
type Class struct {
	Own   int `json:"own"`
	Enemy int `json:"enemy"`
	Counts
	// ResultBytes and DistanceBytes are the sizes of its .wdl and .dtm files.
	ResultBytes   int64 `json:"result_bytes"`
	DistanceBytes int64 `json:"distance_bytes"`
}

// Classes returns every class, by the number of pieces and then by Own.
func (t *Tablebase) Classes() (classes []Class) {
	for pieces := 2; pieces <= t.Pieces(); pieces++ {
		for own := 1; own < pieces; own++ {
			class := Class{Own: own, Enemy: pieces - own}
			for _, m := range t.materialsOf(own, pieces-own) {
				table := t.tables[m]
				class.add(table.wdl.counts)
				class.ResultBytes += table.wdl.bytes()
				class.DistanceBytes += table.dtm.bytes()
			}
			classes = append(classes, class)
		}
	}
	return classes
}

func (t *Tablebase) materialsOf(own, enemy int) []material {
	return slices.DeleteFunc(t.indexer.materials(own+enemy), func(m material) bool { return m.side(0) != own || m.side(1) != enemy })
}

// Sample returns a position of a class, each as likely as any other. Its game may be over.
func (t *Tablebase) Sample(r *rand.Rand, own, enemy int) (*draughts.State, error) {
	if own < 1 || enemy < 1 || own > t.Pieces()-enemy {
		return nil, input.Errorf("the tablebase %s has no class of %d pieces against %d", t.dir, own, enemy)
	}
	materials := t.materialsOf(own, enemy)
	var total int64
	for _, m := range materials {
		total += t.indexer.size(m)
	}
	var pieces draughts.Pieces
	for {
		index, rest := r.Int64N(total), materials
		for ; index >= t.indexer.size(rest[0]); rest = rest[1:] {
			index -= t.indexer.size(rest[0])
		}
		if t.indexer.position(&pieces, rest[0], index) {
			return t.game.StateOf(&pieces), nil
		}
	}
}
