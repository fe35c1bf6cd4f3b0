package repair

import (
	"cmp"
	"slices"

	"place/internal/kernel"
	"place/internal/random"
	"place/migrate"
	"place/model"
)

// bundles are the sets of a machine's instances that it offers in exchanges: all of them where it holds few, and else a sample. The first is empty.
type bundles struct {
	machine  model.MachineID
	current  bool
	complete bool // it is no sample

	members []member
	ends    []int     // by bundle: where its members end
	moves   []float32 // by bundle: how many of them are at home. Padded to whole tables
	tables  []int32   // each as kernel.BundleRow describes
}

type member struct {
	migrate.Resident
	round int // in which it would move, if it has not yet
}

func (b *bundles) of(bundle int) []member {
	if bundle == 0 {
		return nil
	}
	return b.members[b.ends[bundle-1]:b.ends[bundle]]
}

// bundleCache bounds the memory for bundles. It reuses the oldest.
type bundleCache struct {
	capacity int
	all      []*bundles
	oldest   int
}

// bundlesOf returns m's, up to date. It keeps those of the machine `inUse`.
func (w *worker) bundlesOf(m, inUse model.MachineID) *bundles {
	s, c := w.machine(m), &w.cache
	switch {
	case s.bundles != nil:
	case len(c.all) < c.capacity:
		s.bundles = &bundles{machine: m}
		c.all = append(c.all, s.bundles)
	default:
		if c.all[c.oldest].machine == inUse {
			c.oldest = (c.oldest + 1) % len(c.all)
		}
		s.bundles, c.oldest = c.all[c.oldest], (c.oldest+1)%len(c.all)
		w.machines[s.bundles.machine].bundles = nil
		s.bundles.machine, s.bundles.current = m, false
	}
	if !s.bundles.current {
		w.chooseBundles(s.bundles)
		w.fillTables(s.bundles, s.room)
	}
	return s.bundles
}

// resample has m's bundles drawn again, if chance had a part in them.
func (w *worker) resample(m model.MachineID) {
	if b := w.machines[m].bundles; b != nil && (!b.complete || w.l.Rounds() > 1) {
		b.current = false
	}
}

// kind is a machine's movable instances of one app. Those that have moved come first, since moving them again is free.
type kind []migrate.Resident

// kindsOn lists them from small to large.
func (w *worker) kindsOn(m model.MachineID) []kind {
	all := slices.DeleteFunc(w.l.Residents(w.residents[:0], m), func(r migrate.Resident) bool {
		return w.l.Fixed(r.Instance) || w.KeepsHomes && w.l.MovesOf(r.Instance) == 0
	})
	random.Shuffle(&w.random, all)
	slices.SortFunc(all, func(a, b migrate.Resident) int {
		if a.App == b.App {
			return w.l.MovesOf(b.Instance) - w.l.MovesOf(a.Instance)
		}
		return cmp.Or(cmp.Compare(w.sizes[a.App], w.sizes[b.App]), cmp.Compare(a.App, b.App))
	})
	w.residents, w.kinds = all, w.kinds[:0]
	for first, k := 0, 1; k <= len(all); k++ {
		if k == len(all) || all[k].App != all[first].App {
			w.kinds, first = append(w.kinds, all[first:k]), k
		}
	}
	w.steps += 4 * int64(len(all))
	return w.kinds
}

func (w *worker) chooseBundles(b *bundles) {
	kinds, most := w.kindsOn(b.machine), w.Params.Tables*kernel.Lanes
	b.members, b.ends, b.current = b.members[:0], append(b.ends[:0], 0), true
	take := func(instances kind) {
		for _, r := range instances {
			b.members = append(b.members, member{r, w.drawRound(r.Instance)})
		}
	}
	finish := func() { b.ends = append(b.ends, len(b.members)) }

	subsets := 1
	for _, k := range kinds {
		subsets = min(subsets*(len(k)+1), most+1)
	}
	b.complete = subsets <= most
	if b.complete {
		for subset := 1; subset < subsets; subset++ { // its digits, in a mixed radix, are the counts
			for n, digits := 0, subset; digits > 0; n++ {
				take(kinds[n][:digits%(len(kinds[n])+1)])
				digits /= len(kinds[n]) + 1
			}
			finish()
		}
		return
	}

	for n, wanted := 0, most/2; n < len(kinds); n++ {
		if w.random.Below(len(kinds)-n) < wanted {
			take(kinds[n][:1])
			finish()
			wanted--
		}
	}
	for len(b.ends) < most {
		first, second := w.random.Below(len(kinds)), w.random.Below(len(kinds))
		switch several := w.random.Below(w.Params.SeveralOneIn) == 0; {
		case several && len(kinds[first]) > 2: // many equal instances
			take(kinds[first][:3+w.random.Below(len(kinds[first])-2)])
		case several: // several small ones, for one large
			for n, wanted, among := 0, 3+w.random.Below(w.Params.MaxSeveral-2), max(first, second)+1; n < among; n++ {
				if w.random.Below(among-n) < wanted {
					take(kinds[n][:1])
					wanted--
				}
			}
		case first != second:
			take(kinds[first][:1])
			take(kinds[second][:1])
		default:
			take(kinds[first][:min(2, len(kinds[first]))])
		}
		finish()
	}
}

func (w *worker) fillTables(b *bundles, room []int32) {
	const unused = 1e15 // moves, which no exchange can pay for
	x, columns := w.rows, kernel.Pad(len(b.ends))
	size := x.total * kernel.BundleRow
	if need := columns / kernel.Lanes * size; cap(b.tables) < need {
		b.tables = kernel.NewVector(need)
	} else {
		b.tables = b.tables[:need]
	}
	for k, free := range room[:x.total] {
		row := (*[kernel.BundleRow]int32)(b.tables[k*kernel.BundleRow:])
		for lane := range kernel.Lanes {
			row[lane], row[kernel.Lanes+lane] = 0, free
		}
	}
	for at := size; at < len(b.tables); at += size {
		copy(b.tables[at:], b.tables[:size])
	}
	b.moves = b.moves[:0]
	for bundle := range b.ends {
		column, moves := b.tables[bundle/kernel.Lanes*size+bundle%kernel.Lanes:], 0
		for _, r := range b.of(bundle) {
			claimed, freed := w.l.Exchanged(r.Instance, r.round)
			claims, frees := x.demand(w.claims, r.App, claimed), x.demand(w.frees, r.App, freed)
			for k, claim := range claims[:x.total] {
				column[k*kernel.BundleRow] += claim
				column[k*kernel.BundleRow+kernel.Lanes] += frees[k]
			}
			moves += 1 - min(1, w.l.MovesOf(r.Instance))
		}
		b.moves = append(b.moves, float32(moves))
	}
	for len(b.moves) < columns {
		b.moves = append(b.moves, unused)
	}
	w.steps += int64(len(b.members)*(16+x.total)+columns*x.total/2) / 8
}
