package jobs

import (
	"cmp"
	"context"
	"math"
	"slices"

	"place/internal/objective"
	"place/internal/params"
	"place/internal/random"
	"place/model"
)

// workPerLookup is what finding a minute in a profile counts for, in segments read.
const workPerLookup = 8

// Repair is a guided local search for any valid schedule, where the list schedule finds none. Every piece has a host and a start,
// but hosts may be overloaded and edges of the DAG violated. Each step takes one violation, and makes the shift or swap that most lowers
//
//	Σ weight · overload, over hosts, minutes and resources  +  Σ weight · overlap, over edges
//
// If none does, that violation's weight rises. All weights fade towards 1.
type Repair struct {
	*Site
	params  *params.JobRepair
	random  random.Stream
	penalty penalty

	hosts      []host
	nodes      []node // by task
	edges      []edge
	bySize     []*piece   // the largest area first
	unplaced   []*piece   // those of them that have no position yet
	violations violations // the hosts, then the edges
	raises     int        // since the weights last faded

	work     int64   // about the number of segments read
	least    float64 // the lowest total violation so far
	halved   float64 // what that was when it had last fallen by half,
	halvedAt int64   // and the work then

	// Buffers.
	rates      []float64
	candidates []*piece
	trial      []shift
	best       move
}

type host struct {
	profile
	pieces []*piece
}

type piece struct {
	position
	task model.TaskID
	rank int // in bySize
}

type position struct{ host, start int }

// NewRepair starts from a list schedule that leaves out the pieces that find no room.
// It returns nil if there are too many pieces to hold, if the site plainly has no room for them, or if ctx ends.
func NewRepair(ctx context.Context, failed *Search, failure *NoRoomError, tunables *params.JobRepair, stream random.Stream) *Repair {
	site := failed.Site
	if site.Problem.Pieces() > tunables.MaxPieces || site.lacksRoom(failure.Task) {
		return nil
	}
	p := newPass(site, failed.unlimited(), failed.priority)
	p.partial = true
	start, err := p.run(ctx)
	if err != nil {
		return nil
	}

	r := &Repair{Site: site, params: tunables, random: stream, penalty: newPenalty(site, tunables.Flat), least: math.Inf(1), halved: math.Inf(1)}
	for k := range site.Hosts {
		r.hosts = append(r.hosts, host{profile: newProfile(site, k)})
	}
	r.buildDAG()
	r.violations = newViolations(len(r.hosts) + len(r.edges))

	ids := site.Problem.TaskOrder()
	area := func(id model.TaskID) float64 { return r.size(id) * float64(r.tasks[id].minutes) }
	slices.SortStableFunc(ids, func(a, b model.TaskID) int { return cmp.Compare(area(b), area(a)) })
	for _, id := range ids {
		for k := range r.nodes[id].pieces {
			pc := &r.nodes[id].pieces[k]
			pc.rank, r.bySize = len(r.bySize), append(r.bySize, pc)
		}
	}
	r.adopt(start.Batches)
	return r
}

// adopt starts from a partial schedule.
func (r *Repair) adopt(batches []model.Batch) {
	hostOf, adopted := make([]int, len(r.Problem.Machines)), make([]int, len(r.tasks))
	for k, h := range r.Hosts {
		hostOf[h.Machine] = k
	}
	for _, b := range batches {
		for range b.Count {
			r.putFirst(&r.nodes[b.Task].pieces[adopted[b.Task]], position{hostOf[b.Machine], b.Start})
			adopted[b.Task]++
		}
	}
	for _, pc := range r.bySize { // a task's pieces are in order here
		adopted[pc.task]--
		if adopted[pc.task] < 0 {
			r.unplaced = append(r.unplaced, pc)
		}
	}
	for k := range r.hosts {
		r.reviewHost(k)
	}
	r.noteProgress()
}

// Run goes on from where the last call ended, until there is a schedule, the steps are made or ctx ends. It returns nil if there is none yet.
func (r *Repair) Run(ctx context.Context, steps int64) *Schedule {
	for before := r.Steps(); r.Steps()-before < steps && r.least > 0 && ctx.Err() == nil; {
		if len(r.unplaced) > 0 {
			r.placeNext()
		} else {
			r.step()
		}
		r.noteProgress()
	}
	if r.least > 0 {
		return nil
	}
	return r.schedule()
}

// Steps is the work so far, in steps that take about as long as the annealer's.
func (r *Repair) Steps() int64 { return r.work / r.params.WorkPerStep }

// Violation is the lowest total so far, in minutes of a host's mean room. It is infinite until every piece has a position.
func (r *Repair) Violation() float64 { return r.least }

// Stalled reports whether the search has made most of its steps since the violation last fell by half.
func (r *Repair) Stalled() bool {
	return len(r.unplaced) == 0 && r.work > r.params.Patience*r.halvedAt
}

func (r *Repair) noteProgress() {
	switch {
	case len(r.unplaced) > 0:
		return
	case len(r.violations.violated) == 0:
		r.least = 0
	default:
		r.least = min(r.least, max(r.violations.total, negligible)) // the total is a running sum, with its rounding
	}
	if r.least < r.halved/2 {
		r.halved, r.halvedAt = r.least, r.work
	}
}

func (r *Repair) size(id model.TaskID) float64 {
	return r.penalty.size(r.tasks[id].cpu, r.tasks[id].memory)
}

func (r *Repair) endOf(pc *piece) int { return pc.start + r.tasks[pc.task].minutes }

// placeNext puts the largest piece that has no position where it adds the least penalty.
func (r *Repair) placeNext() {
	pc := r.unplaced[0]
	w, first, best, least := r.window(pc.task), r.random.Below(len(r.hosts)), position{}, math.Inf(1)
	for n := 0; n < min(len(r.hosts), r.params.FirstHosts) && least > negligible; n++ {
		if at, cost := r.cheapestOn((first+n)%len(r.hosts), pc.task, w); cost < least {
			best, least = at, cost
		}
	}
	r.putFirst(pc, best)
	r.reviewHost(best.host)

	r.unplaced = r.unplaced[1:]
	if len(r.unplaced) == 0 {
		for id := range r.nodes {
			r.reviewTask(model.TaskID(id))
		}
	}
}

// putFirst gives a piece its first position.
func (r *Repair) putFirst(pc *piece, at position) {
	r.put(pc, at)
	n := &r.nodes[pc.task]
	n.first, n.last = min(n.first, at.start), max(n.last, at.start)
}

// reviewHost brings a host's violation up to date.
func (r *Repair) reviewHost(k int) {
	h, sum := &r.hosts[k], 0.0
	h.compact()
	for n, s := range h.profile {
		for res, room := range s.room {
			if room < 0 {
				sum -= float64(room) * float64(r.penalty.perUnit[res]) * float64(s.end-h.start(n))
			}
		}
	}
	r.violations.set(k, sum)
	r.work += int64(len(h.profile) + len(h.pieces)/4)
}

func (r *Repair) schedule() *Schedule {
	s := &Schedule{}
	for k, h := range r.hosts {
		if k >= r.Online && len(h.pieces) == 0 {
			continue
		}
		machine, excess := &r.Hosts[k], 0.0
		for n, seg := range h.profile {
			excess += float64(objective.RoomExcess(int32(seg.room[0]), machine.Share, machine.Top)) * float64(seg.end-h.start(n))
		}
		s.Machines, s.Cost = s.Machines+1, s.Cost+machine.Price+float64(machine.Weight)*excess/float64(r.Problem.Minutes())
		slices.SortFunc(h.pieces, func(a, b *piece) int { return cmp.Or(a.start-b.start, int(a.task-b.task)) })
		for _, pc := range h.pieces {
			s.AddPiece(pc.task, machine.Machine, pc.start)
		}
	}
	return s
}
