package explain

import (
	"slices"

	"place/model"
)

// Instance explains what the plan does with an instance.
type Instance struct {
	Journey
	// Staying is the plan with the instance left on its starting machine. It is nil unless the instance is placed at the start
	// and moves. Its CostChange is what the move saves.
	Staying *Alternative `json:"staying,omitempty"`
	// Direct is the plan with one move in place of several, if it parks on the way to another machine.
	Direct *Alternative `json:"direct,omitempty"`
	// To is the plan with the instance on a machine that was asked about.
	To *Alternative `json:"to,omitempty"`
}

// Journey is an instance's first and last machine, and the moves between them.
type Journey struct {
	ID     string `json:"id"`
	App    string `json:"app"`
	Pinned bool   `json:"pinned,omitempty"`
	Start  string `json:"start"` // empty if it is unplaced
	End    string `json:"end"`
	Route  []Hop  `json:"route"`
}

// Hop is one move.
type Hop struct {
	Round int    `json:"round,omitempty"`
	Line  int    `json:"line,omitempty"`
	To    string `json:"to"`
}

// Alternative is the plan with an instance sent straight to a machine.
type Alternative struct {
	Machine string `json:"machine"`
	// Opens reports that the plan does not use this machine. Closes reports that the machine on which the plan puts the instance
	// would be left empty.
	Opens  bool `json:"opens,omitempty"`
	Closes bool `json:"closes,omitempty"`
	*Trial
}

// Instance gives an instance's route, what its move saves, and why it parks on the way.
func (e *Explainer) Instance(i model.InstanceID) *Instance {
	about, home := &Instance{Journey: e.journey(i)}, e.p.Instances[i].Home
	if len(about.Route) > 0 && home != model.NoMachine {
		about.Staying = e.Elsewhere(i, home)
	}
	if end := e.after.End(i); len(about.Route) > 1 && end != home {
		about.Direct = e.Elsewhere(i, end)
	}
	return about
}

// Elsewhere tries the plan with an instance on another machine.
func (e *Explainer) Elsewhere(i model.InstanceID, m model.MachineID) *Alternative {
	end := e.after.End(i)
	return &Alternative{
		Machine: e.machineName(m), Opens: !e.after.InUse(m), Closes: m != end && len(e.after.Held(end))+len(e.after.Batches(end)) == 1,
		Trial: e.try(change{[]model.Move{{Instance: i, To: m}}, e.plan.Batches}),
	}
}

func (e *Explainer) journey(i model.InstanceID) Journey {
	inst := &e.p.Instances[i]
	j := Journey{
		ID: inst.Name, App: e.p.Apps[inst.App].Name, Pinned: e.after.Eligible().Pinned(i),
		Start: e.machineName(inst.Home), End: e.machineName(e.after.End(i)), Route: []Hop{},
	}
	for _, move := range e.after.Route(i) {
		j.Route = append(j.Route, Hop{move.Round, move.Line, e.machineName(move.To)})
	}
	return j
}

// journeys lists the Journey of each instance for which keep is true.
func (e *Explainer) journeys(keep func(model.InstanceID) bool) []Journey {
	list := []Journey{}
	for k := range e.p.Instances {
		if i := model.InstanceID(k); keep(i) {
			list = append(list, e.journey(i))
		}
	}
	return list
}

// App explains what the plan does with an app's instances.
type App struct {
	ID        string                  `json:"id"`
	Peak      map[string]model.Amount `json:"peak"` // of one instance, by resource
	Instances []Journey               `json:"instances"`
}

// App gives an app's peak demand and the routes of its instances.
func (e *Explainer) App(id model.AppID) *App {
	app := &App{ID: e.p.Apps[id].Name, Peak: map[string]model.Amount{}}
	for _, r := range e.resources {
		app.Peak[e.p.Dimensions[r].Name] = slices.Max(e.p.Apps[id].Demand[r])
	}
	app.Instances = e.journeys(func(i model.InstanceID) bool { return e.p.Instances[i].App == id })
	return app
}
