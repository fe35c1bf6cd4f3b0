package seed

import (
	"cmp"
	"slices"

	"place/internal/random"
	"place/migrate"
	"place/model"
)

// keepHome lets every instance stay that can, and queues the others, the largest to be served first.
func (s *seeder) keepHome(attempt int) {
	all, kept := s.l.Waiting(), s.keptHomes(attempt)
	bySize := func(a, b model.InstanceID) int { return cmp.Compare(s.sizes[s.app(a)], s.sizes[s.app(b)]) }
	switch {
	case attempt == 0: // large ones are the hardest to place elsewhere, so they have the first claim on their homes
		slices.SortStableFunc(all, func(a, b model.InstanceID) int { return bySize(b, a) })
	case attempt == 1 && s.l.MaxLines.Set: // but fewer must leave if the small ones stay
		slices.SortStableFunc(all, bySize)
	default:
		random.Shuffle(s.random, all)
	}
	for _, fixed := range []bool{true, false} {
		for _, i := range all {
			home := s.l.Home(i)
			if s.l.Fixed(i) == fixed && (home == model.NoMachine || !kept[home] || !s.shard.Move(migrate.Transfer{Instance: i, To: home})) {
				s.queue = append(s.queue, i)
			}
		}
	}
	slices.SortStableFunc(s.queue, bySize)
}

// keptHomes chooses the machines that keep their instances, if the policy allows too few for all. Attempts take turns
// between the order's, which are largest, those that hold most, which saves moves, and a blend. Later ones leave more to first fit.
func (s *seeder) keptHomes(attempt int) []bool {
	p := s.l.Problem
	if !p.Policy.MaxMachines.Set {
		return slices.Repeat([]bool{true}, len(p.Machines))
	}
	kept, held, left := make([]bool, len(p.Machines)), make([]int, len(p.Machines)), p.Policy.MaxMachines.Most
	for i, inst := range p.Instances {
		if home := s.l.Home(model.InstanceID(i)); home != model.NoMachine {
			if held[home]++; inst.Pinned && !kept[home] {
				kept[home], left = true, left-1
			}
		}
	}
	order, turn := slices.Clone(s.order), attempt
	if s.l.Frugal {
		turn++
	}
	if turn %= 3; turn > 0 {
		perCore := float64(2-turn) * float64(len(p.Instances)) / p.TotalCapacity(model.CPU)
		worth := func(m model.MachineID) float64 {
			return float64(held[m]) + perCore*p.Machines[m].Capacity[model.CPU].Float()
		}
		slices.SortStableFunc(order, func(a, b model.MachineID) int { return cmp.Compare(worth(b), worth(a)) })
	}
	left -= (left*(attempt/3) + attempts - 1) / attempts
	for _, m := range order {
		if left > 0 && !kept[m] {
			kept[m], left = true, left-1
		}
	}
	return kept
}
