package bound

import (
	"math"

	"golang.org/x/sync/errgroup"

	"place/internal/kernel"
)

// blockApps are priced together. Their tables fit the first-level cache.
const blockApps = 4 * kernel.Lanes

// infeasible is the cost of a class that an app does not fit: above any real one.
const infeasible = 1e30

// subproblem is the pricing subproblem: every app chooses its class, by a soft minimum in float32.
// It only steers the fit, so its rounding cannot make the bound invalid.
//
// Its matrices have a column for each row of the relaxation, and then one that counts instances, whose price is −credit.
type subproblem struct {
	x               *relaxation
	kernel          kernel.Kernel
	height, columns int       // of prices and demands: the classes, and the relaxation's rows plus one, padded for the kernel
	unit            []float64 // by column: a typical instance's need, which keeps float32 in range
	blocks          []block
	workers         []worker
	prices, demands []float32 // [class][column]
}

// block is up to blockApps apps. Each app's needs are divided by its size, so that the smoothing is in proportion to it.
type block struct {
	byColumn, byApp []float32 // the needs, as [column][app] and as [app][column]
	exclusions      []float32 // [shape][app]: 0, or infeasible
	weights         []float32 // instances times size
}

// worker is one thread's blocks and buffers.
type worker struct {
	blocks         []block
	costs, demands []float32
	least, total   []float32
	objective      float64 // its blocks' part of the objective
}

func newSubproblem(x *relaxation, k kernel.Kernel, threads int) *subproblem {
	sp := &subproblem{x: x, kernel: k, columns: kernel.Pad(len(x.rows) + 1)}
	sp.height = (len(x.classes) + kernel.TileRows - 1) / kernel.TileRows * kernel.TileRows
	sp.prices, sp.demands = kernel.NewFloats(sp.height*sp.columns), kernel.NewFloats(sp.height*sp.columns)
	for _, row := range x.rows {
		sp.unit = append(sp.unit, row.part*max(x.large[row.resource], 1).Float())
	}
	sizes := x.sizes()
	for first := 0; first < len(x.apps); first += blockApps {
		sp.blocks = append(sp.blocks, sp.newBlock(x.apps[first:min(first+blockApps, len(x.apps))], sizes[first:]))
	}
	const leastBlocks = 8 // the fewest that are worth a thread
	threads = max(1, min(threads, len(sp.blocks)/leastBlocks))
	for t := range threads {
		sp.workers = append(sp.workers, worker{
			blocks: sp.blocks[t*len(sp.blocks)/threads : (t+1)*len(sp.blocks)/threads],
			costs:  kernel.NewFloats(sp.height * blockApps), demands: kernel.NewFloats(len(sp.demands)),
			least: kernel.NewFloats(blockApps), total: kernel.NewFloats(blockApps),
		})
	}
	return sp
}

// sizes estimate what an instance of each app adds to the cost, averaged with the mean over all instances.
func (x *relaxation) sizes() []float64 {
	shares, mean := x.p.AppShares(), 0.0
	for _, a := range x.apps {
		mean += a.count * shares[a.id] / float64(len(x.p.Instances))
	}
	sizes := make([]float64, len(x.apps))
	for k, a := range x.apps {
		sizes[k] = max((shares[a.id]+mean)/2, 1e-6)
	}
	return sizes
}

func (sp *subproblem) newBlock(apps []app, sizes []float64) block {
	b := block{
		byColumn: kernel.NewFloats(sp.columns * blockApps), byApp: kernel.NewFloats(blockApps * sp.columns),
		exclusions: make([]float32, len(sp.x.shapes)*blockApps), weights: kernel.NewFloats(blockApps),
	}
	for k, a := range apps {
		row := b.byApp[k*sp.columns:][:sp.columns]
		for j, need := range a.needs {
			row[j] = float32(need / sp.unit[j] / sizes[k])
		}
		row[len(a.needs)] = float32(1 / sizes[k])
		for j, need := range row {
			b.byColumn[j*blockApps+k] = need
		}
		for s, fits := range a.fits {
			if !fits {
				b.exclusions[s*blockApps+k] = infeasible
			}
		}
		b.weights[k] = float32(a.count * sizes[k])
	}
	return b
}

// solve returns the instances' total cost under a soft minimum of width soft, and fills demands.
func (sp *subproblem) solve(p *prices, soft float64) float64 {
	bit := soft * math.Ln2 // the kernel takes powers of 2
	for c, class := range p.class {
		row := sp.prices[c*sp.columns:]
		for j, price := range class.unit {
			row[j] = float32(price * sp.unit[j] / bit)
		}
		row[len(class.unit)] = float32(-class.credit / bit)
	}
	var running errgroup.Group
	for t := 1; t < len(sp.workers); t++ {
		running.Go(func() error {
			sp.run(&sp.workers[t])
			return nil
		})
	}
	sp.run(&sp.workers[0])
	_ = running.Wait() // a worker cannot fail

	clear(sp.demands)
	objective := 0.0
	for _, w := range sp.workers {
		objective += w.objective * bit
		for k, amount := range w.demands {
			sp.demands[k] += amount
		}
	}
	return objective
}

func (sp *subproblem) run(w *worker) {
	clear(w.demands)
	objective, costs := 0.0, w.costs[:len(sp.x.classes)*blockApps]
	for _, b := range w.blocks {
		for c, class := range sp.x.classes {
			copy(costs[c*blockApps:][:blockApps], b.exclusions[class.shape*blockApps:])
		}
		sp.kernel.Multiply(w.costs, sp.prices, b.byColumn, blockApps)
		sp.kernel.SoftMin(costs, b.weights, w.least, w.total)
		sp.kernel.Multiply(w.demands, w.costs, b.byApp, sp.columns)
		for k, weight := range b.weights {
			objective += float64(weight) * (float64(w.least[k]) - math.Log(float64(w.total[k]))*math.Log2E)
		}
	}
	w.objective = objective
}

// demand is the total need in a row of the instances that chose a class, in the units of app.needs.
func (sp *subproblem) demand(class, row int) float64 {
	return float64(sp.demands[class*sp.columns+row]) * sp.unit[row]
}

// instances is how many instances chose a class.
func (sp *subproblem) instances(class int) float64 {
	return float64(sp.demands[class*sp.columns+len(sp.x.rows)])
}
