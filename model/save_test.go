package model_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/proptest"
	"place/model"
)

func TestAnyFleetLoadsBackEqual(t *testing.T) {
	proptest.Check(t, func(rt *rapid.T) {
		p := proptest.Fleet(rt)
		for r := model.Memory; r < p.Resources(); r++ {
			p.Dimensions[r].Unit = rapid.SampledFrom([]model.Unit{model.Plain, model.Plain, model.Bytes}).Draw(rt, "unit")
		}
		if rapid.Bool().Draw(rt, "priced") {
			for m := 1; m < len(p.Machines); m++ {
				p.Machines[m].Price = model.Amount(rapid.Int64Range(0, int64(model.MaxAmount)).Draw(rt, "price"))
			}
		}
		tables, err := p.Tables()
		require.NoError(rt, err)
		again, err := loadDir(t, writeTables(t, tables))
		require.NoError(rt, err)
		require.Equal(rt, []any{p.Slots, p.Dimensions, p.Apps, p.Machines, p.Rules, p.Tasks}, []any{again.Slots, again.Dimensions, again.Apps, again.Machines, again.Rules, again.Tasks})
		require.ElementsMatch(rt, p.Instances, again.Instances)
	})
}

func TestWritesNamesSizesAndPricesAsTheyWereRead(t *testing.T) {
	want := map[string]string{
		apps:     "app,cpu,memory,\"\t=gpu()\"\n\"\t=b\",1|1,129M|0M,0\na,0.25|1,512Mi|1Gi,1\n",
		machines: "machine,cpu,memory,\"\t=gpu()\",price\n\"\t=m\",8,16Gi,2,0.4\n",
		jobs:     "t,1,64Mi,1,1,\n",
	}
	tables, err := mustLoad(t, want[apps], want[machines], want[jobs]).Tables()
	require.NoError(t, err)
	for name, text := range want {
		assert.Equal(t, text, string(tables[name]))
	}
}

func TestANameThatWouldNotBeReadBackIsNotWritten(t *testing.T) {
	for _, name := range []string{"Price", "mem", "host", "7"} {
		p := cleanProblem(t)
		p.Dimensions[2].Name = name
		_, err := p.Tables()
		assert.Error(t, err, name)
	}
}
