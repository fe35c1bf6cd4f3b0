// Package repair is a local search that passes through invalid states, for fleets on which capacity or rules bind and the cost has no slope.
//
// An attempt forces a change on a valid ledger: it places waiting instances, empties machines, or lowers a limit. It then minimizes
//
//	Σ weight · violation + move penalty · moves + the cost of CPU above the target
//
// over overloads in each round and at the end, interference rules, count limits and the budget of moves. At a local minimum the weights
// of what is violated rise, and all weights fade. An attempt that ends valid, and better, is kept. Any other is undone.
package repair

import (
	"context"
	"slices"

	"place/internal/budget"
	"place/internal/objective"
	"place/internal/params"
	"place/internal/random"
	"place/migrate"
	"place/model"
)

// Config is what every kind of run needs.
type Config struct {
	Params    *params.Repair
	Objective *objective.Objective
	// Budget counts steps that take about as long as the annealer's.
	Budget budget.Budget
	// Machines are those that may be used, best first.
	Machines []model.MachineID
	// KeepsHomes leaves alone the instances that stay home. That search is far smaller, and is often enough for a drain.
	KeepsHomes bool
}

// run is what the workers of one call share. Each changes only its own machines and their instances.
type run struct {
	Config
	ctx   context.Context // a run lasts for one call
	l     *migrate.Ledger
	rows  *rows
	sizes []float64 // by app

	machines []machine
	restsTo  []int64              // by instance: the iteration until which it may not move again
	siblings [][]model.InstanceID // by app, if there are count limits
}

func newRun(ctx context.Context, l *migrate.Ledger, c Config) *run {
	p := l.Problem
	r := &run{
		Config: c, ctx: ctx, l: l, rows: newRows(l, c.Objective, c.Params), sizes: p.AppShares(),
		machines: make([]machine, len(p.Machines)), restsTo: make([]int64, len(p.Instances)),
	}
	if len(p.Policy.Limits) > 0 {
		r.siblings = make([][]model.InstanceID, len(p.Apps))
		for i, inst := range p.Instances {
			r.siblings[inst.App] = append(r.siblings[inst.App], model.InstanceID(i))
		}
	}
	return r
}

func (r *run) app(i model.InstanceID) model.AppID { return r.l.Problem.Instances[i].App }

// onAllMachines is a worker that pays for each machine that it starts to use. It may use all, or as many of the best empty ones as max-machines leaves.
func (r *run) onAllMachines(stream *random.Stream) *worker {
	w := newWorker(r, r.l.Whole(stream), r.Budget, stream.Split())
	w.paysForMachines, w.excessWeight = true, r.Params.RequiredExcessWeight
	spare := r.l.MaxMachines.Cap(len(r.machines)) - r.l.MachinesUsed()
	w.setPartners(slices.DeleteFunc(slices.Clone(r.Machines), func(m model.MachineID) bool {
		if r.l.Count(m) > 0 {
			return false
		}
		spare--
		return spare < 0
	}))
	return w
}
