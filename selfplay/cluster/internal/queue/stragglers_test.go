package queue

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAJobIsCopiedOnlyWhenItIsLateAndAThreadIsIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, job := pace{out: 2}, &pending{began: time.Now()}
		time.Sleep(time.Hour)
		assert.False(t, p.claim(job, 8), "no job has been done, so none is late")

		for _, seconds := range []time.Duration{3600, 2, 1} {
			p.observe(seconds * time.Second)
		}
		job.began = time.Now()
		assert.Equal(t, 3*time.Second, p.nextCheck(job))
		for copies := 1; copies <= maxCopies+1; copies++ {
			time.Sleep(3*time.Second - time.Nanosecond)
			assert.False(t, p.claim(job, 8), "it is not late yet")
			time.Sleep(time.Nanosecond)
			assert.False(t, p.claim(job, 1+copies), "no thread is idle")
			assert.Equal(t, copies <= maxCopies, p.claim(job, 2+copies))
		}

		for range paceWindow {
			p.observe(time.Millisecond)
		}
		assert.Len(t, p.times, paceWindow)
		assert.Equal(t, minPatience, p.patience)
	})
}
