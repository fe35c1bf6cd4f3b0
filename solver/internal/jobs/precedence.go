package jobs

import (
	"math"
	"slices"

	"place/model"
)

// edge says that all pieces of one task must end before any of another starts.
type edge struct {
	before, after model.TaskID
	perMinute     float64 // the penalty for a minute of overlap, at weight 1
	weight        float32
}

// node is a task's place in the DAG, and where its pieces are now.
type node struct {
	in, out     []int // edges
	earliest    int   // the first minute at which the chain before it can have ended
	pieces      []piece
	first, last int // the starts of its first and last pieces
}

// window is the starts that the DAG leaves to a piece.
type window struct {
	earliest, latest int     // in any schedule
	from, to         int     // with the other tasks where they are
	early, late      float64 // the penalty for each minute before `from`, and after `to`
}

func (w *window) penalty(start int) float64 {
	return w.early*float64(max(0, w.from-start)) + w.late*float64(max(0, start-w.to))
}

// nextBreakpoint is the next start at which the penalty's slope changes, or the window ends.
func (w *window) nextBreakpoint(start int) int {
	next := w.latest
	if w.from > start {
		next = min(next, w.from)
	}
	if w.to > start {
		next = min(next, w.to)
	}
	return next
}

// only narrows the window to the start in it that is nearest to the one given.
func (w *window) only(start int) window {
	start = max(w.earliest, min(start, w.latest))
	narrow := *w
	narrow.earliest, narrow.latest = start, start
	return narrow
}

// buildDAG makes the nodes and edges. An edge's penalty is that of an overload by the mean size of its two tasks.
func (r *Repair) buildDAG() {
	earliest, _ := r.Problem.Chains()
	r.nodes = make([]node, len(r.tasks))
	for k, t := range r.tasks {
		id, n := model.TaskID(k), &r.nodes[k]
		n.earliest, n.pieces = earliest[id], slices.Repeat([]piece{{task: id}}, t.count)
		n.first, n.last = t.latest, n.earliest // these bind no other task, until a piece is placed
		for _, before := range r.Problem.Tasks[id].After {
			n.in, r.nodes[before].out = append(n.in, len(r.edges)), append(r.nodes[before].out, len(r.edges))
			r.edges = append(r.edges, edge{before, id, r.params.Flat + (r.size(before)+r.size(id))/2, 1})
		}
	}
}

// window takes its penalties from the edge that binds on each side.
func (r *Repair) window(id model.TaskID) window {
	n, t := &r.nodes[id], &r.tasks[id]
	w := window{earliest: n.earliest, latest: t.latest, from: n.earliest, to: t.latest}
	for _, k := range n.in {
		if e := &r.edges[k]; r.end(e.before) > w.from {
			w.from, w.early = r.end(e.before), e.perMinute*float64(e.weight)
		}
	}
	for _, k := range n.out {
		if e := &r.edges[k]; r.nodes[e.after].first-t.minutes < w.to {
			w.to, w.late = r.nodes[e.after].first-t.minutes, e.perMinute*float64(e.weight)
		}
	}
	r.work += int64(len(n.in) + len(n.out))
	return w
}

// end is when a task's last piece ends.
func (r *Repair) end(id model.TaskID) int { return r.nodes[id].last + r.tasks[id].minutes }

// overlap is the minutes by which an edge is violated, if it is positive.
func (r *Repair) overlap(e *edge) int { return r.end(e.before) - r.nodes[e.after].first }

// reviewTask brings a task's span and the violations of its edges up to date.
func (r *Repair) reviewTask(id model.TaskID) {
	n := &r.nodes[id]
	n.first, n.last = math.MaxInt32, 0
	for k := range n.pieces {
		n.first, n.last = min(n.first, n.pieces[k].start), max(n.last, n.pieces[k].start)
	}
	for _, edges := range [][]int{n.in, n.out} {
		for _, k := range edges {
			e := &r.edges[k]
			r.violations.set(len(r.hosts)+k, e.perMinute*float64(max(0, r.overlap(e))))
		}
	}
	r.work += int64(len(n.pieces)/4 + len(n.in) + len(n.out))
}
