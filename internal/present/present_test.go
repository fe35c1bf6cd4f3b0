package present

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/explain"
	"place/internal/input"
	"place/internal/planstore"
	"place/model"
	"place/policy"
	"place/score"
	"place/solver"
)

const gi = 1 << 30

// cloud is a flat fleet with a machine m0, m1, … for each price, in millionths. Its instances i0 and i1 start on m0 and m1.
func cloud(prices ...model.Amount) input.Fleet {
	p := &model.Problem{
		Dimensions: []model.Dimension{{Name: "cpu"}, {Name: "memory", Unit: model.Bytes}, {Name: "example.com/idle-resource"}, {Name: "nvidia.com/gpu-größe"}},
		Apps:       []model.App{{Name: "a", Demand: [][]model.Amount{{model.One}, {gi / 2}, {0}, {model.One}}}},
		Instances:  []model.Instance{{Name: "i0", Home: 0}, {Name: "i1", Home: 1}},
	}
	for m, price := range prices {
		p.Machines = append(p.Machines, model.Machine{Name: "m" + string(rune('0'+m)), Price: price, Capacity: []model.Amount{8 * model.One, 16 * gi, model.One, 4 * model.One}})
	}
	return input.Fleet{Fleet: &policy.Fleet{Problem: p.WithDefaults()}}
}

func emptyM1() *model.Plan { return &model.Plan{Moves: []model.Move{{Round: 1, Instance: 1, To: 0}}} }

func TestCheckAlignsTheUsersNames(t *testing.T) {
	assert.Contains(t, NewProfile(cloud(41_600, 83_200, 3*model.One), model.Semifinal()).text("semifinal"), `
  prices                 from 0.0416 to 3, with a median of 0.0832
  day                    1 slot of 1470 minutes: 1470 minutes
  use                          capacity    peak    mean    jobs
    cpu                              24    8.3%    8.3%    0.0%
    memory                         48Gi    2.1%    2.1%    0.0%
    nvidia.com/gpu-größe             12   16.7%   16.7%    0.0%
  binding resource       `)
}

func TestCheckGivesPricesOnlyIfThereAreAny(t *testing.T) {
	profile := func(prices ...model.Amount) *Profiles {
		return &Profiles{Profile: NewProfile(cloud(prices...), model.Semifinal())}
	}
	assert.Contains(t, profile(41_600, 41_600).Text(), " 0.0416 for every machine\n")
	assert.Contains(t, profile(0, 0, 0, 2*model.One).Text(), " from 0 to 2, with a median of 2 among those above 0\n")
	assert.Regexp(t, `"prices": {\s+"min": 0.0416,\s+"median": 1,\s+"max": 30000\s+}`, string(Bytes(profile(30_000*model.One, 41_600, model.One), true)))
	for _, asJSON := range []bool{false, true} {
		assert.NotContains(t, string(Bytes(profile(model.One, model.One), asJSON)), "price")
	}
}

func TestExplainGivesEachMachinesOwnPrice(t *testing.T) {
	about := func(f input.Fleet, id string) string {
		answer, err := explain.New(f.Problem, model.Semifinal(), emptyM1()).About(id)
		require.NoError(t, err)
		return Explanation{Answer: answer, Problem: f.Problem}.Text()
	}
	priced, plain := cloud(41_600, 30_000*model.One), cloud(model.One, model.One)
	assert.Contains(t, about(priced, "m0"), `
  cost                      0.041600 (price 0.0416, online excess 0.000000, job excess 0.000000); 0.041600 before
  peak cpu                  2 of 8 (25.0%)
  peak memory               1Gi of 16Gi (6.2%)
  peak nvidia.com/gpu-größe 2 of 4 (50.0%)
`)
	assert.Contains(t, about(priced, "m1"), "0, because it ends empty; 30000.000000 before; its price is 30000\n")
	assert.Contains(t, about(priced, "i1"), "30000.000000 against staying, with 30000 for keeping m1 on\n")
	assert.Contains(t, about(priced, "a"), " 1 cpu, 512Mi memory, 1 nvidia.com/gpu-größe\n")
	assert.Contains(t, about(plain, "m0"), "1.000000 (1, online excess")
	assert.Contains(t, about(plain, "m1"), "1.000000 before\n")
}

func TestTheSummarysPartsAddUp(t *testing.T) {
	text := func(f input.Fleet) string {
		result := planstore.CheckedResult(f, score.Check(f.Problem, model.Semifinal(), &model.Plan{}))
		result.CostBefore, result.LowerBound = result.Cost, new(0.08329)
		return Summary{&planstore.Summary{Result: result}}.Text()
	}
	priced := text(cloud(41_600, 83_200, model.One))
	assert.Contains(t, priced, "  cost             0.124800\n    machines       0.124800 (the prices of 2 in use)\n")
	assert.Contains(t, priced, "  lower bound      0.0832 (the cost is at most 49.84% above optimal)\n")
	assert.Contains(t, text(cloud(model.One, model.One)), "    machines       2\n")
}

func TestABoundThatIsMetIsShownInFull(t *testing.T) {
	for price, want := range map[model.Amount]string{1_650_000: "3.30", 1_234_500: "2.469", 41_601: "0.083202"} {
		f := cloud(price, price)
		checked := score.Check(f.Problem, model.Semifinal(), &model.Plan{})
		result := planstore.SolvedResult(f, &solver.Result{Checked: checked, Bound: checked.Cost.Total()})
		assert.Contains(t, Summary{&planstore.Summary{Result: result}}.Text(), "  lower bound      "+want+" (the cost is optimal)\n")
	}
}

func TestBoundAndProgressSuitAnyScale(t *testing.T) {
	for cost, want := range map[float64]string{0.0832: " 0.0832 ", 60_000.123: " 60000.12 "} {
		assert.Contains(t, (&Bounds{SetBound: SetBound{LowerBound: &cost}}).Text(), want)
		var out strings.Builder
		progress := NewProgress(&out)
		progress.Begin("", time.Time{}, 0, 100)
		progress.Update(solver.Progress{Phase: solver.Annealing, Cost: cost, Machines: 2})
		assert.Contains(t, out.String(), want)
	}
}
