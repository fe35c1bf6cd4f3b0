package anneal

import (
	"place/internal/kernel"
	"place/internal/lanes"
	"place/internal/random"
	"place/migrate"
	"place/model"
)

const (
	// visitsPerMachine shares the time between this move and tradeAlike.
	visitsPerMachine = 2
	// trialsPerVisit are priced in one call, and only the best is made: pricing
	// is far cheaper than routing. More find better trades, for fewer pairs.
	trialsPerVisit = 32
	// hastenEvery visits, an instance leaves home earlier if it can. That undoes the drift to late rounds.
	hastenEvery = 4
	// maxOffers is how many of a machine's instances one visit considers.
	maxOffers = 63
)

// tradeInPairs visits random pairs of the block's machines, and tries random trades between them.
func (w *worker) tradeInPairs(block []model.MachineID) {
	for visit := range visitsPerMachine * len(block) {
		a := w.random.Below(len(block))
		b := (a + 1 + w.random.Below(len(block)-1)) % len(block)
		w.visit(block[a], block[b])
		if visit%hastenEvery == 0 && len(w.a.residents) > 0 {
			w.shard.Advance(w.a.residents[w.random.Below(len(w.a.residents))].Instance)
		}
	}
}

func (w *worker) visit(a, b model.MachineID) {
	w.load(&w.a, a, b)
	w.load(&w.b, b, a)
	w.bargain()
}

// bargain tries trades between the sides in hand.
func (w *worker) bargain() {
	a, b := w.a.machine, w.b.machine
	if w.pull > 0 && w.open[a] && w.open[b] {
		w.guide()
	}
	trials := w.propose()
	price(w.l, w.rules, w.shallows, a, b, trials)
	w.makeBest(trials[1:], trials[0].Cost, w.trade)
	w.change.Steps += trialsPerVisit
}

// side is one machine of the pair in hand.
type side struct {
	machine   model.MachineID
	count     int32
	residents []migrate.Resident
	offers    [maxOffers + 1]offer // for each resident, and at `nothing` none
	scarce    int32                // room in the table's Scarce lane
}

const nothing = maxOffers

// offer is what a trial needs to know of an instance that might change sides.
type offer struct {
	row, scarce int32
	count       int32   // 1, or 0 for nothing
	toll        float32 // steers the search, and is no part of the plan's cost
}

func (w *worker) load(s *side, m, other model.MachineID) {
	s.residents = w.l.Residents(s.residents[:0], m)
	if len(s.residents) > maxOffers {
		random.Shuffle(&w.random, s.residents)
		s.residents = s.residents[:maxOffers]
	}
	w.display(s, m, other)
}

// display makes an offer of each of the side's residents.
func (w *worker) display(s *side, m, other model.MachineID) {
	table := w.l.Table
	s.machine, s.count, s.scarce = m, int32(w.l.Count(m)), w.l.Room(m)[table.Scarce]
	here, flatHere := w.rent(m)
	there, flatThere := w.rent(other)
	for k, r := range s.residents {
		row := table.Row(r.App)
		s.offers[k] = offer{row: row, scarce: table.Demands[int(row)+table.Scarce], count: 1}
		if here != there {
			s.offers[k].toll = (there-here)*w.weights[r.App] + flatThere - flatHere
		}
		if w.tolled {
			s.offers[k].toll += w.fareTo(r.Instance, other)
		}
	}
	s.offers[nothing] = offer{row: lanes.Nothing}
	s.offers[len(s.residents)] = s.offers[nothing]
}

// picks names up to two offers of each side, a byte each.
type picks uint32

func (p picks) offer(k int) uint32 { return uint32(p) >> (8 * k) & nothing }

// shapes blank out picks, which leaves shifts and swaps of 1-1, 2-1 and 2-2, each as often as it is listed.
var shapes = [16]picks{
	give1take0, give0take1,
	give1take1, give1take1, give1take1, give1take1, give1take1, give1take1, give1take1, give1take1,
	give2take1, give2take1, give1take2, give1take2, give2take2, give2take2,
}

const (
	give2take2 picks = 0
	give2take1 picks = nothing << 24
	give1take2 picks = nothing << 8
	give1take1       = give2take1 | give1take2
	give1take0       = give1take1 | nothing<<16
	give0take1       = give1take1 | nothing
)

// pickTwo draws two different offers out of n with 32 random bits. Where there are too few, it draws offer n.
func pickTwo(bits uint32, n uint32) picks {
	first := bits & 0xffff * n >> 16
	second := bits >> 16 * (max(n, 1) - 1) >> 16
	if second >= first {
		second++
	}
	return picks(first | min(second, n)<<8)
}

// propose draws trials, leaving out those that plainly fail or change nothing. The first is no trade at all.
func (w *worker) propose() []kernel.Trial {
	a, b := &w.a, &w.b
	perInstance := float32(w.rules.PerInstance) / float32(w.l.Problem.Slots)
	weightA, weightB := slotWeight(w.l, w.rules, int(a.count)), slotWeight(w.l, w.rules, int(b.count))
	w.trials[0] = kernel.Trial{WeightA: weightA, WeightB: weightB}

	n, stream := 1, w.random
	offersA, offersB := uint32(len(a.residents)), uint32(len(b.residents))
	for k := range trialsPerVisit {
		bits := stream.Uint64()
		p := pickTwo(uint32(bits), offersA) | pickTwo(uint32(bits>>32), offersB)<<16 | shapes[k%len(shapes)]
		a0, a1, b0, b1 := &a.offers[p.offer(0)], &a.offers[p.offer(1)], &b.offers[p.offer(2)], &b.offers[p.offer(3)]
		moved := a0.count + a1.count - b0.count - b1.count
		t := &w.trials[n]
		t.Rows = kernel.Exchange{a0.row, a1.row, b0.row, b1.row}
		t.WeightA, t.WeightB = weightA-float32(moved)*perInstance, weightB+float32(moved)*perInstance
		t.Cost = a0.toll + a1.toll + b0.toll + b1.toll
		t.Tag = uint32(p)
		if w.trueRent {
			t.Cost += float32(w.machinesOpened(moved))
		}
		// The trial is kept by counting it, because a branch here would be a coin toss.
		scarce := a0.scarce + a1.scarce - b0.scarce - b1.scarce
		fits := ^((b.scarce - scarce) | (a.scarce + scarce))
		differs := -(a0.row ^ b0.row)
		n += int(uint32(fits&differs) >> 31)
	}
	w.random = stream
	return w.trials[:n]
}

// machinesOpened is the change in machines used when a has so many instances fewer, and b so many more.
func (w *worker) machinesOpened(moved int32) int {
	return int(min(w.a.count-moved, 1) - min(w.a.count, 1) + min(w.b.count+moved, 1) - min(w.b.count, 1))
}

func (w *worker) trade(t *kernel.Trial) outcome {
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
