package split

import (
	"cmp"
	"slices"
	"time"

	"place/internal/router"
	"place/model"
)

// dealer is a router that sees the parts' mean loads over the day, and has a new snapshot after each job.
type dealer struct {
	*router.Router
	policy router.Policy
	pools  []router.Pool
}

// newDealer sees only the machines that suit an app.
func (s *splitter) newDealer(policy router.Policy, app *model.App, loads []router.Resources) *dealer {
	d := &dealer{router.New(len(s.parts), router.Ages{}), policy, make([]router.Pool, len(s.parts))}
	for _, m := range s.p.MachineIDs() {
		switch pool, machine := &d.pools[s.ofMachine[m]], &s.p.Machines[m]; {
		case s.takes(m, app):
			room := router.Resources{s.rules.TargetCPU * machine.Capacity[model.CPU].Float(), s.p.Usable(m, model.Memory).Float()}
			pool.Total, pool.Available = pool.Total.Plus(1, room), pool.Available.Plus(1, room).Plus(-1, loads[m])
		case machine.Status == model.Drained && app.Suits(m): // its instances need room on the others
			pool.Available = pool.Available.Plus(-1, loads[m])
		}
	}
	for k := range d.pools {
		d.take(k, router.Resources{})
	}
	return d
}

func (d *dealer) take(part int, size router.Resources) {
	d.pools[part].Available = d.pools[part].Available.Plus(-1, size)
	d.Update(part, &router.Snapshot{Pool: d.pools[part]})
}

// route gives the unplaced instances and the jobs their parts, the largest first.
func (s *splitter) route(policy router.Policy) {
	p := s.p
	sizes, loads := make([]router.Resources, len(p.Apps)), make([]router.Resources, len(p.Machines))
	for a, app := range p.Apps {
		for slot := range p.Slots {
			sizes[a] = sizes[a].Plus(1/float64(p.Slots), router.Resources{app.Demand[model.CPU][slot].Float(), app.Demand[model.Memory][slot].Float()})
		}
	}
	for _, inst := range p.Instances {
		if isPlaced(&inst) {
			loads[inst.Home] = loads[inst.Home].Plus(1, sizes[inst.App])
		}
	}
	together := make([]model.Limit, len(p.Apps))
	for _, rule := range p.Rules {
		if rule.A == rule.B {
			together[rule.A] = model.AtMost(rule.Allowed())
		}
	}
	all, choosy := s.newDealer(policy, &model.App{}, loads), map[*bool]*dealer{} // by list of allowed machines
	for _, a := range largestFirst(p.AppShares()) {
		app, members, held, d := &p.Apps[a], s.members[a], s.count(model.AppID(a)), all
		if sum(held) == len(members) {
			continue
		}
		if app.Allowed != nil {
			if choosy[&app.Allowed[0]] == nil {
				choosy[&app.Allowed[0]] = s.newDealer(policy, app, loads)
			}
			d = choosy[&app.Allowed[0]]
		}
		room := make([]int, len(s.parts))
		for k := range room {
			room[k] = s.roomIn(k, app, together[a], len(members))
		}
		for _, i := range members {
			if s.ofInst[i] != noPart {
				continue
			}
			s.ofInst[i] = d.send(sizes[a], func(k int) bool { return held[k] < room[k] })
			if held[s.ofInst[i]]++; d != all {
				all.take(s.ofInst[i], sizes[a])
			}
		}
	}
	s.routeJobs(all)
}

// send takes any part if none suits: that part then shows why it has no plan.
func (d *dealer) send(size router.Resources, suits func(part int) bool) int {
	choice, err := d.Route(d.policy, router.Job{Size: size, Suits: suits}, time.Time{})
	if err != nil {
		choice, _ = d.Route(d.policy, router.Job{Size: size}, time.Time{}) // if no part has an available machine, the first will do
	}
	d.take(choice.Cluster, size)
	return choice.Cluster
}

// largestFirst lists the indexes of some weights.
func largestFirst(weights []float64) []int {
	order := make([]int, len(weights))
	for k := range order {
		order[k] = k
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	return order
}

func (s *splitter) takes(m model.MachineID, app *model.App) bool {
	return s.p.Machines[m].Status == model.Available && app.Suits(m)
}

// roomIn is how many of an app a part could hold if it had nothing else, up to so many.
func (s *splitter) roomIn(k int, app *model.App, together model.Limit, most int) (room int) {
	var peaks [model.Resources]model.Amount
	for r, demand := range app.Demand {
		peaks[r] = slices.Max(demand)
	}
	for _, m := range s.machines[k] {
		if !s.takes(m, app) {
			continue
		}
		fit := together.Cap(most)
		for r, peak := range peaks {
			if peak > 0 {
				fit = min(fit, int(s.p.Usable(m, model.Resource(r))/peak))
			}
		}
		if room += fit; room >= most {
			return most
		}
	}
	return room
}

func (s *splitter) routeJobs(d *dealer) {
	p, jobs := s.p, s.p.Jobs()
	sizes, cores := make([]router.Resources, len(jobs)), make([]float64, len(jobs))
	for j, job := range jobs {
		for _, id := range job {
			task := &p.Tasks[id]
			sizes[j] = sizes[j].Plus(float64(task.Count)*float64(task.Minutes)/float64(p.Minutes()), router.Resources{task.CPU.Float(), task.Memory.Float()})
		}
		cores[j] = sizes[j][router.Cores]
	}
	for _, j := range largestFirst(cores) {
		k := d.send(sizes[j], func(k int) bool {
			return !slices.ContainsFunc(jobs[j], func(id model.TaskID) bool { return !s.canRun(k, &p.Tasks[id]) })
		})
		for _, id := range jobs[j] {
			s.ofTask[id] = k
		}
	}
}

func (s *splitter) canRun(k int, task *model.Task) bool {
	return slices.ContainsFunc(s.machines[k], func(m model.MachineID) bool {
		return s.p.Machines[m].Status == model.Available && task.CPU <= s.p.Usable(m, model.CPU) && task.Memory <= s.p.Usable(m, model.Memory)
	})
}
