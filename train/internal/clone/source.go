package clone

import (
	"iter"

	"github.com/gry/gry/datasets"
)

// source reads a dataset over and over.
type source struct {
	reader *datasets.Reader
	pull   func() (*datasets.Episode, error, bool)
	stop   func()
	at     position
}

type position struct {
	Epoch   int `json:"epoch"`
	Episode int `json:"episode"`
	// Episodes is the dataset's length, known once it has been read through.
	Episodes int `json:"episodes"`
}

// next returns the next episode, or nil at the end of each pass.
func (s *source) next() (*datasets.Episode, error) {
	if s.pull == nil {
		s.pull, s.stop = iter.Pull2(s.reader.Episodes())
	}
	episode, err, more := s.pull()
	if err != nil {
		return nil, err
	}
	if more {
		s.at.Episode++
		return episode, nil
	}
	s.close()
	s.at = position{Epoch: s.at.Epoch + 1, Episodes: s.at.Episode}
	return nil, nil
}

// epochs returns how many times the dataset has been read; 0 all through the first.
func (s *source) epochs() float64 {
	if s.at.Episodes == 0 {
		return 0
	}
	return float64(s.at.Epoch) + float64(s.at.Episode)/float64(s.at.Episodes)
}

func (s *source) close() {
	if s.pull != nil {
		s.stop()
		s.pull = nil
	}
}
