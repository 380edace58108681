package datasets

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
)

func openGame(t *testing.T, name string) env.Game {
	game, err := catalog.Open(name)
	require.NoError(t, err)
	return game
}

// stepAtRandom plays a step with one of the kinds of policy, and returns what should be recorded.
func stepAtRandom(t *testing.T, r *Recorder) Step {
	d := r.Env().Decision()
	choice := d.Rand.IntN(len(d.Legal))
	d.Action = d.Legal[choice]
	if kind := d.Rand.IntN(4); kind > 0 {
		d.Policy = slices.Repeat([]float32{[]float32{0, 1 / float32(len(d.Legal)), d.Rand.Float32()}[kind-1]}, len(d.Legal))
		if kind != 2 {
			d.Policy[choice] = 1
		}
		d.Values = slices.Repeat([]float32{d.Rand.Float32()}, len(r.Env().Returns()))
	}
	want := Step{Seat: d.Seat, Observation: clone(d.Observation), Legal: clone(d.Legal), Action: d.Action, Policy: clone(d.Policy), Values: clone(d.Values)}
	if d.Rand.IntN(3) == 0 {
		d.Report = env.Report{Score: d.Rand.Float64(), Scored: true, Line: []env.Action{d.Action}, Nodes: 9}
		want.Report = &env.Report{Score: d.Report.Score, Scored: true, Line: []env.Action{d.Action}, Nodes: 9}
	}
	before := clone(r.Env().Returns())
	require.NoError(t, r.Step(d))
	want.Chance = clone(r.Env().Drawn())
	for seat, sum := range r.Env().Returns() {
		want.Rewards = append(want.Rewards, sum-before[seat])
	}
	return want
}

func TestEveryViewOfARecorderHoldsTheSameSteps(t *testing.T) {
	for _, name := range []string{"checkers", "troniki", "krol 2:max_steps=300", "skarbunek:throw=aim,max_steps=600"} {
		game := openGame(t, name)
		r := NewRecorder(game)
		r.KeepReports = true
		for i, peekEvery := range []int{1 << 30, 1, 50, 1 << 30} {
			var want []Step
			for r.Reset(uint64(i)); !r.Env().Done(); {
				want = append(want, stepAtRandom(t, r))
				if len(want)%peekEvery == 0 {
					require.Len(t, r.Episode().Steps, len(want))
				}
			}
			require.Equal(t, want, r.Steps(), name)

			direct, err := NewEncoder(NewHeader(game, nil, 0))
			require.NoError(t, err)
			require.NoError(t, direct.AddRecorded(r, func(e *Episode) { e.Opening = 1 }))
			require.Equal(t, want, r.Episode().Steps, name)
			blocks := direct.Flush()
			require.NoError(t, direct.Add(r.Episode()))
			require.Equal(t, direct.Flush(), blocks, name)
		}
	}
}

func TestARecorderHoldsLittleForEachStepAndFreesIt(t *testing.T) {
	r := NewRecorder(openGame(t, "krol 2:players=8,max_steps=20000"))
	for r.Reset(1); !r.Env().Done(); {
		d := r.Env().Decision()
		d.Action, d.Policy = d.Legal[d.Rand.IntN(256)], slices.Repeat([]float32{1.0 / 256}, 256)
		require.NoError(t, r.Step(d))
	}
	steps := len(r.Steps())
	require.Greater(t, steps, 5000)
	assert.Less(t, r.Size()/steps, 32)
	assert.Less(t, len(r.Episode().Steps)*2048, r.Size())
	assert.Less(t, r.Size()/steps, 3000)
	r.Reset(2)
	assert.Less(t, r.Size(), 2*maxIdleRecorder)
}

// endless has one state, and observations of a given size that never change or always do.
type endless struct {
	spec    env.Spec
	flicker bool
	steps   int
}

func newEndless(observation int, flicker bool) *endless {
	return &endless{flicker: flicker, spec: env.Spec{
		Identity: env.Identity{Name: "endless", Version: 1}, Players: 1, Actions: 1, ReturnScale: 1, MaxSteps: 1 << 30,
		Planes: []env.Plane{{Name: "all", Shape: []int{observation}, Max: 1}},
	}}
}

func (e *endless) Spec() *env.Spec                          { return &e.spec }
func (e *endless) NewState() env.State                      { return e.Clone() }
func (e *endless) Turn() int                                { return 0 }
func (e *endless) Legal(dst []env.Action) []env.Action      { return append(dst, 0) }
func (e *endless) Outcomes(dst []env.Outcome) []env.Outcome { return dst }
func (e *endless) Apply(env.Action)                         { e.steps++ }
func (e *endless) AddRewards([]float64)                     {}
func (e *endless) Clone() env.State                         { c := *e; return &c }
func (e *endless) CopyFrom(src env.State)                   { *e = *src.(*endless) }

func (e *endless) Observe(_ int, dst []byte) {
	clear(dst)
	if e.flicker && e.steps%2 == 0 {
		for i := range dst {
			dst[i] = 1
		}
	}
}

func TestARecorderStopsAtTheLimitsOfTheFormat(t *testing.T) {
	if testing.Short() {
		t.Skip("large episodes")
	}
	const size = maxObservationSize
	for flicker, steps := range map[bool]int{false: maxDecodedEpisode/size - 1, true: maxEncodedEpisode / (2 * size)} {
		game := newEndless(size, flicker)
		r, d := NewRecorder(game), &env.Decision{}
		r.Reset(0)
		for range steps {
			require.NoError(t, r.Step(d))
		}
		require.ErrorIs(t, r.Step(d), ErrEpisodeTooLarge)
		assert.Equal(t, steps, r.Env().Steps())

		encoder, err := NewEncoder(NewHeader(game, nil, 0))
		require.NoError(t, err)
		err = encoder.AddRecorded(r, func(*Episode) {})
		if flicker {
			require.ErrorIs(t, err, ErrEpisodeTooLarge, "its last step took it past the limit")
			continue
		}
		require.NoError(t, err)
		decoder, err := newDecoder(r.log.spaces)
		require.NoError(t, err)
		require.NoError(t, decodeAll(t, decoder, lastPayload(t, encoder)))
		assert.Len(t, decoder.episode.Steps, steps)
		assert.LessOrEqual(t, decoder.episode.size(), maxDecodedEpisode+size)
	}
}
