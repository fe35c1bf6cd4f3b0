package construct

import (
	"cmp"
	"slices"

	"place/internal/random"
	"place/migrate"
	"place/model"
)

// keepHome lets every instance stay that can, and queues the others so that the largest is placed first.
func (s *seeder) keepHome(attempt int) {
	all, kept := s.l.Waiting(), s.keptHomes(attempt)
	bySize := func(a, b model.InstanceID) int { return cmp.Compare(s.sizes[s.app(a)], s.sizes[s.app(b)]) }
	switch {
	case attempt == 0: // large ones are the hardest to place elsewhere, so they have the first claim on their homes
		slices.SortStableFunc(all, func(a, b model.InstanceID) int { return bySize(b, a) })
	case attempt == 1 && s.l.MaxMoves.Set: // but fewer must leave if the small ones stay
		slices.SortStableFunc(all, bySize)
	default:
		random.Shuffle(s.random, all)
	}
	for _, fixed := range []bool{true, false} {
		for _, i := range all {
			if s.l.Fixed(i) != fixed {
				continue
			}
			stays := false
			if home := s.l.Home(i); home != model.NoMachine && kept[home] {
				stays = s.shard.Move(migrate.Transfer{Instance: i, To: home})
			}
			if !stays {
				s.queue = append(s.queue, i)
			}
		}
	}
	slices.SortStableFunc(s.queue, bySize)
}

// keptHomes chooses the machines that keep their instances when MaxMachines allows too few for all. Attempts cycle through
// three rankings: the given order (largest first), a blend of size and instance count, and instance count alone, which saves moves.
// Each cycle keeps fewer machines, and so leaves more to first fit.
func (s *seeder) keptHomes(attempt int) []bool {
	p := s.l.Problem
	if !p.Policy.MaxMachines.Set {
		return slices.Repeat([]bool{true}, len(p.Machines))
	}
	held := make([][]model.InstanceID, len(p.Machines))
	for k := range p.Instances {
		if i := model.InstanceID(k); s.l.Home(i) != model.NoMachine {
			held[s.l.Home(i)] = append(held[s.l.Home(i)], i)
		}
	}
	order, turn := slices.Clone(s.order), attempt
	if s.l.MoveLimited {
		turn++
	}
	turn %= 3
	if turn > 0 {
		perCore := float64(2-turn) * float64(len(p.Instances)) / p.TotalCapacity(model.CPU)
		score := func(m model.MachineID) float64 {
			return float64(len(held[m])) + perCore*p.Machines[m].Capacity[model.CPU].Float()
		}
		slices.SortStableFunc(order, func(a, b model.MachineID) int { return cmp.Compare(score(b), score(a)) })
	}
	most := p.Policy.MaxMachines.Most
	most -= (most*(attempt/3) + s.params.Attempts - 1) / s.params.Attempts
	kept, left, leaving := make([]bool, len(p.Machines)), len(order), migrate.Departures{}
	for _, m := range slices.Backward(order) {
		kept[m] = left <= most || !s.l.MayLeave(held[m], leaving)
		if !kept[m] {
			s.l.AddDepartures(held[m], leaving)
			left--
		}
	}
	return kept
}
