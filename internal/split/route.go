package split

import (
	"cmp"
	"slices"
	"time"

	"place/internal/router"
	"place/model"
)

// partRouter routes work to parts as if they were clusters. It sees each part's mean load over the day, and updates the
// part's snapshot after each assignment.
type partRouter struct {
	*router.Router
	policy router.Policy
	pools  []router.Pool
}

// newPartRouter counts only the machines that are eligible for a class of instances.
func (s *splitter) newPartRouter(policy router.Policy, class model.Class, loads []router.Resources) *partRouter {
	pr := &partRouter{router.New(len(s.parts), router.Ages{}), policy, make([]router.Pool, len(s.parts))}
	for _, m := range s.p.MachineIDs() {
		switch pool, machine := &pr.pools[s.ofMachine[m]], &s.p.Machines[m]; {
		case s.takes(m, class):
			room := router.Resources{s.rules.TargetCPU * machine.Capacity[model.CPU].Float(), s.p.Usable(m, model.Memory).Float()}
			pool.Total, pool.Available = pool.Total.Plus(1, room), pool.Available.Plus(1, room).Plus(-1, loads[m])
		case s.eligible.Statuses[m] == model.Drained && s.suits(m, class): // its instances need room on the others
			pool.Available = pool.Available.Plus(-1, loads[m])
		}
	}
	for k := range pr.pools {
		pr.reserve(k, router.Resources{})
	}
	return pr
}

func (pr *partRouter) reserve(part int, size router.Resources) {
	pr.pools[part].Available = pr.pools[part].Available.Plus(-1, size)
	pr.Update(part, &router.Snapshot{Pool: pr.pools[part]})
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
	perMachine := make([]model.Limit, len(p.Apps))
	for _, rule := range p.Rules {
		if rule.A == rule.B {
			perMachine[rule.A] = model.AtMost(rule.Allowed())
		}
	}
	all := s.newPartRouter(policy, 0, loads)
	routers := map[model.Class]*partRouter{0: all}
	for _, a := range largestFirst(p.AppShares()) {
		members, held, rooms := s.members[a], s.count(model.AppID(a)), map[model.Class][]int{}
		for _, i := range members {
			if s.ofInst[i] != noPart {
				continue
			}
			class := s.eligible.Class(i)
			if routers[class] == nil {
				routers[class] = s.newPartRouter(policy, class, loads)
			}
			for k := len(rooms[class]); k < len(s.parts); k++ {
				rooms[class] = append(rooms[class], s.roomIn(k, &p.Apps[a], class, perMachine[a], len(members)))
			}
			s.ofInst[i] = routers[class].assign(sizes[a], func(k int) bool { return held[k] < rooms[class][k] })
			held[s.ofInst[i]]++
			if class != 0 {
				all.reserve(s.ofInst[i], sizes[a])
			}
		}
	}
	s.routeJobs(all)
}

// assign chooses a suitable part and reserves size in it. If none suits, it chooses among all parts, and the chosen one
// later reports why it has no plan.
func (pr *partRouter) assign(size router.Resources, suits func(part int) bool) int {
	choice, err := pr.Route(pr.policy, router.Job{Size: size, Suits: suits}, time.Time{})
	if err != nil {
		choice, _ = pr.Route(pr.policy, router.Job{Size: size}, time.Time{}) // if no part has an available machine, the first will do
	}
	pr.reserve(choice.Cluster, size)
	return choice.Cluster
}

// largestFirst returns the indexes of weights, by descending weight.
func largestFirst(weights []float64) []int {
	order := make([]int, len(weights))
	for k := range order {
		order[k] = k
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	return order
}

// takes reports whether an unplaced instance of a class may start on m.
func (s *splitter) takes(m model.MachineID, class model.Class) bool {
	return s.eligible.Against(class, model.NoMachine, m) == nil
}

// suits is takes, whatever the machine's status.
func (s *splitter) suits(m model.MachineID, class model.Class) bool {
	return !slices.ContainsFunc(s.eligible.Rules(class), func(rule *model.Eligibility) bool { return !rule.Everything && rule.Forbids(model.NoMachine, m) })
}

// roomIn is how many instances of app part k could hold if it were empty, capped at most. perMachine limits them on one
// machine.
func (s *splitter) roomIn(k int, app *model.App, class model.Class, perMachine model.Limit, most int) (room int) {
	peaks := make([]model.Amount, len(app.Demand))
	for r, demand := range app.Demand {
		peaks[r] = slices.Max(demand)
	}
	for _, m := range s.machines[k] {
		if !s.takes(m, class) {
			continue
		}
		fit := perMachine.Cap(most)
		for r, peak := range peaks {
			if peak > 0 {
				fit = min(fit, int(s.p.Usable(m, model.Resource(r))/peak))
			}
		}
		room += fit
		if room >= most {
			return most
		}
	}
	return room
}

func (s *splitter) routeJobs(pr *partRouter) {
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
		k := pr.assign(sizes[j], func(k int) bool {
			return !slices.ContainsFunc(jobs[j], func(id model.TaskID) bool { return !s.canRun(k, &p.Tasks[id]) })
		})
		for _, id := range jobs[j] {
			s.ofTask[id] = k
		}
	}
}

func (s *splitter) canRun(k int, task *model.Task) bool {
	return slices.ContainsFunc(s.machines[k], func(m model.MachineID) bool {
		return s.eligible.Open(m) && task.CPU <= s.p.Usable(m, model.CPU) && task.Memory <= s.p.Usable(m, model.Memory)
	})
}
