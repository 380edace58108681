package train

import (
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/selfplay/rollout"
)

// recording is the dataset of the actors' games. It is opened by the first
// episode, and then cut back to those that the run's checkpoint counts.
type recording struct {
	dir      string
	header   datasets.Header
	writer   *datasets.Writer
	episodes int
}

func (r *recording) open() (err error) {
	if r.writer == nil {
		r.writer, err = datasets.AppendAfter(r.dir, r.header, r.episodes)
	}
	return err
}

func (r *recording) write(episodes []rollout.Episode) error {
	for i, e := range episodes {
		if e.Recorded == nil {
			continue
		}
		if err := r.open(); err != nil {
			return err
		}
		if err := r.writer.Write(e.Recorded); err != nil {
			return err
		}
		episodes[i].Recorded = nil // or a checkpoint would hold it too
		r.episodes++
	}
	return nil
}

func (r *recording) sync() error {
	if r.writer == nil {
		return nil
	}
	return r.writer.Sync()
}

func (r *recording) finish() error {
	if r.writer == nil {
		return nil
	}
	defer r.close()
	return r.writer.Finish()
}

func (r *recording) close() {
	if r.writer != nil {
		_ = r.writer.Close() // what it fails to store, no checkpoint counts
		r.writer = nil
	}
}
