package jobs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
)

func first(t *testing.T, f *proptest.Flat) *jobs.Search {
	p, rules := &f.Problem, model.Semifinal()
	l := construct.Run(t.Context(), migrate.NewLedger(p, rules, kernel.Portable), p.MachineIDs(), &params.Default().Construct, new(random.New(1)))
	search, err := jobs.First(t.Context(), l, objective.New(p, rules), p.MachineIDs(), &params.Default().ListSchedule)
	require.NoError(t, err)
	return search
}

func schedule(t *testing.T, f *proptest.Flat) *jobs.Schedule {
	search := first(t, f)
	search.Improve(t.Context(), 2, 40, func() {})
	result := score.Check(&f.Problem, model.Semifinal(), &model.Plan{Batches: search.Best.Batches})
	require.Empty(t, result.Violations)
	require.InEpsilon(t, result.Cost.Total(), search.Best.Cost, 1e-4)
	return search.Best
}

func TestWaitsForTheValley(t *testing.T) {
	f := proptest.NewFlat()
	f.Instance(5, 1, f.Machine(10, 10))
	f.Apps[0].Demand[model.CPU][2] = model.One
	f.Machine(10, 10)
	f.Task(1, 4, 15)
	s := schedule(t, f)
	assert.Equal(t, []model.Batch{{Start: 30, Count: 4}}, s.Batches)
	assert.InDelta(t, 1, s.Cost, 1e-6)
}

func TestOpensAMachineOnlyWhenThatIsCheaper(t *testing.T) {
	for count, machines := range map[int]int{1: 1, 50: 2} {
		f := proptest.NewFlat()
		m := f.Machine(100, 100)
		for range 10 {
			f.Instance(5, 1, m)
		}
		f.Machine(100, 100)
		f.Task(1, count, 60)
		assert.Equal(t, machines, schedule(t, f).Machines)
	}
}

func TestFillsAMachineToCapacityInTurns(t *testing.T) {
	f := proptest.NewFlat()
	f.Instance(2, 1, f.Machine(10, 10))
	f.Task(8, 1, 12, f.Task(4, 8, 12))
	assert.Len(t, schedule(t, f).Batches, 5)
}

func TestStartsALargeTaskBeforeSmallOnesTakeItsRoom(t *testing.T) {
	f := proptest.NewFlat()
	f.Machine(10, 10)
	f.Task(1, 1, 50)
	f.Task(10, 1, 10)
	assert.Len(t, schedule(t, f).Batches, 2)
}

func TestFitsMemoryExactlyOnAMachineTooLargeForTheLanes(t *testing.T) {
	f := proptest.NewFlat()
	f.Instance(1, 1024, f.Machine(10, 1024))
	f.Apps[0].Demand[model.Memory][1] -= 333_333
	f.Task(1, 1, 15)
	f.Tasks[0].Memory = 333_333
	assert.Equal(t, []model.Batch{{Start: 15, Count: 1}}, schedule(t, f).Batches)
}

func TestTheFirstScheduleOfMemoryBoundJobsSparesMostMachines(t *testing.T) {
	f := proptest.NewFlat()
	for range 100 {
		f.Machine(10, 10)
	}
	f.Task(1, 1200, 5)
	f.Tasks[0].Memory = 2 * model.One
	assert.Less(t, first(t, f).Best.Machines, 40) // 20 would do
}

func TestAHugeCountMakesFewBatches(t *testing.T) {
	f := proptest.NewFlat()
	f.Instance(5, 1, f.Machine(500, 10))
	f.Task(0, 400_000_000, 60)
	f.Tasks[0].CPU = 1
	assert.Less(t, len(schedule(t, f).Batches), 10)
}

func TestSchedulesAJobThatFansOutAndIn(t *testing.T) {
	f := proptest.NewFlat()
	for range 40 {
		f.Instance(1, 1, f.Machine(20, 10))
	}
	root, middle := f.Task(1, 1, 2), []model.TaskID(nil)
	for k := range 2000 {
		middle = append(middle, f.Task(model.Amount(1+k%3), 1, 1+k%5, root))
	}
	f.Task(1, 1, 2, middle...)
	assert.InDelta(t, 40, schedule(t, f).Cost, 1e-3) // all fit under the CPU target
}
