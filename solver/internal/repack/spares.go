package repack

// resize opens or closes hosts that run only jobs, towards the number at which the last one's profit is 0.
func (r *repacker) resize(surplus float64) {
	if r.online == len(r.hosts) {
		return
	}
	next := &r.hosts[min(r.online+int(r.spares), len(r.hosts)-1)]
	cores := next.Cores
	profit, alike := 0.0, 0.0
	for _, h := range r.hosts[r.online:r.open] {
		if h.Cores == cores && h.Price == next.Price {
			profit, alike = profit+h.profit, alike+1
		}
	}
	if alike > 0 {
		profit /= alike
	} else {
		profit = r.price*cores - r.objective.Cost(next.Machine, 0, r.objective.Excess(1))
	}
	most := 0.4 + 0.1*alike // a host takes some epochs to fill
	step := max(-most, min((r.params.SurplusRate*surplus+r.params.ProfitRate*profit*r.load)/cores, most))
	r.spares = max(0, min(r.spares+step, float64(len(r.hosts)-r.online)))

	open := max(1, r.online+int(r.spares+0.5))
	for ; r.open > open; r.open-- {
		h := &r.hosts[r.open-1]
		for _, pc := range h.pieces {
			r.pooled[pc.task]++
		}
		h.pieces, h.profit = nil, 0
	}
	r.open = open
}

// recordProfit sets the current host's profit: its pieces' value less its cost.
func (w *worker) recordProfit() {
	w.profit = -w.cost(w.repacker)
	for _, pc := range w.pieces {
		w.profit += float64(w.tasks[pc.task].value)
	}
}
