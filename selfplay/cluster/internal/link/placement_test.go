package link

import (
	"context"
	"testing"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
)

func TestPlacingGoesOnWhereATimeOutLeftIt(t *testing.T) {
	var notices []string
	l := &Link{Domain: "hub", storages: []jetstream.StorageType{jetstream.FileStorage}, notify: func(text string) { notices = append(notices, text) }}
	full, refused := &jetstream.APIError{ErrorCode: codeNoStorage}, Refusals{}
	var tried []int
	place := func(answers ...error) error {
		return l.Place(t.Context(), refused, func(p Placement) (err error) {
			tried, err, answers = append(tried, p.Replicas), answers[0], answers[1:]
			return err
		})
	}
	assert.ErrorIs(t, place(full, context.DeadlineExceeded), context.DeadlineExceeded)
	assert.NoError(t, place(nil))
	assert.True(t, Limited(place(full)))
	assert.NoError(t, place(nil))
	assert.Equal(t, []int{3, 1, 1, 1, 3}, tried)
	if assert.Len(t, notices, 1) {
		assert.Contains(t, notices[0], "Streams have 1 replica in files. For 3 replicas in files: raise the account's max_file")
	}
}
