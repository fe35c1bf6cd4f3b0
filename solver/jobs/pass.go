package jobs

import (
	"cmp"
	"context"
	"slices"

	"place/internal/kernel"
	"place/model"
)

// pass goes through the day once, minute by minute, and starts the ready
// tasks in order of priority wherever there is room.
type pass struct {
	*board
	priority []float64 // by task; lower goes first
	left     []int     // pieces not yet started
	waits    []int     // predecessors not yet ended
	ready    []model.TaskID

	batches  []model.Batch
	endings  [][]ending       // by minute
	finishes [][]model.TaskID // by minute
	misses   []kernel.Query   // that found no room in this minute
	bids     bids
}

// ending is a batch whose room comes free in the middle of a slot.
type ending struct {
	task        model.TaskID
	host, count int32
}

// runPass returns a schedule, or else a *NoRoomError or ctx's error.
func runPass(ctx context.Context, s *Site, supply supply, priority []float64) (*Schedule, error) {
	day := s.Problem.Minutes()
	p := &pass{
		board: newBoard(s, supply), priority: priority,
		left: make([]int, len(s.tasks)), waits: make([]int, len(s.tasks)),
		endings: make([][]ending, day+1), finishes: make([][]model.TaskID, day+1),
	}
	for id, t := range s.tasks {
		if p.left[id], p.waits[id] = t.count, t.predecessors; t.predecessors == 0 {
			p.ready = append(p.ready, model.TaskID(id))
		}
	}
	slices.SortFunc(p.ready, p.byPriority)

	schedule := &Schedule{}
	for minute := range day {
		p.advance(minute)
		if err := cmp.Or(ctx.Err(), p.startTasks()); err != nil {
			return nil, err
		}
		schedule.Cost += p.minuteCost()
	}
	for _, used := range p.used {
		if used {
			schedule.Machines++
			schedule.Cost++
		}
	}
	schedule.Batches = p.batches
	return schedule, nil
}

func (p *pass) byPriority(a, b model.TaskID) int {
	return cmp.Or(cmp.Compare(p.priority[a], p.priority[b]), cmp.Compare(a, b))
}

// advance ends what ends in a minute, and readies what waited for it.
func (p *pass) advance(minute int) {
	p.minute, p.slot, p.misses = minute, minute/p.Problem.SlotMinutes, p.misses[:0]
	for _, e := range p.endings[minute] {
		p.take(int(e.host), 1, &p.tasks[e.task], -int(e.count))
	}
	p.endings[minute] = nil
	for _, id := range p.finishes[minute] {
		for _, next := range p.tasks[id].successors {
			if p.waits[next]--; p.waits[next] == 0 {
				at, _ := slices.BinarySearchFunc(p.ready, next, p.byPriority)
				p.ready = slices.Insert(p.ready, at, next)
			}
		}
	}
}

func (p *pass) startTasks() error {
	for _, id := range p.ready {
		if p.tasks[id].latest <= p.minute {
			if p.fill(id); !p.force(id) {
				return &NoRoomError{Task: id, Pieces: p.left[id], Minute: p.minute}
			}
		}
	}
	p.ready = slices.DeleteFunc(p.ready, func(id model.TaskID) bool {
		p.fill(id)
		return p.left[id] == 0
	})
	return nil
}

// fill starts as much of a task as fits under the hosts' levels.
func (p *pass) fill(id model.TaskID) {
	t := &p.tasks[id]
	slots := p.slots(t)
	for k := range p.misses {
		if miss := &p.misses[k]; t.cpu >= miss.NeedCPU && t.memory >= miss.NeedMemory && slots >= miss.Slots {
			return
		}
	}
	q := p.query(t)
	for k := 0; p.left[id] > 0; k++ {
		if k = p.Kernel.FirstFit(&q, k); k == q.Hosts {
			p.misses = append(p.misses, q)
			return
		}
		n := min(p.left[id], t.pieces(p.room(k, slots)))
		p.take(k, slots, t, n)
		p.record(id, k, n)
	}
}

// record notes a batch that starts now, and has taken its room.
func (p *pass) record(id model.TaskID, k, n int) {
	if len(p.batches) == cap(p.batches) { // append alone grows by a quarter, and copying then takes a third of a pass
		p.batches = slices.Grow(p.batches, len(p.batches))
	}
	p.batches = append(p.batches, model.Batch{Task: id, Machine: p.Hosts[k].Machine, Start: p.minute, Count: n})
	p.used[k] = true
	end := p.minute + p.tasks[id].minutes
	if end%p.Problem.SlotMinutes != 0 {
		p.endings[end] = append(p.endings[end], ending{id, int32(k), int32(n)})
	}
	if p.left[id] -= n; p.left[id] == 0 {
		p.finishes[end] = append(p.finishes[end], id)
	}
}
