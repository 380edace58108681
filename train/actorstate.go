package train

import (
	"bytes"
	"encoding/gob"
	"fmt"

	"github.com/klauspost/compress/zstd"

	"github.com/gry/gry/selfplay/rollout"
)

// actorState is stored as gob in a zstd frame, so the names of its fields, and of theirs, are a format.
type actorState struct {
	Positions []rollout.Position
	Pending   pending
}

func (r *run) saveActors() error {
	if r.actors == nil {
		return nil
	}
	if err := r.recording.sync(); err != nil {
		return err
	}
	var packed bytes.Buffer
	compressor, err := zstd.NewWriter(&packed, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
	if err != nil {
		return err
	}
	if err := gob.NewEncoder(compressor).Encode(actorState{r.actors.Positions(), r.pending}); err != nil {
		return err
	}
	err = compressor.Close()
	r.Actors, r.Recorded = packed.Bytes(), r.recording.episodes
	return err
}

func (r *run) restoreActors() error {
	saved, err := r.savedActors()
	if err != nil || r.actors == nil {
		return err
	}
	if err := r.actors.Restore(saved.Positions); err != nil {
		return err
	}
	r.pending, r.recording.episodes = saved.Pending, r.Recorded
	if r.Now.Done >= 1 {
		r.pending = pending{} // the run has been made shorter
	}
	if r.Recorded == 0 {
		return nil
	}
	if err := r.recording.open(); err != nil {
		return fmt.Errorf("%w; put the recorded games back, or start a new run with --init", err)
	}
	return nil
}

func (r *run) savedActors() (saved actorState, err error) {
	if r.Version == 1 {
		return r.migrateVersion1()
	}
	if r.Actors == nil {
		return saved, nil
	}
	decompressor, err := zstd.NewReader(bytes.NewReader(r.Actors), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return saved, err
	}
	defer decompressor.Close()
	err = gob.NewDecoder(decompressor).Decode(&saved)
	return saved, err
}
