package jobs

import (
	"cmp"
	"context"
	"slices"

	"place/model"
)

// pass is a list scheduler. It goes through the day once, minute by minute, and starts
// the ready tasks in order of priority wherever there is room.
type pass struct {
	*timeline
	priority []float64 // by task; lower goes first
	left     []int     // pieces not yet started
	waits    []int     // predecessors not yet ended
	ready    queue
	partial  bool // pieces that find no room are left out, and the pass goes on

	batches    []model.Batch
	endings    [][]ending       // by minute
	finishes   [][]model.TaskID // by minute
	misses     misses           // the needs that found no room in this minute
	candidates candidates
}

// ending is a batch whose room comes free in the middle of a slot.
type ending struct {
	task        model.TaskID
	host, count int32
}

// runPass returns a schedule, or else a *NoRoomError or ctx's error.
func runPass(ctx context.Context, s *Site, supply supply, priority []float64) (*Schedule, error) {
	return newPass(s, supply, priority).run(ctx)
}

func newPass(s *Site, supply supply, priority []float64) *pass {
	day := s.Problem.Minutes()
	p := &pass{
		timeline: newTimeline(s, supply), priority: priority,
		left: make([]int, len(s.tasks)), waits: make([]int, len(s.tasks)),
		endings: make([][]ending, day+1), finishes: make([][]model.TaskID, day+1),
	}
	for id, t := range s.tasks {
		p.left[id], p.waits[id] = t.count, t.predecessors
		if t.predecessors == 0 {
			p.ready.add(model.TaskID(id), &t, priority[id])
		}
	}
	return p
}

func (p *pass) run(ctx context.Context) (*Schedule, error) {
	schedule := &Schedule{}
	for minute := range p.Problem.Minutes() {
		p.advance(minute)
		if err := cmp.Or(ctx.Err(), p.startTasks()); err != nil {
			return nil, err
		}
		schedule.Cost += p.minuteCost()
	}
	for k, used := range p.used {
		if used {
			schedule.Machines++
			schedule.Cost += p.Hosts[k].Price
		}
	}
	schedule.Batches = p.batches
	return schedule, nil
}

// advance goes to a minute: it frees the room of batches that end then, and queues the tasks that become ready.
func (p *pass) advance(minute int) {
	p.minute, p.slot, p.misses = minute, minute/p.Problem.SlotMinutes, p.misses[:0]
	for _, e := range p.endings[minute] {
		p.take(int(e.host), 1, &p.tasks[e.task], -int(e.count))
	}
	p.endings[minute] = nil
	for _, id := range p.finishes[minute] {
		for _, next := range p.tasks[id].successors {
			p.waits[next]--
			if p.waits[next] == 0 {
				p.ready.add(next, &p.tasks[next], p.priority[next])
			}
		}
	}
	p.ready.merge()
}

func (p *pass) startTasks() error {
	tasks := p.ready.tasks
	for k := 0; k < len(tasks) && p.ready.latest <= p.minute; k++ {
		if t := &tasks[k]; int(t.latest) <= p.minute {
			if !p.misses.cover(t.needs) {
				p.fill(t.id)
			}
			p.force(t.id)
			if p.left[t.id] == 0 {
				continue
			}
			if !p.partial {
				return &NoRoomError{Task: t.id, Pieces: p.left[t.id], Minute: p.minute}
			}
			end := p.minute + int(t.minutes)
			p.finishes[end] = append(p.finishes[end], t.id)
		}
	}
	p.ready.keep(func(t *entry) bool { return int(t.latest) > p.minute && (p.misses.cover(t.needs) || !p.fill(t.id)) })
	return nil
}

// fill starts as much of a task as fits under the hosts' levels, and reports whether that is all.
func (p *pass) fill(id model.TaskID) bool {
	t := &p.tasks[id]
	q := p.query(t)
	for k := 0; p.left[id] > 0; k++ {
		k = p.Kernel.FirstFit(&q, k)
		if k == q.Hosts {
			reaching := max(1, (p.slot+q.Slots-1)*p.Problem.SlotMinutes-p.minute+1) // the shortest duration that reaches the same last slot
			p.misses.add(needs{t.cpu, t.memory, int32(reaching)})
			return false
		}
		n := min(p.left[id], t.pieces(p.room(k, q.Slots)))
		p.take(k, q.Slots, t, n)
		p.record(id, k, n)
	}
	return true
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
	p.left[id] -= n
	if p.left[id] == 0 {
		p.finishes[end] = append(p.finishes[end], id)
	}
}
