package simulate

import (
	"math/rand/v2"
	"slices"
	"time"

	"place/internal/router"
	"place/model"
)

// dag is one of a data set's jobs.
type dag struct {
	tasks []model.Task // their After fields index this slice
	// alone is its duration if it never waits, and size the mean of what it holds during that time.
	alone time.Duration
	size  router.Resources
}

func dagsOf(p *model.Problem) (dags []*dag) {
	before, _ := p.Chains()
	for _, ids := range p.Jobs() {
		d, minutes := &dag{tasks: p.TasksOf(ids)}, 0
		for k, task := range d.tasks {
			minutes = max(minutes, before[ids[k]]+task.Minutes)
			d.size = d.size.Plus(float64(task.Count)*float64(task.Minutes), router.Resources{task.CPU.Float(), task.Memory.Float()})
		}
		d.alone, d.size = time.Duration(minutes)*time.Minute, d.size.Times(1/float64(minutes))
		dags = append(dags, d)
	}
	return dags
}

// job is one arrival of a dag.
type job struct {
	*dag
	queue        int
	arrival, end time.Duration
}

func (j *job) stages() []*stage {
	stages := make([]*stage, len(j.tasks))
	for k := range j.tasks {
		task := &j.tasks[k]
		stages[k] = &stage{Task: task, job: j, waitsFor: len(task.After), unstarted: task.Count, undone: task.Count}
		for _, earlier := range task.After {
			stages[earlier].next = append(stages[earlier].next, stages[k])
		}
	}
	return stages
}

// arrivals go through the dags again and again, each time in a new order. Bursts come at random, and have geometric sizes.
func (o *Options) arrivals(dags []*dag) []job {
	r, jobs, order := rand.New(rand.NewPCG(o.Seed, 0)), make([]job, o.Jobs), slices.Clone(dags)
	times, now := make([]float64, o.Jobs), 0.0
	for k := range jobs {
		if k%len(order) == 0 {
			r.Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
		}
		if r.Float64()*o.Burst < 1 {
			now += r.ExpFloat64()
		}
		jobs[k], times[k] = job{dag: order[k%len(order)], queue: r.IntN(o.Queues)}, now
	}
	// The times are stretched to the exact rate: near full load, a chance 3% more would double the delays.
	stretch := float64(o.Jobs) / o.PerDay * float64(day) / (now + r.ExpFloat64())
	for k := range jobs {
		jobs[k].arrival = time.Duration(times[k] * stretch)
	}
	return jobs
}
