package construct

import (
	"cmp"
	"context"
	"math"
	"slices"

	"place/internal/kernel"
	"place/internal/objective"
	"place/internal/params"
	"place/internal/random"
	"place/migrate"
	"place/model"
)

// RepairBreaches reduces the breaches of ceilings and spreads that l has from its start, the worst first, as far as the
// policy allows. It stops early at the end of ctx, or after about `steps` trials of a shift. l never allows a repaired breach again.
func RepairBreaches(ctx context.Context, l *migrate.Ledger, o *objective.Objective, order []model.MachineID, steps int64, tunables *params.Construct, stream *random.Stream) {
	for repaired := true; repaired && l.Breaches() > 0; {
		l.Ratchet()
		rp := &repairer{seeder: newSeeder(l, slices.DeleteFunc(slices.Clone(order), l.Tolerates), tunables, stream), objective: o, noRoom: map[model.AppID]bool{}, steps: steps}
		rp.shard.Parks = 0
		repaired = rp.repairCeilings(ctx, order)
		repaired = rp.repairSpreads(ctx) || repaired
		steps = rp.steps
	}
}

// repairer makes one pass over the breaches. Its order has only the machines within their ceilings, since no other may receive instances.
type repairer struct {
	*seeder
	objective *objective.Objective
	noRoom    map[model.AppID]bool
	steps     int64              // the remaining budget
	others    []migrate.Resident // scratch
}

func (rp *repairer) hasBudget(ctx context.Context) bool { return rp.steps > 0 && ctx.Err() == nil }

// shift moves an instance to the first of the wanted machines that can take it.
func (rp *repairer) shift(i model.InstanceID, wanted func(model.MachineID) bool) bool {
	return rp.firstFit(i, func(to model.MachineID) bool {
		rp.steps--
		return wanted(to)
	})
}

func (rp *repairer) repairCeilings(ctx context.Context, machines []model.MachineID) (repaired bool) {
	var breached []model.MachineID
	over, cost := make([]float64, len(rp.l.Problem.Machines)), make([]float64, len(rp.l.Problem.Machines))
	for _, machine := range machines {
		if rp.l.Tolerates(machine) && rp.hasBudget(ctx) {
			breached = append(breached, machine)
			over[machine], cost[machine] = math.Ceil(rp.loadsOf(machine).over(nil, nil)/rp.params.Grade), rp.excess(machine, rp.l.Load(machine, model.CPU), nil)
		}
	}
	slices.SortStableFunc(breached, func(a, b model.MachineID) int {
		return cmp.Or(cmp.Compare(over[b], over[a]), cmp.Compare(cost[b], cost[a]))
	})
	for _, machine := range breached {
		for rp.hasBudget(ctx) && rp.relieve(machine) {
			repaired = true
		}
	}
	return repaired
}

// relieve moves one instance off a machine that is above its ceilings, and reports whether it could.
// It prefers the instance that leaves the fewest further moves to make, and then the one that saves most cost.
func (rp *repairer) relieve(machine model.MachineID) bool {
	loads, cpu := rp.loadsOf(machine), rp.l.Load(machine, model.CPU)
	now, mostHelp := loads.over(nil, nil), 0.0
	left, cost := map[model.AppID]float64{}, map[model.AppID]float64{}
	residents := slices.DeleteFunc(rp.l.Residents(nil, machine), func(r migrate.Resident) bool {
		app := &rp.l.Problem.Apps[r.App]
		left[r.App], cost[r.App] = loads.over(app, nil), rp.excess(machine, cpu, app)
		mostHelp = max(mostHelp, now-left[r.App])
		return left[r.App] >= now || !rp.mayMove(r.Instance)
	})
	moves := func(r migrate.Resident) int { return int(math.Ceil(left[r.App]/mostHelp)) - rp.l.MovesOf(r.Instance) }
	slices.SortStableFunc(residents, func(a, b migrate.Resident) int {
		return cmp.Or(moves(a)-moves(b), cmp.Compare(cost[a.App], cost[b.App]), cmp.Compare(rp.sizes[a.App], rp.sizes[b.App]))
	})
	for _, r := range residents {
		if rp.noRoom[r.App] {
			continue
		}
		if rp.shift(r.Instance, func(model.MachineID) bool { return true }) {
			return true
		}
		rp.noRoom[r.App] = true
	}
	return slices.ContainsFunc(residents, func(r migrate.Resident) bool { return rp.swap(r, machine, loads, now) })
}

// excess is proportional to the excess cost of a machine with this CPU load, less one instance of app if that is not nil.
func (rp *repairer) excess(machine model.MachineID, cpu []model.Amount, app *model.App) (sum float64) {
	for slot, load := range cpu {
		if app != nil {
			load -= app.Demand[model.CPU][slot]
		}
		sum += rp.objective.Excess(float64(load) / float64(rp.l.Problem.Machines[machine].Capacity[model.CPU]))
	}
	return sum * rp.objective.Weight(rp.objective.Price(machine), rp.l.Count(machine))
}

func (rp *repairer) mayMove(i model.InstanceID) bool {
	return !rp.l.Fixed(i) && rp.l.MaxMoves.Allows(rp.l.MoveCount()+1-rp.l.MovesOf(i))
}

// swap exchanges r for an instance of another machine, if that brings the breach of `from` below its size now.
func (rp *repairer) swap(r migrate.Resident, from model.MachineID, loads loads, now float64) bool {
	if len(rp.order) == 0 {
		return false
	}
	apps, first := rp.l.Problem.Apps, rp.random.Below(len(rp.order))
	for k := range min(rp.params.SwapPartners, len(rp.order)) {
		to := rp.order[(first+k)%len(rp.order)]
		rp.others = rp.l.Residents(rp.others[:0], to)
		for _, other := range rp.others {
			rp.steps -= rp.params.StepsPerSwap
			if !rp.l.MayTrade(from, to, &kernel.Exchange{0: rp.l.Table.Row(r.App), 2: rp.l.Table.Row(other.App)}) || loads.over(&apps[r.App], &apps[other.App]) >= now {
				continue
			}
			if rp.shard.Move(migrate.Transfer{Instance: r.Instance, To: to}, migrate.Transfer{Instance: other.Instance, To: from}) {
				return true
			}
		}
	}
	return false
}

func (rp *repairer) repairSpreads(ctx context.Context) (repaired bool) {
	stuck := map[model.AppID]bool{}
	for k := range rp.l.Problem.Instances {
		i := model.InstanceID(k)
		now := rp.l.Crowding(i, rp.l.Route(i).To)
		if now == 0 || stuck[rp.app(i)] || !rp.mayMove(i) || !rp.hasBudget(ctx) {
			continue
		}
		moved := rp.shift(i, func(to model.MachineID) bool { return rp.l.Crowding(i, to) < now })
		repaired, stuck[rp.app(i)] = repaired || moved, !moved && len(rp.order) > rp.params.SwapPartners
	}
	return repaired
}

// loads is by how much a machine is above its ceilings in each slot, for the resources that have one.
type loads struct {
	machine *model.Machine
	above   [][]model.Amount
}

func (rp *repairer) loadsOf(machine model.MachineID) loads {
	p := rp.l.Problem
	loads := loads{machine: &p.Machines[machine], above: make([][]model.Amount, p.Resources())}
	for r := range p.Resources() {
		if p.Dimensions[r].Ceiling > 0 {
			loads.above[r] = rp.l.Load(machine, r)
			for slot := range loads.above[r] {
				loads.above[r][slot] -= p.Usable(machine, r)
			}
		}
	}
	return loads
}

// over is the size of the breach, Σ over resources of (peak − ceiling)⁺ / capacity, after
// removing one instance of `without` and adding one of `with`. Either may be nil.
func (l loads) over(without, with *model.App) (share float64) {
	for r, above := range l.above {
		var peak model.Amount
		for slot, amount := range above {
			if without != nil {
				amount -= without.Demand[r][slot]
			}
			if with != nil {
				amount += with.Demand[r][slot]
			}
			peak = max(peak, amount)
		}
		share += float64(peak) / float64(max(l.machine.Capacity[r], 1))
	}
	return share
}
