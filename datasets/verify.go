package datasets

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"math"
	"slices"

	"github.com/gry/gry/datasets/internal/position"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/resume"
)

// Verify checks every checksum of a dataset, and replays every episode in the
// game that rebuild makes of its header. Its error has a line for each shard
// that is damaged, missing or contradicts the rules. An unfinished dataset
// passes, and its Summary says so.
func Verify(ctx context.Context, dir string, rebuild func(env.Identity) (env.Game, error)) (Summary, error) {
	reader, manifestErr := open(dir)
	if reader == nil {
		return Summary{}, manifestErr
	}
	game, err := rebuildGame(dir, reader.Header(), rebuild)
	if err != nil {
		return Summary{}, errors.Join(manifestErr, err)
	}
	replay, digest := newReplayer(game), newDigest(reader.Header())
	problems, failedShard := []error{manifestErr}, ""
	for e, err := range reader.Episodes() {
		switch {
		case ctx.Err() != nil:
			return reader.Summary(), ctx.Err()
		case err != nil:
			problems = append(problems, err)
		case reader.current != failedShard: // one line is enough for a shard
			if err := replay.episode(e); err != nil {
				failedShard = reader.current
				problems = append(problems, input.Errorf("%s: episode %d does not replay: %w", failedShard, e.Index, err))
			}
			digest.add(e)
		}
	}
	summary := reader.Summary()
	if err := errors.Join(problems...); err != nil {
		return summary, err
	}
	summary.Digest = hex.EncodeToString(digest.hash.Sum(nil))
	return summary, nil
}

func rebuildGame(dir string, header Header, rebuild func(env.Identity) (env.Game, error)) (env.Game, error) {
	game, err := rebuild(header.Game)
	if err == nil {
		game = env.Continued(game, header.Game)
		err = header.checkRules(NewHeader(game, nil, 0))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot replay %s: %w", dir, err)
	}
	return game, nil
}

// digest hashes each episode as if it were alone in a block, uncompressed.
type digest struct {
	hash    hash.Hash
	columns *columns
	length  [binary.MaxVarintLen64]byte
}

func newDigest(header Header) *digest {
	d := &digest{hash: sha256.New(), columns: newColumns(header.spaces())}
	fmt.Fprintf(d.hash, "%s\x00%d\x00", header.Game.Name, header.Game.Version)
	return d
}

func (d *digest) add(e *Episode) {
	d.columns.reset(maxIdleEncoder)
	d.columns.putEpisode(e, nil)
	for _, column := range d.columns.data[:columnsOf(d.columns.version)] {
		d.hash.Write(binary.AppendUvarint(d.length[:0], uint64(len(column))))
		d.hash.Write(column)
	}
}

// replayer plays episodes again from their seeds and actions.
type replayer struct {
	game        env.Game
	env         *env.Env
	start       string
	observation []byte
	lines       lineChecker
}

func newReplayer(game env.Game) *replayer {
	return &replayer{game: game, env: env.New(game), observation: make([]byte, game.Spec().ObservationSize())}
}

func (r *replayer) episode(e *Episode) error {
	if e.Start != r.start {
		environment, err := position.Env(r.game, e.Start)
		if err != nil {
			return err
		}
		r.env, r.start = environment, e.Start
	}
	r.env.Reset(e.Seed)
	if !slices.Equal(e.Chance, r.env.Drawn()) {
		return errors.New("the first chance outcomes are not those of its seed")
	}
	for i := range e.Steps {
		if err := r.step(&e.Steps[i]); err != nil {
			return fmt.Errorf("step %d: %w", i, err)
		}
	}
	return r.end(e)
}

func (r *replayer) step(s *Step) error {
	switch {
	case r.env.Done():
		return errors.New("the game was already over")
	case s.Seat != r.env.Seat():
		return fmt.Errorf("seat %d was to act, not seat %d", r.env.Seat(), s.Seat)
	case !r.observes(s.Seat, s.Observation):
		return errors.New("the observation differs")
	case !slices.Equal(s.Legal, r.env.Legal()):
		return errors.New("the legal actions differ")
	case s.Report != nil && len(r.lines.legalPart(r.game, r.env, s.Report.Line)) < len(s.Report.Line):
		return errors.New("the report's line is illegal")
	}
	result, err := r.env.Step(s.Action)
	switch {
	case err != nil:
		return err
	case !slices.Equal(s.Chance, r.env.Drawn()):
		return errors.New("the chance outcomes are not those of its seed")
	case !slices.EqualFunc(s.Rewards, result.Rewards, sameReward):
		return fmt.Errorf("the rewards are %v, not %v", result.Rewards, s.Rewards)
	}
	return nil
}

func (r *replayer) end(e *Episode) error {
	played := !e.End.Declared()
	switch {
	case played && e.End != endOf(r.env):
		return fmt.Errorf("the game is %v, not %v", endOf(r.env), e.End)
	case played && e.Reason != r.env.Truncation():
		return fmt.Errorf("the reason for its end is %q, not %s", r.env.Truncation(), input.Quote(e.Reason))
	case played && !slices.EqualFunc(e.Returns, r.env.Returns(), sameReward):
		return fmt.Errorf("the returns are %v, not %v", r.env.Returns(), e.Returns)
	case e.FinalSeat != r.env.Seat():
		return errors.New("the final seat differs")
	case !resume.SameVariant(r.game, e.Rules, variantOf(r.env)):
		return fmt.Errorf("the rules drawn are %q, not %s", variantOf(r.env), input.Quote(e.Rules))
	}
	for seat, observation := range e.FinalObservations {
		if !r.observes(seat, observation) {
			return fmt.Errorf("the final observation of seat %d differs", seat)
		}
	}
	return nil
}

func (r *replayer) observes(seat int, observation []byte) bool {
	r.env.Observe(seat, r.observation)
	return bytes.Equal(r.observation, observation)
}

// sameReward allows for the last bits, which differ where a CPU fuses a multiply and an add.
func sameReward(stored, replayed float64) bool {
	return stored == replayed || math.Abs(stored-replayed) <= 1e-12*max(1, math.Abs(replayed))
}
