package repack_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/budget"
	"place/internal/kernel"
	"place/internal/objective"
	"place/internal/params"
	"place/internal/proptest"
	"place/internal/random"
	"place/migrate"
	"place/model"
	"place/score"
	"place/solver/internal/construct"
	"place/solver/internal/jobs"
	"place/solver/internal/repack"
)

// gain requires a valid schedule whose cost repack knew, and returns how much cheaper it is than the list schedule.
func gain(ctx context.Context, t require.TestingT, p *model.Problem, k kernel.Kernel, config repack.Config) float64 {
	rules, stream, ended := model.Semifinal(), random.New(1), proptest.Ended(ctx)
	l := construct.Run(ended, migrate.NewLedger(p, rules, k), p.MachineIDs(), &params.Default().Construct, &stream)
	first, err := jobs.First(ended, l, objective.New(p, rules), p.MachineIDs(), &params.Default().ListSchedule)
	if len(l.Waiting()) > 0 || err != nil {
		return 0
	}
	s := repack.Run(ctx, first.Site, first.Best, config, &stream)
	verdict := score.Check(p, rules, &model.Plan{Moves: l.Moves(), Batches: s.Batches})
	require.Empty(t, verdict.Violations)
	require.Equal(t, verdict.Cost.Machines, s.Machines)
	require.InDelta(t, verdict.Cost.Total(), s.Cost, 1e-3*s.Cost)
	require.LessOrEqual(t, s.Cost, first.Best.Cost)
	return first.Best.Cost - s.Cost
}

func TestEveryScheduleIsValidAndCostsNoMore(t *testing.T) {
	improved, ctx := 0, t.Context()
	proptest.Check(t, func(t *rapid.T) {
		p := proptest.Fleet(t)
		if gain(ctx, t, p, rapid.SampledFrom(kernel.Supported()).Draw(t, "kernel"), repack.Config{
			Params: &params.Default().Repack, Budget: budget.Budget{Steps: rapid.SampledFrom([]int64{1, 10_000, 300_000}).Draw(t, "steps")},
			Threads: rapid.IntRange(1, 3).Draw(t, "threads"),
		}) > 1e-3 {
			improved++
		}
	})
	assert.Greater(t, improved, 10)
}

// tight has valleys of 7 cores, which the jobs nearly fill.
func tight() *proptest.Flat {
	f := proptest.NewFlat()
	for range 40 {
		f.Instance(13, 1, f.Machine(40, 10))
	}
	f.Task(4, 30, 20, f.Task(3, 60, 20))
	f.Task(2, 60, 30)
	f.Task(4, 50, 25)
	return f
}

func TestPacksCloserThanAListSchedule(t *testing.T) {
	assert.Positive(t, gain(t.Context(), t, &tight().Problem, kernel.Portable, repack.Config{Params: &params.Default().Repack, Budget: budget.Budget{Steps: 2_000_000}, Threads: 2}))
}

func TestStopsAtAnyTimeWithAWholeSchedule(t *testing.T) {
	for _, epochs := range []int{1, 5, 50} {
		ctx, cancel := context.WithCancel(t.Context())
		gain(ctx, t, &tight().Problem, kernel.Portable, repack.Config{Params: &params.Default().Repack, Budget: budget.Budget{Steps: 2_000_000}, Report: func(int64) {
			epochs--
			if epochs == 0 {
				cancel()
			}
		}})
		assert.Error(t, ctx.Err())
		cancel()
	}
}

func TestLeavesAHugeCountAlone(t *testing.T) {
	f := proptest.NewFlat()
	f.Task(1, 400_000_000, 60)
	assert.Zero(t, repack.Pieces(&f.Problem))
}
