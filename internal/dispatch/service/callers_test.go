package service

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"place/internal/dispatch"
)

func TestTheClientFurthestBehindIsDropped(t *testing.T) {
	s := &Scheduler{callers: map[dispatch.JobID]*caller{}}
	for job := range dispatch.JobID(2) {
		s.callers[job] = &caller{mailbox: newMailbox[*dispatch.Report](nil), dropped: make(chan struct{})}
	}
	r := dispatch.Report{Result: dispatch.Result{Output: strings.Repeat("x", dispatch.MaxText)}}
	for job, reports := range []int{3000, 2000} {
		for range reports {
			schedulerPort{s}.Report(dispatch.JobID(job), r)
		}
	}
	assert.Equal(t, []dispatch.JobID{1}, slices.Collect(maps.Keys(s.callers)))
	assert.Equal(t, s.callers[1].unsent, s.unsent)
}
