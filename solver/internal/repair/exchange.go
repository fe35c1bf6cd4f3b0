package repair

import (
	"slices"

	"place/internal/kernel"
	"place/model"
)

// candidate is an exchange of two bundles, with the kernel's estimate of its gain.
type candidate struct {
	give, take int
	gain       float32
}

// maxCandidates is how many exchanges with one partner are evaluated exactly. The estimate knows no rules, so the best may well break one.
const maxCandidates = 3

// tryExchanges considers those between m and a random run of partners. It stops early once it has a gain and has seen enough of them.
func (w *worker) tryExchanges(m model.MachineID) {
	gives := w.bundlesOf(m, m)
	relief := w.priceGives(gives, model.NoMachine)
	all := len(w.partners)
	cached, most := min(all, w.cache.capacity*3/4), min(all, w.Params.MaxPartners)
	w.window = (w.window + 1) % all
	first := w.random.Below(all)
	if cached < all {
		first = w.window + w.random.Below(cached-most)
	}
	for k := 0; k < most && (k < w.Params.MinPartners || len(w.best) == 0); k++ {
		if partner := w.partners[(first+k)%all]; partner != m {
			w.tryPartner(gives, partner, relief)
		}
	}
	w.resample(w.partners[first%all])
}

// tryReturning considers the exchanges between an instance's machine and its home.
func (w *worker) tryReturning(i model.InstanceID) {
	if m, home := w.l.Route(i).To, w.l.Home(i); w.mayReturn(i) {
		gives := w.bundlesOf(m, m)
		w.tryPartner(gives, home, w.priceGives(gives, home))
		w.resample(m)
		w.resample(home)
	}
}

// priceGives sets what each bundle costs to give away apart from overload, if the partner is the home of some of its instances or of none.
// It returns the most that rules and limits can gain. The kernel wants no negative costs, so each includes that.
func (w *worker) priceGives(gives *bundles, home model.MachineID) (relief float32) {
	s, movePenalty := w.machine(gives.machine), w.nextMovePenalty()
	w.listInterfering(gives.machine)
	w.giveCosts = w.giveCosts[:0]
	for bundle := range gives.ends {
		var gain float32
		for _, r := range gives.of(bundle) {
			if w.resting(r.Instance) {
				gain = -1e15
				break
			}
			if home != model.NoMachine && w.l.Home(r.Instance) == home {
				gain += movePenalty
			}
			gain += w.ruleRelief(r.Instance, s)
		}
		w.giveCosts, relief = append(w.giveCosts, movePenalty*gives.moves[bundle]-gain), max(relief, gain)
	}
	for k := range w.giveCosts {
		w.giveCosts[k] += relief
	}
	w.steps += int64(len(gives.members)) / 2
	return relief
}

// tryPartner has the kernel estimate every exchange of the two machines' bundles, and considers the best exactly.
func (w *worker) tryPartner(gives *bundles, partner model.MachineID, relief float32) {
	takes, a, b, x := w.bundlesOf(partner, gives.machine), &w.machines[gives.machine], &w.machines[partner], &w.pair
	now := a.overload + b.overload + relief - w.openingPenalty(partner)
	x.WeightsA, x.WeightsB, x.Flat, x.MovePenalty = a.weights, b.weights, w.rows.flat[:w.rows.total], w.nextMovePenalty()
	x.Limit = now*(1-1e-5) - w.bestGain - w.Params.MinGain

	var best [maxCandidates]candidate
	size := w.rows.total * kernel.BundleRow
	for g := 0; g < len(gives.ends); g += kernel.Lanes {
		x.A, x.GiveCosts = gives.tables[g/kernel.Lanes*size:], w.giveCosts[g:min(g+kernel.Lanes, len(gives.ends))]
		for t := 0; t < len(takes.ends); t += kernel.Lanes {
			x.B, x.TakeMoves = takes.tables[t/kernel.Lanes*size:], takes.moves[t:]
			for give := w.l.Kernel.NextGive(x, 0); give < len(x.GiveCosts); give = w.l.Kernel.NextGive(x, give+1) {
				w.collect(&best, gives, takes, g+give, t, now)
			}
			w.steps += 2 + int64(len(x.GiveCosts)*min(w.rows.total, 8)/8)
		}
	}
	for _, c := range best {
		if c.gain*(1-1e-4) > w.bestGain {
			w.trial = w.redirect(w.redirect(w.trial[:0], gives.of(c.give), partner), takes.of(c.take), gives.machine)
			w.consider(w.trial...)
		}
	}
}

// collect keeps the best of the exchanges that the kernel has just found for one give, with the takes from `first` on.
func (w *worker) collect(best *[maxCandidates]candidate, gives, takes *bundles, give, first int, now float32) {
	x := &w.pair
	w.steps += 4
	if !w.mayGo(gives.of(give), takes.machine) {
		return
	}
	for lane, margin := range x.Margins {
		c := candidate{give, first + lane, now - x.Limit - margin}
		if margin >= 0 || c.gain <= best[maxCandidates-1].gain || c.take >= len(takes.ends) || !w.mayGo(takes.of(c.take), gives.machine) {
			continue
		}
		k := maxCandidates - 1
		for ; k > 0 && best[k-1].gain < c.gain; k-- {
			best[k] = best[k-1]
		}
		best[k] = c
	}
	x.Limit = min(x.Limit, now-best[maxCandidates-1].gain)
}

func (w *worker) mayGo(bundle []member, to model.MachineID) bool {
	return !slices.ContainsFunc(bundle, func(r member) bool { return w.resting(r.Instance) || w.l.Forbids(r.Instance, to) })
}

func (w *worker) redirect(changes []change, bundle []member, to model.MachineID) []change {
	for _, r := range bundle {
		changes = append(changes, change{r.Instance, w.l.Redirect(r.Instance, to, r.round)})
	}
	return changes
}
