package datasets

import (
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/internal/toy"
)

var race = toy.Race(3, 9)

func always(game env.Game) func(env.Identity) (env.Game, error) {
	return func(env.Identity) (env.Game, error) { return game, nil }
}

func play(t testing.TB, game env.Game, count int) (episodes []*Episode) {
	recorder := NewRecorder(game)
	for i := range count {
		for recorder.Reset(env.EpisodeSeed(1, i)); !recorder.Env().Done(); {
			d := recorder.Env().Decision()
			d.Action = d.Legal[d.Rand.IntN(len(d.Legal))]
			require.NoError(t, recorder.Step(d))
		}
		episodes = append(episodes, recorder.Episode().Clone())
		episodes[i].Index = i
	}
	return episodes
}

// create returns a writer whose clock moves only by tick, which makes a shard old.
func create(t *testing.T, header Header) (w *Writer, tick func()) {
	w, err := Create(t.TempDir(), header)
	require.NoError(t, err)
	t.Cleanup(func() { _ = w.Close() })
	now := w.began
	w.now = func() time.Time { return now }
	return w, func() { now = now.Add(2 * maxShardTime) }
}

func store(t *testing.T, header Header, episodes []*Episode, perShard int) (dir string) {
	w, tick := create(t, header)
	for i, e := range episodes {
		if (i+1)%perShard == 0 {
			tick()
		}
		require.NoError(t, w.Write(e))
	}
	require.NoError(t, w.Finish())
	return w.dir
}

func load(t *testing.T, dir string) (episodes []*Episode) {
	reader, err := Open(dir)
	require.NoError(t, err)
	for e, err := range reader.Episodes() {
		require.NoError(t, err)
		episodes = append(episodes, e.Clone())
	}
	return episodes
}

func several[T any](n int, one func() T) (items []T) {
	for range n {
		items = append(items, one())
	}
	return items
}

// invent returns an episode that fits the spaces, uses every field and obeys no rules.
func invent(r *rand.Rand, s spaces) *Episode {
	text := func() string { return []string{"", `"żółć"`, "\xff\x00", strconv.Itoa(r.Int())}[r.IntN(4)] }
	chance := func() []env.Action { return several(r.IntN(3)*r.IntN(70), func() int32 { return int32(r.Uint32()) }) }
	observation := func() []byte {
		rarity := 1 + r.IntN(2)*200
		return several(s.observation, func() byte { return byte(r.Uint32()) * byte(1/(1+r.IntN(rarity))) })
	}
	e := &Episode{
		Seed: r.Uint64(), Agents: several(r.IntN(2)*s.players, text), Rules: text(), Start: text(), Chance: chance(),
		End: End(1 + r.IntN(int(Adjudicated))), Reason: text(), Returns: several(s.players, r.NormFloat64),
		FinalSeat: r.IntN(s.players+2) - 2, FinalObservations: several(s.players, observation),
		Tags: several(r.IntN(4), func() Tag { return Tag{text(), text()} }),
	}
	searched := r.IntN(2) == 0
	e.Steps = several(r.IntN(12), func() Step {
		step := Step{
			Seat: r.IntN(s.players), Observation: observation(), Chance: chance(),
			Rewards: several(s.players, func() float64 { return r.Float64() * float64(r.IntN(4)/3) }),
			Values:  several(r.IntN(2)*s.players, r.Float32),
		}
		for a, stride := r.IntN(s.actions), 1+r.IntN(2)*400; a < s.actions; a += 1 + r.IntN(stride) {
			step.Legal = append(step.Legal, env.Action(a))
		}
		n := len(step.Legal)
		step.Action = step.Legal[r.IntN(n)]
		switch r.IntN(4) {
		case 0:
			step.Policy = several(n, r.Float32)
		case 1:
			step.Policy = several(n, func() float32 { return 1 / float32(n) })
		case 2:
			step.Policy = make([]float32, n)
			step.Policy[r.IntN(n)] = 1
		}
		if searched && r.IntN(3) > 0 {
			step.Report = &env.Report{Depth: r.IntN(3), Nodes: r.Int()}
			if kind := r.IntN(4); kind > 0 {
				step.Report.Scored = true
				step.Report.Score = []float64{float64(r.IntN(20001)-10000) / 100, r.NormFloat64(), -1e300}[kind-1]
			}
			if r.IntN(3) > 0 {
				step.Report.Line = append([]env.Action{step.Action}, chance()...)
			}
		}
		return step
	})
	e.Opening = r.IntN(len(e.Steps) + 1)
	return e
}

func headerOf(s spaces) Header {
	return Header{Players: s.players, Actions: s.actions, Planes: []env.Plane{{Name: "all", Shape: []int{s.observation}}}}
}

func TestEveryFieldSurvives(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, s := range []spaces{{1, 1, 1}, {2, 313, 405}, {3, 7, 64}, {8, 1487, 2001}} {
		want := several(300, func() *Episode { return invent(r, s) })
		got := load(t, store(t, headerOf(s), want, 200))
		require.Len(t, got, len(want))
		for i := range want {
			require.Equal(t, want[i], got[i])
		}
	}
}

func TestAnEpisodeThatDoesNotFitIsRefusedAndLeavesNoTrace(t *testing.T) {
	good := play(t, race, 1)[0]
	w, _ := create(t, NewHeader(race, nil, 1))
	for want, spoil := range map[string]func(*Episode){
		"no valid end":        func(e *Episode) { e.End = 0 },
		"1 agents":            func(e *Episode) { e.Agents = []string{"a"} },
		"0 returns":           func(e *Episode) { e.Returns = nil },
		"final observation":   func(e *Episode) { e.FinalObservations[2] = nil },
		"final seat":          func(e *Episode) { e.FinalSeat = 3 },
		"opening steps":       func(e *Episode) { e.Opening = 99 },
		"no seat 3":           func(e *Episode) { e.Steps[1].Seat = 3 },
		"observation has 0":   func(e *Episode) { e.Steps[1].Observation = nil },
		"do not ascend":       func(e *Episode) { e.Steps[1].Legal = []env.Action{1, 0} },
		"not among the legal": func(e *Episode) { e.Steps[1].Action = 5 },
		"0 rewards":           func(e *Episode) { e.Steps[1].Rewards = nil },
		"1 probabilities":     func(e *Episode) { e.Steps[1].Policy = []float32{1} },
		"1 values":            func(e *Episode) { e.Steps[1].Values = []float32{1} },
		"negative depth":      func(e *Episode) { e.Steps[1].Report = &env.Report{Depth: -1} },
		"does not begin":      func(e *Episode) { e.Steps[1].Report = &env.Report{Line: []env.Action{7}} },
		"over the limit":      func(e *Episode) { e.Reason = string(make([]byte, maxEncodedEpisode)) },
	} {
		e := good.Clone()
		spoil(e)
		assert.ErrorContains(t, w.Write(e), want)
	}
	require.NoError(t, w.Write(good))
	require.NoError(t, w.Finish())
	assert.Equal(t, []*Episode{good}, load(t, w.dir))
}

func TestBlocksMustBeIntactAndInOrder(t *testing.T) {
	header, episodes := NewHeader(race, nil, 1), play(t, race, 3)
	encoder, err := NewEncoder(header)
	require.NoError(t, err)
	var blocks []Block
	for _, e := range episodes {
		require.NoError(t, encoder.Add(e))
		require.ErrorContains(t, encoder.Add(e), "was due")
		blocks = append(blocks, encoder.Flush()...)
	}
	w, _ := create(t, header)
	require.ErrorContains(t, w.WriteBlocks(blocks[1]), "episode 0 was due")
	require.ErrorContains(t, w.WriteBlocks(blocks[0][1:]), "damaged")
	require.NoError(t, w.Write(episodes[0]))
	require.NoError(t, w.WriteBlocks(blocks[1:]...))
	require.NoError(t, w.Finish())
	assert.Equal(t, episodes, load(t, w.dir))
}

func TestAFolderInUseIsRefused(t *testing.T) {
	header := NewHeader(race, nil, 1)
	running, _ := create(t, header)
	for _, dir := range []string{running.dir, store(t, header, play(t, race, 1), 9)} {
		_, err := Create(dir, header)
		require.ErrorContains(t, err, "already in use")
		assert.True(t, input.Caused(err))
	}
	require.NoError(t, running.Close())
	again, err := Create(running.dir, header)
	require.NoError(t, err, "a run that stored nothing leaves its folder free")
	require.NoError(t, again.Close())
}

func TestFinishedShardsOpenWhileTheWriterNeverCloses(t *testing.T) {
	episodes := play(t, race, 3)
	w, tick := create(t, NewHeader(race, nil, 1))
	for i, e := range episodes {
		summary, err := Verify(t.Context(), w.dir, always(race))
		require.NoError(t, err)
		assert.Equal(t, i, summary.Episodes)
		assert.True(t, summary.Unfinished)
		tick()
		require.NoError(t, w.Write(e))
	}
	assert.Equal(t, episodes[1:2], load(t, filepath.Join(w.dir, shardName(1))))
}

// fullDisk fails every write, or only the commit.
type fullDisk struct {
	*safefile.File
	atCommit bool
}

func (d fullDisk) Commit() error { return syscall.ENOSPC }

func (d fullDisk) Write(p []byte) (int, error) {
	if d.atCommit {
		return d.File.Write(p)
	}
	return 0, syscall.ENOSPC
}

func TestAFullDiskKeepsTheFinishedShards(t *testing.T) {
	episodes := play(t, race, 2)
	for _, atCommit := range []bool{false, true} {
		w, tick := create(t, NewHeader(race, nil, 1))
		tick()
		require.NoError(t, w.Write(episodes[0]))
		w.create = func(path string) (pendingFile, error) {
			file, err := safefile.Create(path)
			return fullDisk{file, atCommit}, err
		}
		require.NoError(t, w.Write(episodes[1]))
		require.ErrorIs(t, w.Finish(), syscall.ENOSPC)

		summary, err := Verify(t.Context(), w.dir, always(race))
		require.NoError(t, err)
		summary.Digest = ""
		assert.Equal(t, w.Summary(), summary)
		assert.True(t, summary.Unfinished)
		assert.Equal(t, episodes[:1], load(t, w.dir))
		left, err := filepath.Glob(filepath.Join(w.dir, "*"))
		require.NoError(t, err)
		assert.Len(t, left, 2)
	}
}

func TestReadingAllocatesNothingForAStep(t *testing.T) {
	allocations := func(episodes int) float64 {
		reader, err := Open(store(t, NewHeader(race, nil, 1), play(t, toy.Race(3, 1000), episodes), episodes+1))
		require.NoError(t, err)
		return testing.AllocsPerRun(1, func() {
			for _, err := range reader.Episodes() {
				if err != nil {
					t.Fatal(err)
				}
			}
		})
	}
	assert.Less(t, allocations(4000)-allocations(1000), 100.0)
}
