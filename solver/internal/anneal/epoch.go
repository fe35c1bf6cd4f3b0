package anneal

import (
	"sync"

	"place/internal/random"
	"place/model"
)

// epochs runs one epoch over all machines. If moves have a penalty and few instances have moved, a second one
// looks for better targets for those. That takes no further moves, and random blocks would seldom bring them together.
func (a *annealer) epochs(maxSteps int64, e epochParams) {
	sizes := &a.Params.Epochs
	active, idle := a.opening.split()
	steps := min(int64(max(sizes.StepsPerMachine*len(active), sizes.MinSteps)), maxSteps)
	e.retargets = e.movePenalty > 0 && steps >= int64(sizes.MinRetargetSteps*len(active))
	a.epoch(active, idle, steps, e)
	if !e.retargets {
		return
	}
	var receivers []model.MachineID
	for _, m := range active {
		if a.movedShare(m) > a.random.Float() {
			receivers = append(receivers, m)
		} else {
			idle = append(idle, m)
		}
	}
	if share := float64(len(receivers)) / float64(len(active)); len(receivers) > 1 && share < sizes.MaxReceivers {
		e.movedOnly = true
		a.epoch(receivers, idle, int64(sizes.ReceiverSteps*float64(steps)), e)
	}
}

// movedShare is the part of m's instances that have moved there, and 1 if it is empty.
func (a *annealer) movedShare(m model.MachineID) float64 {
	a.residents = a.l.Residents(a.residents[:0], m)
	stayed := 0
	for _, r := range a.residents {
		stayed += 1 - min(a.l.MovesOf(r.Instance), 1)
	}
	return 1 - float64(stayed)/float64(max(len(a.residents), 1))
}

func (a *annealer) epoch(active, idle []model.MachineID, steps int64, e epochParams) {
	sizes := &a.Params.Epochs
	random.Shuffle(a.random, active)
	n := max(1, min(len(a.workers), len(active)/sizes.MinMachinesPerWorker))
	groups, activeIn := make([][]model.MachineID, n), make([]int, n)
	for k, m := range active {
		groups[k%n] = append(groups[k%n], m)
		activeIn[k%n]++
	}
	for k, m := range idle { // for parking
		groups[k%n] = append(groups[k%n], m)
	}
	steps = max(1, steps/int64(n))

	shards := a.l.Split(groups, a.random)
	var running sync.WaitGroup
	for k, w := range a.workers[:n] {
		w.begin(shards[k], e, a.random.Split())
		running.Go(func() { w.work(groups[k][:activeIn[k]], steps) })
	}
	running.Wait()

	for k, w := range a.workers[:n] {
		shards[k].Settle()
		a.traffic.Made += shards[k].Made
		a.traffic.Unrouted += shards[k].Unrouted
		a.state.Cost += w.change.cost
		a.state.Machines += w.change.machines
		a.state.Steps += w.change.steps
	}
}
