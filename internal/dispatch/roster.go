package dispatch

import (
	"iter"
	"maps"
	"math"
	"slices"

	"place/internal/random"
)

// WorkerID is a worker's place in a scheduler's list.
type WorkerID int32

// Profile is what a worker says of itself. It says nothing of its load.
type Profile struct {
	Name   string
	Labels map[string]string
	Slots  int
}

// labelPair is a label with its value. A worker's name is indexed as the label "".
type labelPair struct{ label, value string }

func (p *Profile) labelPairs() []labelPair {
	pairs := []labelPair{{"", p.Name}}
	for label, value := range p.Labels {
		pairs = append(pairs, labelPair{label, value})
	}
	return pairs
}

// roster holds the last known profile of each worker. A worker that is down has no slots.
type roster struct {
	profiles []Profile
	usable   []WorkerID // those with slots, in any order
	having   map[labelPair][]WorkerID
	unheard  int
	slots    int // of all
	most     int // the most slots that any worker has had
	rng      random.Stream
}

func (r *roster) update(w WorkerID, now Profile) {
	was := &r.profiles[w]
	if was.Name != now.Name || !maps.Equal(was.Labels, now.Labels) {
		if was.Name == "" {
			r.unheard--
		}
		for _, t := range was.labelPairs() {
			r.having[t] = without(r.having[t], w)
			if len(r.having[t]) == 0 {
				delete(r.having, t)
			}
		}
		for _, t := range now.labelPairs() {
			r.having[t] = append(r.having[t], w)
		}
	}
	switch {
	case was.Slots == 0 && now.Slots > 0:
		r.usable = append(r.usable, w)
	case was.Slots > 0 && now.Slots == 0:
		r.usable = without(r.usable, w)
	}
	r.slots, r.most = r.slots+now.Slots-was.Slots, max(r.most, now.Slots)
	*was = now
}

func without(list []WorkerID, w WorkerID) []WorkerID {
	return slices.DeleteFunc(list, func(other WorkerID) bool { return other == w })
}

// pool lists the workers with slots that pass both filters, for the caller to reorder. known is whether any passes them, with slots or not.
func (r *roster) pool(a, b filter) (pool []WorkerID, known bool) {
	if a.open() && b.open() {
		return r.usable, true
	}
	for _, w := range r.shortlist(a, b) {
		if p := &r.profiles[w]; a.allows(p) && b.allows(p) {
			known = true
			if p.Slots > 0 {
				pool = append(pool, w)
			}
		}
	}
	return pool, known
}

// shortlist returns the workers that pass the filters' most selective single condition. A job with many constraints then
// need not scan all workers for each.
func (r *roster) shortlist(filters ...filter) (list []WorkerID) {
	var names []string
	fewest := math.MaxInt
	for _, f := range filters {
		if n := len(f.Workers); n > 0 && n < fewest {
			fewest, names, list = n, f.Workers, nil
		}
		for _, label := range slices.Sorted(maps.Keys(f.Labels)) {
			if having := r.having[labelPair{label, f.Labels[label]}]; len(having) < fewest {
				fewest, names, list = len(having), nil, having
			}
		}
	}
	for _, name := range names {
		list = append(list, r.having[labelPair{"", name}]...)
	}
	return list
}

// sample spreads probes over a pool, in proportion to slots: an equal share would overload small workers.
// It gives each worker once, with its count. That is 1, unless the probes outnumber the workers.
func (r *roster) sample(pool []WorkerID, probes int) iter.Seq2[WorkerID, int32] {
	return func(yield func(WorkerID, int32) bool) {
		if probes < len(pool) {
			for k := range probes {
				if !yield(r.draw(pool[k:]), 1) {
					return
				}
			}
			return
		}
		total := 0
		for _, w := range pool {
			total += r.profiles[w].Slots
		}
		random.Shuffle(&r.rng, pool)
		for _, w := range pool {
			if !yield(w, int32((probes*r.profiles[w].Slots+total-1)/total)) {
				return
			}
		}
	}
}

// draw picks a worker in proportion to its slots, by rejection sampling, and moves it to the front of the pool.
func (r *roster) draw(pool []WorkerID) WorkerID {
	for {
		if k := r.rng.Below(len(pool)); r.rng.Below(r.most) < r.profiles[pool[k]].Slots {
			pool[0], pool[k] = pool[k], pool[0]
			return pool[0]
		}
	}
}
