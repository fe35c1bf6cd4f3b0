package anneal

import (
	"place/internal/kernel"
	"place/internal/lanes"
	"place/internal/random"
	"place/migrate"
	"place/model"
)

// These size the worker's arrays.
const (
	// trialsPerPair are priced in one call, and only the best is applied: pricing is far cheaper than routing.
	trialsPerPair = 32
	// maxOffers is how many of a machine's instances one visit considers.
	maxOffers = 63
)

// side is one machine of the pair that is being visited.
type side struct {
	machine   model.MachineID
	count     int32
	residents []migrate.Resident
	offers    [maxOffers + 1]offer // for each resident, and at `nothing` an empty one
	scarce    int32                // room in the table's Scarce lane
}

const nothing = maxOffers

// offer is what a trial needs to know of an instance that might change sides.
type offer struct {
	row, scarce int32
	count       int32   // 1, or 0 for nothing
	penalty     float32 // for changing sides. It steers the search, and is no part of the plan's cost
}

// visitPair tries random shifts and swaps between two machines, and applies the best.
func (w *worker) visitPair(a, b model.MachineID) {
	w.loadSide(&w.a, a, b)
	w.loadSide(&w.b, b, a)
	w.evaluateSwaps()
}

// evaluateSwaps is visitPair for the sides as they are loaded.
func (w *worker) evaluateSwaps() {
	a, b := w.a.machine, w.b.machine
	if w.guidanceWeight > 0 && w.open[a] && w.open[b] {
		w.addGuidance()
	}
	trials := w.drawTrials()
	w.price(w.fragmentation, a, b, trials)
	w.acceptBest(trials[1:], trials[0].Cost, w.applyTrial)
	w.change.steps += trialsPerPair
}

func (w *worker) loadSide(s *side, m, other model.MachineID) {
	s.residents = w.l.Residents(s.residents[:0], m)
	if len(s.residents) > maxOffers {
		random.Shuffle(&w.random, s.residents)
		s.residents = s.residents[:maxOffers]
	}
	w.loadOffers(s, m, other)
}

// loadOffers makes an offer of each of the side's residents.
func (w *worker) loadOffers(s *side, m, other model.MachineID) {
	table := w.l.Table
	s.machine, s.count, s.scarce = m, int32(w.l.Count(m)), w.l.Room(m)[table.Scarce]
	here, flatHere := w.closedPenalty(m)
	there, flatThere := w.closedPenalty(other)
	for k, r := range s.residents {
		row := table.Row(r.App)
		s.offers[k] = offer{row: row, scarce: table.Demands[int(row)+table.Scarce], count: 1}
		if here != there {
			s.offers[k].penalty = (there-here)*w.drainWeights[r.App] + flatThere - flatHere
		}
		if w.restricted {
			s.offers[k].penalty += w.movePenaltyTo(r.Instance, other)
		}
	}
	s.offers[nothing] = offer{row: lanes.Nothing}
	s.offers[len(s.residents)] = s.offers[nothing]
}

// forbidden is a penalty that no trial can pay.
const forbidden = 1e20

// movePenaltyTo is the change in the move penalty if an instance ended on m, without parking.
func (w *worker) movePenaltyTo(i model.InstanceID, m model.MachineID) float32 {
	if w.l.Forbids(i, m) {
		return forbidden
	}
	moves := -w.l.MovesOf(i)
	if m != w.l.Home(i) {
		moves++
	}
	return w.movePenalty * float32(moves)
}

// picks holds the indexes of four offers, a byte each: two of side a, and then two of side b.
type picks uint32

func (p picks) offer(k int) uint32 { return uint32(p) >> (8 * k) & nothing }

// These masks set some picks to `nothing`, which leaves a shift or a swap of that shape.
const (
	give2take2 picks = 0
	give2take1 picks = nothing << 24
	give1take2 picks = nothing << 8
	give1take1       = give2take1 | give1take2
	give1take0       = give1take1 | nothing<<16
	give0take1       = give1take1 | nothing
)

// trialShapes are used in turn, so each is tried as often as it is listed.
var trialShapes = [16]picks{
	give1take0, give0take1,
	give1take1, give1take1, give1take1, give1take1, give1take1, give1take1, give1take1, give1take1,
	give2take1, give2take1, give1take2, give1take2, give2take2, give2take2,
}

// pickTwo draws two different offers out of n with 32 random bits. Where there are too few, it draws offer n, which is empty.
func pickTwo(bits uint32, n uint32) picks {
	first := bits & 0xffff * n >> 16
	second := bits >> 16 * (max(n, 1) - 1) >> 16
	if second >= first {
		second++
	}
	return picks(first | min(second, n)<<8)
}

// drawTrials leaves out those that plainly do not fit or change nothing. The first is the pair as it stands.
func (w *worker) drawTrials() []kernel.Trial {
	a, b := &w.a, &w.b
	weightA, weightB := w.weight(a.machine, int(a.count)), w.weight(b.machine, int(b.count))
	stepA, stepB := w.weightStep(a.machine), w.weightStep(b.machine)
	w.trials[0] = kernel.Trial{WeightA: weightA, WeightB: weightB}
	// Only a machine with up to two instances can be emptied or opened by one trial.
	paysFixedCosts := w.paysFixedCosts && min(a.count, b.count) <= 2

	n, stream := 1, w.random
	offersA, offersB := uint32(len(a.residents)), uint32(len(b.residents))
	for k := range trialsPerPair {
		bits := stream.Uint64()
		p := pickTwo(uint32(bits), offersA) | pickTwo(uint32(bits>>32), offersB)<<16 | trialShapes[k%len(trialShapes)]
		a0, a1, b0, b1 := &a.offers[p.offer(0)], &a.offers[p.offer(1)], &b.offers[p.offer(2)], &b.offers[p.offer(3)]
		moved := a0.count + a1.count - b0.count - b1.count
		t := &w.trials[n]
		t.Rows = kernel.Exchange{a0.row, a1.row, b0.row, b1.row}
		t.WeightA, t.WeightB = weightA-float32(moved)*stepA, weightB+float32(moved)*stepB
		t.Cost = a0.penalty + a1.penalty + b0.penalty + b1.penalty
		t.Tag = uint32(p)
		if paysFixedCosts {
			t.Cost += float32(w.fixedCost(a.machine, opened(int(a.count), int(a.count-moved)), b.machine, opened(int(b.count), int(b.count+moved))))
		}
		// The sign bits say whether to keep the trial. A branch here would be mispredicted half the time.
		scarce := a0.scarce + a1.scarce - b0.scarce - b1.scarce
		fits := ^((b.scarce - scarce) | (a.scarce + scarce))
		differs := -(a0.row ^ b0.row)
		n += int(uint32(fits&differs) >> 31)
	}
	w.random = stream
	return w.trials[:n]
}

func (w *worker) applyTrial(t *kernel.Trial) outcome {
	var list [len(t.Rows)]migrate.Transfer
	transfers := list[:0]
	for k := range t.Rows {
		from, to := &w.a, &w.b
		if k >= len(t.Rows)/2 {
			from, to = to, from
		}
		if pick := picks(t.Tag).offer(k); int(pick) < len(from.residents) {
			transfers = append(transfers, migrate.Transfer{Instance: from.residents[pick].Instance, To: to.machine})
		}
	}
	return w.exchange(w.a.machine, w.b.machine, t, transfers)
}
