package queue

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTimeIsIdleFromTheLastResultOfAWorkerThatWasKilled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newPool(func(string, ...any) {})
		read := func(string) (workerInfo, error) { return workerInfo{Threads: 4}, nil }
		time.Sleep(time.Second)
		c.update([]string{"a"}, read)
		time.Sleep(time.Minute)
		c.credit("a", 100)
		time.Sleep(10 * time.Second)
		assert.Equal(t, []any{4, time.Second}, []any{c.Threads(), c.Idle()})
		c.update(nil, read)
		time.Sleep(2 * time.Second)
		assert.Equal(t, []any{0, 13 * time.Second}, []any{c.Threads(), c.Idle()})
	})
}
