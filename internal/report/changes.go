package report

import (
	"cmp"
	"slices"

	"place/model"
	"place/score"
)

// machineChanges is which machines the plan takes out of use, and into it.
type machineChanges struct {
	Freed, Opened int
	ParkingOnly   int    // in use neither before nor after, but instances park there
	On            []link // the opened and the parking-only machines
	Off           []offGroup
}

// offGroup is the machines that are empty for good once a round has ended.
type offGroup struct {
	Round    int // 0 for those that the plan never uses. A sequence is one round
	Machines []link
}

// link names something that the script can show.
type link struct {
	Index int
	Name  string
}

func compareMachines(p *model.Problem, plan *model.Plan, before, after *state) (c machineChanges) {
	lastLeft, where := make([]int, len(p.Machines)), slices.Clone(p.Instances)
	for _, move := range plan.InOrder() {
		if from := where[move.Instance].Home; from != model.NoMachine {
			lastLeft[from] = min(max(move.Round, 1), model.MaxRounds)
		}
		where[move.Instance].Home = move.To
	}
	var groups [model.MaxRounds + 1][]link
	for _, m := range p.MachineIDs() {
		machine := link{int(m), p.Machines[m].Name}
		switch was, is := before.InUse(m), after.InUse(m); {
		case is && !was:
			c.Opened, c.On = c.Opened+1, append(c.On, machine)
		case was && !is:
			c.Freed++
		case !is && lastLeft[m] > 0:
			c.ParkingOnly, c.On = c.ParkingOnly+1, append(c.On, machine)
		}
		if !after.InUse(m) && after.Eligible().Statuses[m] != model.Lost {
			groups[lastLeft[m]] = append(groups[lastLeft[m]], machine)
		}
	}
	for k := range groups {
		if round := (k + 1) % len(groups); len(groups[round]) > 0 { // the idle ones come last
			c.Off = append(c.Off, offGroup{round, groups[round]})
		}
	}
	return c
}

// disturbance sums up how the moves affect running instances. Placing an unplaced instance does not count.
type disturbance struct {
	Moved, Parked int
	Apps          int // of which an instance moves
	AllAtOnce     int // apps of several instances that all move in one round
	Most          []appDisturbance
}

type appDisturbance struct {
	link
	Running, Moved, Restarts int
	AtOnce                   int // the most instances that restart in one round
}

// mostDisturbed is how many apps are listed.
const mostDisturbed = 15

func measureDisturbance(p *model.Problem, rules model.RuleSet, after *score.Trace) (d disturbance) {
	apps, byRound := make([]appDisturbance, len(p.Apps)), make([][model.MaxRounds + 1]int, len(p.Apps))
	for i, inst := range p.Instances {
		app, route := &apps[inst.App], after.Route(model.InstanceID(i))
		if len(route) > 1 {
			d.Parked++
		}
		if inst.Home != model.NoMachine {
			app.Running++
			app.Moved += min(len(route), 1)
		} else if len(route) > 0 {
			route = route[1:]
		}
		app.Restarts += len(route)
		for _, move := range route {
			byRound[inst.App][move.Round]++
		}
	}
	for id := range apps {
		app := &apps[id]
		app.link, app.AtOnce = link{id, p.Apps[id].Name}, slices.Max(byRound[id][:])
		d.Moved += app.Moved
		if !rules.Sequential() && app.Running > 1 && app.AtOnce >= app.Running {
			d.AllAtOnce++
		}
	}
	apps = slices.DeleteFunc(apps, func(app appDisturbance) bool { return app.Restarts == 0 })
	slices.SortStableFunc(apps, func(a, b appDisturbance) int { return cmp.Or(b.Restarts-a.Restarts, a.Running-b.Running) })
	d.Apps, d.Most = len(apps), apps[:min(len(apps), mostDisturbed)]
	return d
}
