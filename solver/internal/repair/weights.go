package repair

import (
	"place/model"
)

// raiseWeights makes what is violated on m count for more, at a local minimum.
func (w *worker) raiseWeights(m model.MachineID) {
	s := w.machine(m)
	for k, free := range s.room[:w.rows.hard] {
		if free < 0 {
			s.weights[k] = w.raised(s.weights[k], w.rows.weights[k])
		}
	}
	if s.interfering > 0 {
		s.ruleWeight = w.raised(s.ruleWeight, w.Params.CountWeight)
	}
	s.overload = w.overload(s.room, s.weights)
	if !s.raised {
		s.raised, w.raisedMachines = true, append(w.raisedMachines, m)
	}
	for _, i := range w.visitors(m) {
		for _, q := range w.exceeded(i) {
			w.quotaWeights[q] = w.raised(max(w.quotaWeights[q], w.Params.CountWeight), w.Params.CountWeight)
			w.suspectMember(q) // another instance in the cell may be easier to move
		}
	}
}

func (w *worker) raised(weight, least float32) float32 {
	weight = weight*w.Params.Growth + least*w.Params.Increment
	w.weightsTooHigh = w.weightsTooHigh || weight > least*w.Params.MaxWeight
	return weight
}

// atLocalMinimum lets the weights fade from time to time.
func (w *worker) atLocalMinimum() {
	w.minima++
	switch {
	case w.weightsTooHigh:
		w.fadeWeights(0.5)
	case w.minima >= max(w.Params.FadeEvery, len(w.suspects)):
		w.fadeWeights(w.Params.Fade)
	}
}

// fadeWeights keeps a share of what each weight has above its least.
func (w *worker) fadeWeights(keep float32) {
	const negligible = 1.05
	w.minima, w.weightsTooHigh = 0, false
	above := false
	fade := func(weight, least float32) float32 {
		weight = least + keep*(weight-least)
		above = above || weight > negligible*least
		return weight
	}
	stillRaised := w.raisedMachines[:0]
	for _, m := range w.raisedMachines {
		s := &w.machines[m]
		above = false
		for k, least := range w.rows.weights[:w.rows.hard] {
			s.weights[k] = fade(s.weights[k], least)
		}
		s.ruleWeight, s.overload = fade(s.ruleWeight, w.Params.CountWeight), w.overload(s.room, s.weights)
		s.raised = above
		if above {
			stillRaised = append(stillRaised, m)
		}
	}
	w.raisedMachines = stillRaised
	for q, weight := range w.quotaWeights {
		above = false
		w.quotaWeights[q] = fade(weight, w.Params.CountWeight)
		if !above {
			delete(w.quotaWeights, q)
		}
	}
	w.budgetWeight = fade(w.budgetWeight, w.Params.CountWeight)
}
