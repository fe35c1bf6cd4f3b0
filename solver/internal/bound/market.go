package bound

import (
	"math"

	"golang.org/x/sync/errgroup"

	"place/internal/kernel"
)

// blockApps are priced together. Their tables fit the first-level cache.
const blockApps = 4 * kernel.Lanes

// barred is the pay of a class that an app cannot join: beyond any true one.
const barred = 1e30

// market lets every app choose its class softly, in float32. It only steers the
// fit, so its rounding cannot make the bound false.
//
// Its tables have a column for each good and then one for the instances themselves, whose price is the credit.
type market struct {
	x              *relaxation
	kernel         kernel.Kernel
	rows, columns  int       // classes and goods, padded for the kernel
	unit           []float64 // by column: a typical instance's need, which keeps float32 in range
	blocks         []block
	stalls         []stall
	prices, bought []float32 // [class][column]
}

// block is some apps, each divided by its size so that a large one chooses less sharply.
type block struct {
	byGood, byApp []float32
	barred        []float32 // [shape][app]
	weights       []float32 // instances times size
}

// stall is one thread's part of the work.
type stall struct {
	blocks       []block
	pay, bought  []float32
	least, total []float32
	paid         float64
}

func newMarket(x *relaxation, k kernel.Kernel, threads int) *market {
	m := &market{x: x, kernel: k, columns: kernel.Pad(len(x.goods) + 1)}
	m.rows = (len(x.classes) + kernel.TileRows - 1) / kernel.TileRows * kernel.TileRows
	m.prices, m.bought = kernel.NewFloats(m.rows*m.columns), kernel.NewFloats(m.rows*m.columns)
	for _, g := range x.goods {
		m.unit = append(m.unit, g.part*max(x.large[g.resource], 1).Float())
	}
	sizes := x.sizes()
	for first := 0; first < len(x.apps); first += blockApps {
		m.blocks = append(m.blocks, m.newBlock(x.apps[first:min(first+blockApps, len(x.apps))], sizes[first:]))
	}
	const leastBlocks = 8 // are worth a thread
	threads = max(1, min(threads, len(m.blocks)/leastBlocks))
	for t := range threads {
		m.stalls = append(m.stalls, stall{
			blocks: m.blocks[t*len(m.blocks)/threads : (t+1)*len(m.blocks)/threads],
			pay:    kernel.NewFloats(m.rows * blockApps), bought: kernel.NewFloats(len(m.bought)),
			least: kernel.NewFloats(blockApps), total: kernel.NewFloats(blockApps),
		})
	}
	return m
}

// sizes are roughly what an instance of each app adds to the cost, drawn towards their mean.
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

func (m *market) newBlock(apps []app, sizes []float64) block {
	b := block{
		byGood: kernel.NewFloats(m.columns * blockApps), byApp: kernel.NewFloats(blockApps * m.columns),
		barred: make([]float32, len(m.x.shapes)*blockApps), weights: kernel.NewFloats(blockApps),
	}
	for k, a := range apps {
		row := b.byApp[k*m.columns:][:m.columns]
		for j, need := range a.needs {
			row[j] = float32(need / m.unit[j] / sizes[k])
		}
		row[len(a.needs)] = float32(1 / sizes[k])
		for j, need := range row {
			b.byGood[j*blockApps+k] = need
		}
		for s, fits := range a.fits {
			if !fits {
				b.barred[s*blockApps+k] = barred
			}
		}
		b.weights[k] = float32(a.count * sizes[k])
	}
	return b
}

// clear returns what the instances pay in all when they choose with a softness of soft, and fills bought.
func (m *market) clear(p *prices, soft float64) float64 {
	bit := soft * math.Ln2 // the kernel takes powers of 2
	for c, class := range p.class {
		row := m.prices[c*m.columns:]
		for j, price := range class.unit {
			row[j] = float32(price * m.unit[j] / bit)
		}
		row[len(class.unit)] = float32(-class.credit / bit)
	}
	var running errgroup.Group
	for t := 1; t < len(m.stalls); t++ {
		running.Go(func() error {
			m.serve(&m.stalls[t])
			return nil
		})
	}
	m.serve(&m.stalls[0])
	_ = running.Wait() // a stall cannot fail

	clear(m.bought)
	paid := 0.0
	for _, s := range m.stalls {
		paid += s.paid * bit
		for k, amount := range s.bought {
			m.bought[k] += amount
		}
	}
	return paid
}

func (m *market) serve(s *stall) {
	clear(s.bought)
	paid, pay := 0.0, s.pay[:len(m.x.classes)*blockApps]
	for _, b := range s.blocks {
		for c, class := range m.x.classes {
			copy(pay[c*blockApps:][:blockApps], b.barred[class.shape*blockApps:])
		}
		m.kernel.Multiply(s.pay, m.prices, b.byGood, blockApps)
		m.kernel.SoftMin(pay, b.weights, s.least, s.total)
		m.kernel.Multiply(s.bought, s.pay, b.byApp, m.columns)
		for k, weight := range b.weights {
			paid += float64(weight) * (float64(s.least[k]) - math.Log(float64(s.total[k]))*math.Log2E)
		}
	}
	s.paid = paid
}

// demand is how much of a good the instances bought from a class, in the measure of app.needs.
func (m *market) demand(class, good int) float64 {
	return float64(m.bought[class*m.columns+good]) * m.unit[good]
}

// instances is how many chose a class.
func (m *market) instances(class int) float64 {
	return float64(m.bought[class*m.columns+len(m.x.goods)])
}
