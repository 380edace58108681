package picture_test

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/draw"
	"image/gif"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/env/picture"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/toy"
)

func open(t testing.TB, name string) env.Game {
	t.Helper()
	game, err := catalog.Open(name)
	require.NoError(t, err)
	return game
}

func svgOf(t *testing.T, p *picture.Picture) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, p.WriteSVG(&text))
	return text.String()
}

func words(t *testing.T, p *picture.Picture) []string {
	t.Helper()
	var parsed struct {
		Texts []string `xml:"text"`
	}
	require.NoError(t, xml.Unmarshal([]byte(svgOf(t, p)), &parsed))
	return parsed.Texts
}

// play visits a random game at its start and after each action or outcome.
func play(game env.Game, moves int, visit func(env.State, *picture.Picture)) {
	state, r := game.NewState(), rand.New(rand.NewPCG(1, 2))
	p := picture.New(game, state)
	for visit(state, p); moves > 0 && state.Turn() != env.Nobody; moves-- {
		choices := state.Legal(nil)
		for _, outcome := range state.Outcomes(nil) {
			choices = append(choices, outcome.Action)
		}
		a := choices[r.IntN(len(choices))]
		state.Apply(a)
		p.Apply(a)
		visit(state, p)
	}
}

func TestEveryGameIsDrawnAtEveryKindOfTurn(t *testing.T) {
	names := []string{
		"warcaby:rules=random", "warcaby:pieces=chessmen,capture=huff,huff=opponent-choice", "troniki:players=6",
		"król:players=1", "król 2:players=8", "król 3:players=8", "skarbunek:players=6",
	}
	for _, family := range catalog.Families() {
		for _, preset := range family.Presets {
			names = append(names, preset.Name)
		}
	}
	for _, name := range names {
		visits := 0
		play(open(t, name), 120, func(state env.State, p *picture.Picture) {
			if visits++; visits%7 != 1 && state.Turn() != env.Nobody {
				return
			}
			text := svgOf(t, p)
			require.NotContains(t, text, "monospace", name)
			require.NotContains(t, text, "NaN", name)
			if p.Size = 64; visits%49 == 1 {
				pixels, err := p.Image()
				require.NoError(t, err)
				require.True(t, pixels.Opaque() && pixels.Rect == image.Rect(0, 0, 64, 64), name)
			}
		})
	}
}

func TestAPictureKeepsTheSecretsOfOtherSeats(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{"troniki", "troniki:players=4"} {
		game := open(t, name)
		play(game, 24, func(state env.State, _ *picture.Picture) {
			for viewer := env.Spectator; viewer < game.Spec().Players && state.Turn() >= 0; viewer++ {
				actual, twin := picture.New(game, state), picture.New(game, state.(env.Resampler).Resample(viewer, r))
				actual.Viewer, twin.Viewer = viewer, viewer
				require.Equal(t, svgOf(t, actual), svgOf(t, twin))
			}
		})
		// Nor does the last move tell what lies face down.
		e := env.New(game)
		var seen [2][2]string
		for i := range seen {
			p := picture.New(game, e.State())
			p.Apply(e.Legal()[i])
			for viewer := range seen {
				p.Viewer = viewer
				seen[viewer][i] = svgOf(t, p)
			}
		}
		assert.NotEqual(t, seen[0][0], seen[0][1])
		assert.Equal(t, seen[1][0], seen[1][1])
	}
}

func TestAPictureThatBeginsWithinARoundMarksNoLoserAsItsWinner(t *testing.T) {
	game, r := open(t, "troniki"), rand.New(rand.NewPCG(5, 6))
	marked := func(p *picture.Picture) []string {
		return slices.DeleteFunc(words(t, p), func(word string) bool { return !strings.HasSuffix(word, " wins") })
	}
	for range 8 {
		e := env.New(game)
		e.Reset(r.Uint64())
		whole, first := picture.New(game, e.State()), e.Legal()[r.IntN(len(e.Legal()))]
		_, err := e.Step(first)
		require.NoError(t, err)
		late, second := picture.New(game, e.State()), e.Legal()[r.IntN(len(e.Legal()))]
		whole.Apply(first, second)
		late.Apply(second)
		require.NotEmpty(t, marked(whole))
		assert.Subset(t, marked(whole), marked(late))
	}
}

func TestAPictureTellsACaptureAndTheResult(t *testing.T) {
	game := open(t, "checkers")
	state, err := game.(env.Positioner).StateAt("W:W22:B18,11")
	require.NoError(t, err)
	p := picture.New(game, state)
	p.Names = []string{"Żółć <b>&\x00", ""}
	for _, want := range [][]string{{"White is capturing", "White: 22x15"}, {"White wins", "White: 22x15, 15x8", "+1", "−1", "Żółć <b>& "}} {
		a := state.Legal(nil)[0]
		state.Apply(a)
		p.Apply(a)
		assert.Subset(t, words(t, p), want)
	}
	p.Declare([]float64{0, 0}, "agreed")
	assert.Contains(t, words(t, p), "The game is drawn (agreed)")
}

func TestAPictureTellsALongRemarkWhole(t *testing.T) {
	game := open(t, "troniki:hand=1/2/3/4/5/6")
	state := game.NewState()
	p := picture.New(game, state)
	for range 2 {
		a := state.Legal(nil)[0]
		state.Apply(a)
		p.Apply(a)
	}
	assert.Contains(t, strings.Join(words(t, p), " "), "Seat 0 played the king, and so takes the other cards; the winner gets only the king")
}

type described struct{ env.State }

func (d described) Clone() env.State           { return described{d.State.Clone()} }
func (described) Render(int) string            { return "a <pile>\n  of stones\n" }
func (described) ActionName(env.Action) string { return "takes" }

func TestAGameWithoutADrawingShowsItsText(t *testing.T) {
	game := toy.Nim(5)
	p := picture.New(game, described{game.NewState()})
	p.Apply(0)
	assert.Subset(t, words(t, p), []string{"a <pile>", "  of stones", "Seat 0: takes", "Seat 1 to play"})
	_, err := picture.New(game, game.NewState()).Image()
	assert.True(t, input.Caused(err))
}

func TestAGIFHasTheFramesColours(t *testing.T) {
	var file bytes.Buffer
	var frames []*image.RGBA
	animation := picture.NewGIF(&file)
	play(open(t, "król 3"), 4, func(_ env.State, p *picture.Picture) {
		p.Size = 320
		pixels, err := p.Image()
		require.NoError(t, err)
		frames = append(frames, pixels, pixels)
		require.NoError(t, animation.Add(p, time.Second/4))
		require.NoError(t, animation.Add(p, time.Second/4))
	})
	require.NoError(t, animation.Close())
	decoded, err := gif.DecodeAll(&file)
	require.NoError(t, err)
	require.Len(t, decoded.Image, len(frames))
	assert.Equal(t, []int{0, 25}, []int{decoded.LoopCount, decoded.Delay[1]})
	screen := image.NewRGBA(frames[0].Rect)
	for i, frame := range decoded.Image {
		draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over)
		worst, exact := 0, 0
		for at, want := range frames[i].Pix {
			difference := int(screen.Pix[at]) - int(want)
			worst = max(worst, difference, -difference)
			if difference == 0 {
				exact++
			}
		}
		assert.LessOrEqual(t, worst, 40)
		assert.Greater(t, exact, len(screen.Pix)*9/10)
	}
}

func BenchmarkImage(b *testing.B) {
	for _, name := range []string{"checkers", "canadian", "troniki", "król 3", "skarbunek"} {
		var last *picture.Picture
		play(open(b, name), 20, func(_ env.State, p *picture.Picture) { last = p })
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := last.Image()
				require.NoError(b, err)
			}
		})
	}
}
