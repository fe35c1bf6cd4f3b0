package construct

import (
	"cmp"
	"context"
	"math"
	"slices"

	"place/internal/kernel"
	"place/internal/random"
	"place/migrate"
	"place/model"
)

const (
	// swapPartners is how many machines are asked to trade an instance, if none can simply take it.
	swapPartners = 32
	// stepsPerSwap is how many trials of a shift take as long as one of a swap.
	stepsPerSwap = 5
	// Breaches are graded by this share of a machine. Within a grade, the dearest machines are mended first.
	grade = 0.101
)

// RepairBreaches relieves the breaches of ceilings and spreads that l has from its start, the worst first, as far as the policy
// allows. It ends sooner with ctx, or after about the given steps, each the trial of a shift. What it has mended, l does not allow again.
func RepairBreaches(ctx context.Context, l *migrate.Ledger, rules model.RuleSet, order []model.MachineID, steps int64, stream *random.Stream) {
	for mended := true; mended && l.Breaches() > 0; {
		l.Ratchet()
		m := &mender{seeder: newSeeder(l, slices.DeleteFunc(slices.Clone(order), l.Tolerates), stream), rules: rules, noRoom: map[model.AppID]bool{}, steps: steps}
		m.shard.Parks = 0
		mended = m.mendCeilings(ctx, order)
		mended = m.mendSpreads(ctx) || mended
		steps = m.steps
	}
}

// mender makes one pass. Its order has only the machines that are within their ceilings, since no other may receive.
type mender struct {
	*seeder
	rules  model.RuleSet
	noRoom map[model.AppID]bool
	steps  int64              // that are left
	others []migrate.Resident // scratch
}

func (m *mender) hasBudget(ctx context.Context) bool { return m.steps > 0 && ctx.Err() == nil }

// shift moves an instance to the first of the wanted machines that can take it.
func (m *mender) shift(i model.InstanceID, wanted func(model.MachineID) bool) bool {
	return m.firstFit(i, func(to model.MachineID) bool {
		m.steps--
		return wanted(to)
	})
}

func (m *mender) mendCeilings(ctx context.Context, machines []model.MachineID) (mended bool) {
	var breached []model.MachineID
	over, cost := make([]float64, len(m.l.Problem.Machines)), make([]float64, len(m.l.Problem.Machines))
	for _, machine := range machines {
		if m.l.Tolerates(machine) && m.hasBudget(ctx) {
			breached = append(breached, machine)
			over[machine], cost[machine] = math.Ceil(m.loadsOf(machine).over(nil, nil)/grade), m.excess(machine, m.l.Load(machine, model.CPU), nil)
		}
	}
	slices.SortStableFunc(breached, func(a, b model.MachineID) int {
		return cmp.Or(cmp.Compare(over[b], over[a]), cmp.Compare(cost[b], cost[a]))
	})
	for _, machine := range breached {
		for m.hasBudget(ctx) && m.relieve(machine) {
			mended = true
		}
	}
	return mended
}

// relieve takes an instance off a machine. Of those after which it needs the fewest more moves, it takes the one that saves most.
func (m *mender) relieve(machine model.MachineID) bool {
	loads, cpu := m.loadsOf(machine), m.l.Load(machine, model.CPU)
	now, mostHelp := loads.over(nil, nil), 0.0
	left, cost := map[model.AppID]float64{}, map[model.AppID]float64{}
	residents := slices.DeleteFunc(m.l.Residents(nil, machine), func(r migrate.Resident) bool {
		app := &m.l.Problem.Apps[r.App]
		left[r.App], cost[r.App] = loads.over(app, nil), m.excess(machine, cpu, app)
		mostHelp = max(mostHelp, now-left[r.App])
		return left[r.App] >= now || !m.mayMove(r.Instance)
	})
	moves := func(r migrate.Resident) int { return int(math.Ceil(left[r.App]/mostHelp)) - m.l.MovesOf(r.Instance) }
	slices.SortStableFunc(residents, func(a, b migrate.Resident) int {
		return cmp.Or(moves(a)-moves(b), cmp.Compare(cost[a.App], cost[b.App]), cmp.Compare(m.sizes[a.App], m.sizes[b.App]))
	})
	for _, r := range residents {
		if !m.noRoom[r.App] && m.shift(r.Instance, func(model.MachineID) bool { return true }) {
			return true
		}
		m.noRoom[r.App] = true
	}
	return slices.ContainsFunc(residents, func(r migrate.Resident) bool { return m.swap(r, machine, loads, now) })
}

// excess is in proportion to what a machine with this CPU load pays, without one instance of app if that is not nil.
func (m *mender) excess(machine model.MachineID, cpu []model.Amount, app *model.App) (sum float64) {
	for slot, load := range cpu {
		if app != nil {
			load -= app.Demand[model.CPU][slot]
		}
		sum += m.rules.Excess(float64(load) / float64(m.l.Problem.Machines[machine].Capacity[model.CPU]))
	}
	return sum * m.rules.Weight(m.l.Count(machine))
}

func (m *mender) mayMove(i model.InstanceID) bool {
	return !m.l.Fixed(i) && m.l.MaxMoves.Allows(m.l.MoveCount()+1-m.l.MovesOf(i))
}

func (m *mender) swap(r migrate.Resident, from model.MachineID, loads loads, now float64) bool {
	if len(m.order) == 0 {
		return false
	}
	apps, first := m.l.Problem.Apps, m.random.Below(len(m.order))
	for k := range min(swapPartners, len(m.order)) {
		to := m.order[(first+k)%len(m.order)]
		m.others = m.l.Residents(m.others[:0], to)
		for _, other := range m.others {
			m.steps -= stepsPerSwap
			if m.l.MayTrade(from, to, &kernel.Exchange{0: m.l.Table.Row(r.App), 2: m.l.Table.Row(other.App)}) &&
				loads.over(&apps[r.App], &apps[other.App]) < now &&
				m.shard.Move(migrate.Transfer{Instance: r.Instance, To: to}, migrate.Transfer{Instance: other.Instance, To: from}) {
				return true
			}
		}
	}
	return false
}

func (m *mender) mendSpreads(ctx context.Context) (mended bool) {
	stuck := map[model.AppID]bool{}
	for k := range m.l.Problem.Instances {
		i := model.InstanceID(k)
		now := m.l.Crowding(i, m.l.Route(i).To)
		if now == 0 || stuck[m.app(i)] || !m.mayMove(i) || !m.hasBudget(ctx) {
			continue
		}
		moved := m.shift(i, func(to model.MachineID) bool { return m.l.Crowding(i, to) < now })
		mended, stuck[m.app(i)] = mended || moved, !moved && len(m.order) > swapPartners
	}
	return mended
}

// loads is by how much a machine is above its ceilings in each slot, for the resources that have one.
type loads struct {
	machine *model.Machine
	above   [model.Resources][]model.Amount
}

func (m *mender) loadsOf(machine model.MachineID) loads {
	p := m.l.Problem
	loads := loads{machine: &p.Machines[machine]}
	for r := range model.Resources {
		if p.Policy.Ceiling[r] > 0 {
			loads.above[r] = m.l.Load(machine, r)
			for slot := range loads.above[r] {
				loads.above[r][slot] -= p.Usable(machine, r)
			}
		}
	}
	return loads
}

// over is the share of the machine by which its peaks would be too high, without one app's instance and with another's.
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
