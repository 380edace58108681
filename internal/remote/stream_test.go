package remote_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gry/gry/internal/remote"
)

var errUnlucky = errors.New("unlucky")

// echo answers a job with itself, the earlier ones the later, and fails from 13 on.
type echo struct {
	remote.Run
	out, maxOut atomic.Int32
}

func (*echo) Threads() int { return 2 }

func (e *echo) Do(_ context.Context, data []byte) ([]byte, error) {
	var job int
	if err := remote.Decode(data, &job); err != nil {
		return nil, err
	}
	if out := e.out.Add(1); out > e.maxOut.Load() {
		e.maxOut.Store(out)
	}
	defer e.out.Add(-1)
	time.Sleep(time.Duration(100-job) * time.Second)
	if job >= 13 {
		return nil, errUnlucky
	}
	return data, nil
}

func TestResultsComeInOrderUpToTheFirstFailureWithFewJobsOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		jobs, run := []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, new(echo)
		var results []int
		err := remote.Stream(t.Context(), run, slices.Values(jobs), func(_, result int) error {
			results = append(results, result)
			return nil
		})
		assert.ErrorIs(t, err, errUnlucky)
		assert.Equal(t, jobs[:12], results)
		assert.EqualValues(t, 4, run.maxOut.Load())
	})
}

func TestADamagedOrHugeMessageIsRefused(t *testing.T) {
	for _, data := range []string{"", "garbage", "\xff\xff\xff\xff\x07"} {
		assert.ErrorContains(t, remote.Decode([]byte(data), new(int)), "damaged")
	}
}
