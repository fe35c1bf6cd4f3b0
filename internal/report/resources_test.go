package report

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/model"
	"place/score"
)

const gi = 1 << 30

// cloud is a flat fleet of 32 resources, with a machine m0, m1, … for each price, in millionths.
// The machines differ only in a resource that nobody uses. The plan empties m1 onto m0.
func cloud(prices ...model.Amount) Input {
	p := &model.Problem{
		Dimensions: []model.Dimension{{Name: "cpu"}, {Name: "memory", Unit: model.Bytes}, {Name: "unwanted"}, {Name: "nvidia.com/gpu"}, {Name: markup}, {Name: closing}},
		Apps:       []model.App{{Name: "web", Demand: [][]model.Amount{{model.One}, {gi / 2}, {0}}}},
		Instances:  []model.Instance{{Name: "i0", Home: 0}, {Name: "i1", Home: 1}},
	}
	for len(p.Dimensions) < 32 {
		p.Dimensions = append(p.Dimensions, model.Dimension{Name: fmt.Sprint("devices.kubevirt.example.com/accelerator_of_generation_", len(p.Dimensions))})
	}
	for m, price := range prices {
		p.Machines = append(p.Machines, model.Machine{Name: fmt.Sprint("m", m), Price: price, Capacity: []model.Amount{8 * model.One, 16 * gi, model.Amount(m + 1)}})
	}
	for range p.Dimensions[3:] {
		p.Apps[0].Demand = append(p.Apps[0].Demand, []model.Amount{model.One})
		for m := range p.Machines {
			p.Machines[m].Capacity = append(p.Machines[m].Capacity, 4*model.One)
		}
	}
	return Input{Problem: p.WithDefaults(), Rules: model.Semifinal(), Plan: &model.Plan{Moves: []model.Move{{Round: 1, Instance: 1, To: 0}}}}
}

func html(t *testing.T, in Input) string {
	in.Result = score.Check(in.Problem, in.Rules, in.Plan)
	page, err := Page(in)
	require.NoError(t, err)
	return string(page)
}

func TestAPricedPageHasTheDigitsThatItsPricesNeed(t *testing.T) {
	in := cloud(41_600, 41_600, 12_300)
	in.CostBefore, in.Bound = new(0.0832), new(0.01239)
	page := html(t, in)
	for _, want := range []string{
		"0.0832 →</span> 0.0416", "0.0416 less (50%)", "The lower bound is 0.0123<",
		"which add up to 0.0416, and more", "at a price of 0.0123<", `m1 <span class="soft">(0.0416)`,
	} {
		assert.Contains(t, page, want)
	}
	assert.NotContains(t, page, "1 for each machine")
	assert.NotContains(t, page, ">optimal<")
	in.Bound = new(0.0416)
	assert.Contains(t, html(t, in), ">optimal<")

	in = cloud(30_000*model.One, 45_000*model.One)
	in.CostBefore = new(75_000.0)
	assert.Contains(t, html(t, in), "45,000.00 less (60%)")
}

func TestAPageLeavesOutWhatTheFleetDoesNotUse(t *testing.T) {
	page := html(t, cloud(model.One, model.One))
	assert.Contains(t, page, "1 for each machine in use, and more")
	assert.Contains(t, page, "2 → 1 of 2 in use", "one panel has both machines")
	assert.NotRegexp(t, `unwanted|a price of|its price|"price":`, page)
}

func TestTheRarestShapesShareAPanel(t *testing.T) {
	assert.NotContains(t, html(t, cloud(1, 2, 3, 4, 5, 6)), "other shape")
	assert.Contains(t, html(t, cloud(1, 2, 3, 4, 5, 6, 7)), "2 other shapes")
}

func TestBrowserShowsTheUsersResourcesAndPrices(t *testing.T) {
	b := newTab(t, write(t, cloud(0, 41_600)))
	b.load()
	assert.Contains(t, b.text("#shapes"), "8 cpu, 16Gi memory, 4 nvidia.com/gpu, 4 "+markup+", 4 "+closing)
	assert.Contains(t, b.text("#shapes"), "and 25 more resources, at a price of 0.0416")
	assert.Equal(t, 31, b.count("#shapes figure:first-child tr"))
	assert.InDelta(t, 0.25, eval[float64](b, "{ const bar = document.querySelector('.fills .online span'); bar.offsetWidth / bar.parentNode.offsetWidth }"), 0.01)

	b.search("m0") // it costs nothing, and is in use
	assert.Regexp(t, `Cost\s+0.00000 → 0.00000\s+Price\s+0\s+Peaks\s+cpu 25% of 8, memory 6.3% of 16Gi, nvidia.com/gpu 50% of 4, <img`, b.text("#detail"))
	assert.Contains(t, b.text("#detail"), "Memory, as a share of its 16Gi")
	assert.Equal(t, [2]float64{0.75, 96}, eval[[2]float64](b, "{ const box = document.querySelector('#detail path.online').getBBox(); [box.y, box.width] }"), "a flat load fills the day")
	assert.True(t, eval[bool](b, "document.documentElement.scrollWidth <= innerWidth"))
	assert.Equal(t, [2]int{0, 2}, [2]int{b.count("img"), b.count("script")})
	b.search("m1")
	assert.Regexp(t, `0.04160 → 0.00000: it ends empty\s+Price\s+0.0416\s`, b.text("#detail"))
	b.search("web")
	assert.Contains(t, b.text("#detail"), "1 cpu, 512Mi memory, 1 nvidia.com/gpu")

	for _, size := range []model.Amount{0, 1, 1023, 1024, 1_000_000, 3 * gi / 2, 1<<40 + 12345678} {
		assert.Equal(t, model.Bytes.Format(size), eval[string](b, "amount(1, %v)", size))
	}
}

func TestBrowserDrawsNoMemoryIfNobodyUsesIt(t *testing.T) {
	in := cloud(model.One, model.One)
	in.Problem.Apps[0].Demand[model.Memory][0] = 0
	b := newTab(t, write(t, in))
	b.load()
	for id, want := range map[string]string{"m0": "cpu 25% of 8, nvidia.com/gpu 50% of 4", "web": "1 cpu, 1 nvidia.com/gpu"} {
		b.search(id)
		assert.Contains(t, b.text("#detail"), want)
		assert.Equal(t, 1, b.count("#detail figure"))
		assert.NotRegexp(t, "(?i)memory|price", b.text("body"))
	}
}
