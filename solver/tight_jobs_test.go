package solver_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/proptest"
	"place/model"
	"place/solver"
)

// tightJobs describes a fleet that has a schedule by construction: each machine's day is cut into rectangles, which become tasks.
type tightJobs struct {
	machines, cuts int     // cuts are for each machine
	full           float64 // the share of the tight resources that is in use
	cpu, memory    bool    // which are tight
	spareTime      bool    // what is not in use is the end of the day, rather than a part of each piece's size
	edges          bool    // tasks may wait for ones that end before they start
	multiPiece     bool
	curves         bool // some rectangles go to the machine's instance
}

// rectangle is a part of a machine's day. Its size is in 48ths of the room that is there for jobs.
type rectangle struct {
	from, to int
	size     [2]int
}

func (c tightJobs) fleet(seed uint64) *model.Problem {
	const slots, slotMinutes, parts = 98, 15, 48
	rng := rand.New(rand.NewPCG(seed, 0))
	p := &model.Problem{Slots: slots, SlotMinutes: slotMinutes, Dimensions: []model.Dimension{{Name: "cpu", Points: slots}, {Name: "memory", Points: slots}}}
	day := p.Minutes()
	if c.spareTime {
		day = int(c.full * float64(day))
	}
	amount := func(r model.Resource, size int) model.Amount {
		share := 1.0
		if !c.spareTime {
			share -= 2 * (1 - c.full) * rng.Float64()
		}
		if tight := []bool{c.cpu, c.memory}; !tight[r] {
			share *= 0.2 + 0.4*rng.Float64()
		}
		return model.Amount(100*share*float64(size)) * model.One / 100
	}
	var ends []int // by task
	for m := range c.machines {
		online := [][]model.Amount{slices.Repeat([]model.Amount{16 * model.One}, slots), slices.Repeat([]model.Amount{16 * model.One}, slots)}
		for _, r := range c.cut(rng, &rectangle{to: day, size: [2]int{parts, parts}}) {
			if c.curves && rng.IntN(5) == 0 {
				for slot := (r.from + slotMinutes - 1) / slotMinutes; slot < r.to/slotMinutes; slot++ {
					online[model.CPU][slot] += amount(model.CPU, r.size[model.CPU])
					online[model.Memory][slot] += amount(model.Memory, r.size[model.Memory])
				}
				continue
			}
			task := model.Task{Name: fmt.Sprint("t", len(p.Tasks)), Count: 1, Minutes: r.to - r.from}
			if count := 1 << rng.IntN(3); c.multiPiece && r.size[0]%count == 0 && r.size[1]%count == 0 {
				task.Count = count
			}
			task.CPU, task.Memory = amount(model.CPU, r.size[model.CPU]/task.Count), amount(model.Memory, r.size[model.Memory]/task.Count)
			for back := 1; c.edges && back <= min(len(ends), 3); back++ {
				if id := len(ends) - back; ends[id] <= r.from && rng.IntN(back+1) == 0 {
					task.After = append(task.After, model.TaskID(id))
				}
			}
			p.Tasks, ends = append(p.Tasks, task), append(ends, r.to)
		}
		p.Machines = append(p.Machines, model.Machine{Name: fmt.Sprint("m", m), Capacity: []model.Amount{(16 + parts) * model.One, (16 + parts) * model.One}, Price: model.One})
		p.Apps = append(p.Apps, model.App{Name: fmt.Sprint("a", m), Demand: online})
		p.Instances = append(p.Instances, model.Instance{Name: fmt.Sprint("i", m), App: model.AppID(m), Home: model.MachineID(m)})
	}
	return p
}

// cut makes guillotine cuts, across time or across size. Each cuts the larger of two rectangles.
func (c tightJobs) cut(rng *rand.Rand, whole *rectangle) []rectangle {
	all := []rectangle{*whole}
	area := func(k int) int { return (all[k].to - all[k].from) * (all[k].size[0] + all[k].size[1]) }
	for len(all) <= c.cuts {
		k := rng.IntN(len(all))
		if other := rng.IntN(len(all)); area(other) > area(k) {
			k = other
		}
		first, second := all[k], all[k]
		if minutes := first.to - first.from; rng.IntN(2) == 0 && minutes >= 20 {
			first.to = first.from + 10 + rng.IntN(minutes-19)
			second.from = first.to
		} else if min(first.size[0], first.size[1]) >= 4 {
			share := rng.Float64()
			for r, size := range first.size { // the two resources are cut at about the same share, in even sizes
				first.size[r] = 2 + 2*int((0.7*share+0.3*rng.Float64())*float64(size/2-1))
				second.size[r] = size - first.size[r]
			}
		} else {
			continue
		}
		all = slices.Replace(all, k, k+1, first, second)
	}
	return all
}

// drawTightJobs draws all but the size and the fill.
func drawTightJobs(seed uint64, machines, cuts int, full float64) tightJobs {
	rng := rand.New(rand.NewPCG(seed, 1))
	slack, coin := rng.IntN(3), func() bool { return rng.IntN(2) == 0 }
	return tightJobs{machines, cuts, full, slack != 0, slack != 1, coin(), coin(), coin(), coin()}
}

func TestFitsJobsThatHaveAScheduleByConstruction(t *testing.T) {
	for seed := range uint64(24) {
		c := drawTightJobs(seed, 2+int(seed%3), 8, 0.92)
		t.Run(fmt.Sprint(seed, c), func(t *testing.T) {
			p := c.fleet(seed)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			solve(ctx, t, p, model.Semifinal(), solver.Options{Steps: 20_000_000, Threads: 1, Progress: func(progress solver.Progress) {
				if progress.Phase == solver.Repacking { // there is a schedule by then
					cancel()
				}
			}})
		})
	}
}

// tooTightForAListSchedule has three machines, and jobs that need the repair.
func tooTightForAListSchedule() *model.Problem {
	return tightJobs{machines: 3, cuts: 8, full: 0.95, cpu: true, spareTime: true, edges: true, multiPiece: true}.fleet(1)
}

func TestTightJobsKeepToThePolicy(t *testing.T) {
	for _, policy := range []string{"cordon = ['spare']", "max-machines = 3"} {
		p := tooTightForAListSchedule()
		for m := range p.Machines {
			p.Machines[m].Capacity = []model.Amount{80 * model.One, 80 * model.One}
		}
		p.Machines = append(p.Machines, model.Machine{Name: "spare", Capacity: p.Machines[0].Capacity, Price: model.One})
		p, rules := proptest.Under(t, p, model.Semifinal(), "cpu-ceiling = '80%'\nmemory-ceiling = '80%'\n"+policy)
		assert.Equal(t, 3, solve(t.Context(), t, p, rules, solver.Options{Steps: 1_000_000, Threads: 1}).Cost.Machines)
	}
}

func TestTightJobsRepeatExactly(t *testing.T) {
	plan := func() *model.Plan {
		result, err := solver.Solve(t.Context(), tooTightForAListSchedule(), model.Semifinal(), solver.Options{Steps: 1_000_000, Threads: 2})
		require.NoError(t, err)
		return result.Plan
	}
	first, second := plan(), plan()
	assert.Equal(t, first, second)
}

// threeLongPieces has no schedule, and no quick proof of that: each machine has the time for only one.
func threeLongPieces() *model.Problem {
	f := proptest.NewFlat()
	f.Instance(1, 1, f.Machine(10, 10))
	f.Machine(10, 10)
	f.Task(6, 3, 35)
	return &f.Problem
}

func TestGivesUpOnTheJobsOnlyWhenTheStepsAreSpent(t *testing.T) {
	const steps = 30_000_000
	var made int64
	_, err := solver.Solve(t.Context(), threeLongPieces(), model.Semifinal(), solver.Options{Steps: steps, Threads: 1, Progress: func(progress solver.Progress) { made = progress.Steps }})
	assert.ErrorContains(t, err, "no valid plan was found")
	assert.Greater(t, made, int64(0.99*steps))
}

func TestTheSearchForRoomEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var made int64
	_, err := solver.Solve(ctx, threeLongPieces(), model.Semifinal(), solver.Options{Steps: 1 << 50, Threads: 1, Progress: func(progress solver.Progress) {
		made = progress.Steps
		if made > 500_000 {
			cancel()
		}
	}})
	assert.ErrorContains(t, err, "no valid plan was found")
	assert.Less(t, made, int64(5_000_000))
}

func TestProvesThatTheJobsHaveNoRoom(t *testing.T) {
	for _, c := range []struct {
		want, policy string
		add          func(f *proptest.Flat)
	}{
		{"task t0 needs 9 cpu, and no machine that may run jobs has that", "pinned-instances = ['i0']\ncordon = ['m1']", func(f *proptest.Flat) { f.Task(9, 1, 1) }},
		{"run for 125 minutes in all, but the machines can hold only 2 at once", "", func(f *proptest.Flat) { f.Task(6, 4, 25); f.Task(7, 1, 25) }},
		{"the jobs need 9 cpu on average, and the instances and the policy leave them at most 8", "max-machines = 1", func(f *proptest.Flat) { f.Task(1, 18, 30) }},
		{"must be running in minute 20 to end in time need 19 cpu", "", func(f *proptest.Flat) { f.Task(1, 19, 40) }},
	} {
		f := proptest.NewFlat()
		f.Instance(2, 1, f.Machine(10, 10))
		f.Machine(10, 10)
		c.add(f)
		err := solver.Precheck(proptest.Under(t, &f.Problem, model.Semifinal(), c.policy))
		assert.ErrorContains(t, err, "no valid plan exists")
		assert.ErrorContains(t, err, c.want)
	}
}

func TestProvesNothingAgainstJobsThatFillTheMachinesExactly(t *testing.T) {
	for seed := range uint64(200) {
		p := drawTightJobs(seed, 1+int(seed%3), int(seed%7), 1).fleet(seed)
		require.NoError(t, solver.Precheck(proptest.Under(t, p, model.Semifinal(), "pinned-instances = ['i*']")))
	}
}
