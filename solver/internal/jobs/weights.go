package jobs

// step works on one violation, drawn at random.
func (r *Repair) step() {
	constraint := r.violations.violated[r.random.Below(len(r.violations.violated))]
	if constraint < len(r.hosts) {
		r.relieveHost(constraint)
	} else {
		r.relieveEdge(&r.edges[constraint-len(r.hosts)])
	}
	if r.raises >= r.params.RaisesPerFade*len(r.hosts) {
		r.fade()
	}
}

// relieveHost moves a piece that runs in one of a host's overloaded segments, or else raises the weights of all those segments.
func (r *Repair) relieveHost(k int) {
	h := &r.hosts[k]
	minute, seen := 0, 0
	for n := range h.profile {
		if h.profile[n].overloaded() {
			seen++
			if r.random.Below(seen) == 0 {
				minute = h.start(n)
			}
		}
	}
	r.candidates = r.candidates[:0]
	for _, pc := range h.pieces {
		if pc.start <= minute && minute < r.endOf(pc) {
			r.candidates = append(r.candidates, pc)
		}
	}
	r.work += int64(len(h.profile) + len(h.pieces))
	moved := r.improve(r.candidates)
	if moved {
		return
	}
	r.raises++
	for n := range h.profile {
		s := &h.profile[n]
		for res, room := range s.room {
			if room < 0 {
				s.weight[res] = r.raised(s.weight[res])
			}
		}
	}
}

// relieveEdge moves one of the pieces that overlap most, or else raises the edge's weight.
func (r *Repair) relieveEdge(e *edge) {
	r.candidates = r.candidates[:0]
	before, after := &r.nodes[e.before], &r.nodes[e.after]
	for k := range before.pieces {
		if before.pieces[k].start == before.last {
			r.candidates = append(r.candidates, &before.pieces[k])
		}
	}
	for k := range after.pieces {
		if after.pieces[k].start == after.first {
			r.candidates = append(r.candidates, &after.pieces[k])
		}
	}
	r.work += int64(len(before.pieces)+len(after.pieces)) / 4
	moved := r.improve(r.candidates)
	if !moved {
		r.raises++
		e.weight = r.raised(e.weight)
	}
}

func (r *Repair) raised(weight float32) float32 {
	return min(weight*r.params.RaiseFactor+r.params.RaiseStep, r.params.MaxWeight)
}

func (r *Repair) fade() {
	faded := func(weight float32) float32 {
		if weight < r.params.MinWeight {
			return 1
		}
		return 1 + (weight-1)*r.params.Fade
	}
	for k := range r.hosts {
		h := &r.hosts[k]
		for n := range h.profile {
			s := &h.profile[n]
			s.weight = [2]float32{faded(s.weight[0]), faded(s.weight[1])}
		}
		h.compact()
		r.work += int64(len(h.profile))
	}
	for k := range r.edges {
		r.edges[k].weight = faded(r.edges[k].weight)
	}
	r.raises, r.work = 0, r.work+int64(len(r.edges))/4
}
